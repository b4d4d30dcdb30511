import { stringEnd } from '@mcpmoor/raw-json/scan'

/** Why a text is no JSON. It never quotes the text, which may hold a secret. */
export interface SyntaxFault {
  offset: number
  message: string
  hint?: string
}

/** What may come next. */
type Expecting = 'value' | 'key' | 'colon' | 'comma' | 'end'

const MISSING: Record<Expecting, [message: string, hint?: string]> = {
  value: ['a value is missing', 'put text in double quotes'],
  key: ['a key in double quotes is missing'],
  colon: ['a colon is missing after the key'],
  comma: ['a comma or a closing bracket is missing before this'],
  end: ['there is more text after the end of the JSON', 'check that one pair of braces holds it all'],
}

const STRAY_TEXT: [RegExp, message: string, hint: string][] = [
  [/^[“”‘’„«»]/, 'a curly quote stands outside a string', 'use straight double quotes'],
  [/^'/, 'a single quote stands outside a string', 'use double quotes'],
  [/^[\s\u200b-\u200f\u2060]/, 'there is a no-break space or an invisible character', 'type an ordinary space there'],
  [/^\/\*/, 'a comment is not closed', 'end it with */'],
  [/^#/, '# starts no comment in JSON', 'use //'],
  [/^```/, 'there is a Markdown code fence', 'remove that line'],
  [/^(<{7}|={7}|>{7})/, 'there is a merge conflict marker', 'finish the merge'],
]

function stringFault(text: string, start: number, end: number): SyntaxFault | undefined {
  const literal = text.slice(start, end)
  const bare = literal.replace(/\\(["\\/bfnrt]|u[\da-fA-F]{4})/g, '')
  const fault = (message: string, hint?: string) => ({ offset: start, message, hint })
  if (bare.includes('\\')) {
    return fault(
      'a string holds a backslash that starts no escape',
      'write each backslash twice, or use forward slashes',
    )
  }
  if (bare.length < 2 || !bare.endsWith('"') || /[\r\n]/.test(bare)) return fault('a string is not closed on its line')
  return /[^ -\uffff]/.test(bare) ? fault('a string holds a tab or another control character') : undefined
}

function unexpected(text: string, offset: number, expecting: Expecting): SyntaxFault {
  const rest = text.slice(offset, offset + 8)
  if (rest === '')
    return { offset, message: 'the text ends before the JSON does', hint: 'a closing brace may be missing' }
  const stray = STRAY_TEXT.find(([pattern]) => pattern.test(rest))
  const [message, hint] = stray ? [stray[1], stray[2]] : MISSING[expecting]
  return { offset, message, hint }
}

/** The first fault of a text that `JSON.parse` refused. That function gives no position, and quotes the text. */
export function findSyntaxFault(text: string): SyntaxFault {
  const tokens = /[ \t\r\n]*(true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|[{}[\],:"]|)/y
  const closers: string[] = []
  let expecting: Expecting = 'value'
  for (;;) {
    const token = tokens.exec(text)?.[1] ?? ''
    const start = tokens.lastIndex - token.length
    // Trailing commas have been blanked out, so a bracket may close wherever an item or a key may start.
    const mayClose: boolean = expecting === 'comma' || expecting === (closers.at(-1) === '}' ? 'key' : 'value')
    if (token === '"' && (expecting === 'value' || expecting === 'key')) {
      tokens.lastIndex = stringEnd(text, start)
      const fault = stringFault(text, start, tokens.lastIndex)
      if (fault) return fault
      expecting = expecting === 'key' ? 'colon' : 'comma'
    } else if (expecting === 'value' && (token === '{' || token === '[')) {
      closers.push(token === '{' ? '}' : ']')
      expecting = token === '{' ? 'key' : 'value'
    } else if (token === closers.at(-1) && mayClose) {
      closers.pop()
      expecting = 'comma'
    } else if (expecting === 'value' && /^[\w-]/.test(token)) expecting = 'comma'
    else if (expecting === 'colon' && token === ':') expecting = 'value'
    else if (expecting === 'comma' && token === ',') expecting = closers.at(-1) === '}' ? 'key' : 'value'
    else return unexpected(text, start, expecting)
    if (expecting === 'comma' && closers.length === 0) expecting = 'end'
  }
}
