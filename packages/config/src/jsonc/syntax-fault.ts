import { printParseErrorCode, visit } from 'jsonc-parser'

/** Why a text is no JSON. It never quotes the text, which may hold a secret. */
export interface SyntaxFault {
  offset: number
  message: string
  hint?: string
}

const BACKSLASH_HINT = 'write each backslash twice, as in "C:\\\\Users", or use forward slashes'

const FAULTS: Record<string, [message: string, hint?: string]> = {
  CommaExpected: ['a comma is missing before this'],
  ColonExpected: ['a colon is missing after the key'],
  ValueExpected: ['a value is missing'],
  PropertyNameExpected: ['a key in double quotes is missing'],
  CloseBraceExpected: ['a closing } is missing'],
  CloseBracketExpected: ['a closing ] is missing'],
  EndOfFileExpected: ['there is more text after the end of the JSON', 'check that one pair of braces holds it all'],
  UnexpectedEndOfComment: ['a comment is not closed'],
  UnexpectedEndOfString: ['a string is not closed on its line'],
  InvalidEscapeCharacter: ['a string holds a backslash that starts no escape', BACKSLASH_HINT],
  InvalidUnicode: ['a string holds a \\u that starts no escape', BACKSLASH_HINT],
  InvalidCharacter: ['a string holds a tab or another control character'],
}

const STRAY_TEXT: [RegExp, message: string, hint: string][] = [
  [/^[“”‘’„«»]/, 'a curly quote stands outside a string', 'use straight double quotes'],
  [/^'/, 'a single quote stands outside a string', 'use double quotes'],
  [/^[^\S \t\r\n]|^\p{Cf}/u, 'there is a no-break space or an invisible character', 'type an ordinary space there'],
  [/^#/, '# starts no comment in JSON', 'use //'],
  [/^```/, 'there is a Markdown code fence', 'remove that line'],
  [/^(<{7}|={7}|>{7})/, 'there is a merge conflict marker', 'finish the merge'],
]

function describe(name: string, rest: string): Omit<SyntaxFault, 'offset'> {
  if (rest === '') return { message: 'the text ends before the JSON does', hint: 'a closing brace may be missing' }
  const stray = STRAY_TEXT.find(([pattern]) => pattern.test(rest))
  const [message, hint] = stray ? [stray[1], stray[2]] : (FAULTS[name] ?? [])
  return message ? { message, hint } : { message: 'this is no JSON value', hint: 'put keys and text in double quotes' }
}

/** The first fault of a text that `JSON.parse` refused. That function gives no position, and quotes the text. */
export function findSyntaxFault(text: string): SyntaxFault {
  let fault: SyntaxFault = { offset: 0, message: 'this is no JSON' }
  const stop = new Error('stop at the first fault')
  const onError = (code: number, offset: number) => {
    fault = { offset, ...describe(printParseErrorCode(code), text.slice(offset, offset + 8)) }
    throw stop
  }
  try {
    visit(text, { onError })
  } catch (error) {
    if (error !== stop) throw error
  }
  return fault
}
