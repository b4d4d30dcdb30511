import { appendFileSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import { attempt, McpmoorError, messageOf } from '@mcpmoor/diagnostics'

/** Gives a function that appends a line, with its time. Each is written at once, so that a crash loses none. */
export function openDebugFile(file: string): (line: string, time?: number) => void {
  let descriptor: number
  try {
    mkdirSync(dirname(file), { recursive: true })
    descriptor = openSync(file, 'a', 0o600)
  } catch (cause) {
    throw new McpmoorError('usage', `--debug-file cannot be written: ${messageOf(cause)}`, { cause })
  }
  return (line, time = Date.now()) => {
    // A full disk must not fail the command that is being watched.
    attempt(() => appendFileSync(descriptor, `${new Date(time).toISOString()} ${line}\n`))
  }
}
