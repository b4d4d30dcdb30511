import { stringEnd } from './scan.ts'

/** Indenting stops here, or the output would grow with the square of the depth. */
const MAX_INDENT_DEPTH = 40

/** JSON text on one line. Valid JSON holds a line break only as white space, so no value changes. */
export function singleLine(text: string): string {
  return text.includes('\n') || text.includes('\r') ? text.replace(/[\r\n]/g, ' ') : text
}

/** Valid JSON text laid out as `JSON.stringify(value, null, 2)` would, with every number and string as written. */
export function pretty(text: string): string {
  const token = /[{[]\s*[}\]]|[{}[\],:"]|[^\s{}[\],:"]+/g
  let output = ''
  let depth = 0
  const newLine = () => `\n${'  '.repeat(Math.min(depth, MAX_INDENT_DEPTH))}`
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found] = match
    if (found === '"') {
      token.lastIndex = stringEnd(text, match.index)
      output += text.slice(match.index, token.lastIndex)
    } else if (found === '{' || found === '[') {
      depth++
      output += found + newLine()
    } else if (found === '}' || found === ']') {
      depth--
      output += newLine() + found
    } else if (found === ',') output += found + newLine()
    else output += found === ':' ? ': ' : found.replace(/\s+/, '')
  }
  return output
}
