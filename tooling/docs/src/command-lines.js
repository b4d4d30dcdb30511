import { parse } from 'shell-quote'
import { tokensOf } from './markdown.js'

const SHELLS = ['sh', 'bash', 'shell', 'console']
const REDIRECTS = ['<', '>', '>>', '>&', '<<<']
/** What may stand before the program's name. */
const LEAD = /^(\w+=.*|npx|-y|--yes|if|!|do|then|source|eval)$/s

/** The words after `mcpmoor`, for each time that a line of shell starts it, also as `claude mcp add … -- mcpmoor`. */
export function invocations(line) {
  const commands = [[]]
  const tokens = parse(line.replace(/"\$\((.*)\)"/, '($1)').replace(/ \d>/g, ' >'), (name) => `$${name}`)
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at]
    if (typeof token === 'string' || token.op === 'glob') commands.at(-1).push(token.pattern ?? token)
    else if (REDIRECTS.includes(token.op)) at++
    else commands.push([])
  }
  return commands.flatMap((words) => {
    const at = words.indexOf('mcpmoor', words[0] === 'claude' ? words.indexOf('--') : 0)
    const started = at >= 0 && (words[at - 1] === '--' || words.slice(0, at).every((word) => LEAD.test(word)))
    return started ? [words.slice(at + 1)] : []
  })
}

/** The lines of shell in a page. One in running text is `partial`: it may name a command without its arguments. */
export function shellLines(file) {
  return tokensOf(file).flatMap(({ type, lang, text }) => {
    if (type === 'codespan') return text.startsWith('mcpmoor ') ? [{ line: text, partial: true }] : []
    if (type !== 'code') return []
    const lines = text.replaceAll('\\\n', ' ').split('\n')
    const typed = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2))
    return (typed.length > 0 || !SHELLS.includes(lang) ? typed : lines).map((line) => ({ line, partial: false }))
  })
}
