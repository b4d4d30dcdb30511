/** A runner's option, with the words that spelled it. */
export interface Option {
  name: string
  value: string | undefined
  words: string[]
}

/**
 * Reads the options at the start of `args`, and gives the index of the first word that is none. `shortWithValue` are the
 * letters that take a value, so that `-it`, `-eA=1` and `-ie A=1` are read as a program would.
 */
export function readOptions(
  args: string[],
  takesValue: (name: string) => boolean,
  shortWithValue: string,
): { options: Option[]; end: number } {
  const options: Option[] = []
  let at = 0
  for (let word = args[at]; word?.startsWith('-'); word = args[at]) {
    const start = at++
    if (word === '--') break
    let [name = word, value] = word.startsWith('--') ? word.split(/=(.*)/s, 2) : []
    const letter = word.startsWith('--') ? -1 : word.split('').findIndex((char) => shortWithValue.includes(char))
    if (letter > 0) [name, value] = [`-${word[letter]}`, word.slice(letter + 1).replace(/^=/, '') || undefined]
    if (letter > 0 || (word.startsWith('--') && takesValue(name))) value ??= args[at++]
    options.push({ name, value, words: args.slice(start, at) })
  }
  return { options, end: at }
}
