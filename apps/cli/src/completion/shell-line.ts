/** A command line up to the cursor, with its quoting undone. Nothing in it is expanded. */
export interface ShellLine {
  before: string[]
  /** The word that is being typed. */
  word: string
  /** The quote that is still open. */
  quote?: string
  /** How much of `word` bash leaves in place: it replaces only what follows an open quote, a `:` or a `=`. */
  kept: number
}

export function splitLine(text: string, breaks = ''): ShellLine {
  const line: ShellLine = { before: [], word: '', kept: 0 }
  let [started, quotedFrom] = [false, 0]
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at)
    const escapes = line.quote === undefined || (line.quote === '"' && /["\\$`]/.test(text.charAt(at + 1)))
    if (line.quote === undefined && /\s/.test(character)) {
      if (started) line.before.push(line.word)
      ;[line.word, line.kept, started] = ['', 0, false]
      continue
    }
    started = true
    if (character === '\\' && escapes) line.word += text.charAt(++at)
    else if (character === line.quote) line.quote = undefined
    else if (line.quote === undefined && /["']/.test(character))
      [line.quote, quotedFrom] = [character, line.word.length]
    else {
      line.word += character
      if (line.quote === undefined && breaks.includes(character)) line.kept = line.word.length
    }
  }
  return line.quote ? { ...line, kept: quotedFrom } : line
}

/** What bash must put in for `candidate`. It inserts this as it is, so the quoting is ours to do. */
export function bashReplacement(candidate: string, { quote, kept }: ShellLine): string {
  const rest = candidate.slice(kept)
  if (!quote) return rest.replace(/[^\w%+=:,./\u0080-\uffff-]/g, '\\$&')
  const quoted =
    quote === "'" ? rest.replaceAll("'", `'\\''`) : rest.replace(/["\\$`]/g, '\\$&').replaceAll('!', `"'!'"`)
  // Readline closes the quote, unless the text already ends in that character.
  return quoted.endsWith(quote) ? quoted + quote : quoted
}
