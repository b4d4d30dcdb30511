import type { ScriptError } from './messages.ts'
import { type CallRecord, shownName } from './requests.ts'

const MAX_SOURCE_CHARS = 200
const STATUS: Record<CallRecord['status'], string> = {
  done: 'done',
  failed: 'failed',
  'not-run': 'not run',
  unknown: 'cut off, may have run',
}

/** The lines that tell where and why a script failed, and what it had done by then. */
export function failureReport(code: string, { message, line }: ScriptError, calls: CallRecord[]): string[] {
  const source = line && code.split('\n')[line - 1]?.trim().slice(0, MAX_SOURCE_CHARS)
  const isHyphenated = /^(Reference|Syntax)Error/.test(message) && /\btools\.[\w.]+-[a-z]/i.test(source || '')
  return [
    `The script failed${line ? ` at line ${line}` : ''}: ${message}`,
    ...(source ? [`  ${line} | ${source}`] : []),
    ...(isHyphenated ? ['Write a hyphen in the name of a server or tool as _.'] : []),
    calls.length > 0 ? 'Its calls, none of which was undone:' : 'It had called no tool.',
    ...calls.map((call, at) => `  ${at + 1}. ${shownName(call)}(${call.arguments}): ${STATUS[call.status]}`),
  ]
}
