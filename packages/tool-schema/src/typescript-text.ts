// A server's words as TypeScript source, where they must stay words.
import { terminalSafe } from '@mcpmoor/diagnostics'
import { truncate } from './truncate.ts'

export function quote(text: string): string {
  // JSON leaves line separators, C1 controls and direction marks as they are.
  return JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (found) => {
    return `\\u{${found.codePointAt(0)?.toString(16)}}`
  })
}

export const propertyKey = (name: string): string => (/^[A-Za-z_$][\w$]*$/.test(name) ? name : quote(name))

export const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ')

/** A documentation comment and its line break, or nothing. */
export function comment(text: unknown): string {
  if (typeof text !== 'string') return ''
  const lines = terminalSafe(truncate(text).replace(/\r\n?|[\u2028\u2029]/g, '\n'))
    .replaceAll('*/', '*\\/')
    // `@ts-expect-error` and its kind work inside any comment.
    .replace(/@(?=ts-|jsx|internal)/gi, '@ ')
    .trim()
    .split('\n')
    .map((line) => line.trim())
  if (lines.length === 1) return lines[0] ? `/** ${lines[0]} */\n` : ''
  return `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join('\n')}\n */\n`
}

/** Gives out type names, each once. */
export function nameSource(): (...words: string[]) => string {
  const uses = new Map<string, number>()
  return (...words) => {
    const parts = words.flatMap((word) => word.match(/[A-Za-z\d]+/g) ?? [])
    const name = parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join('')
    const count = (uses.get(name) ?? 0) + 1
    uses.set(name, count)
    // Only these two additions put `_` in a name, so neither can clash with another.
    return `${/^\d/.test(name) ? '_' : ''}${name}${count > 1 ? `_${count}` : ''}`
  }
}
