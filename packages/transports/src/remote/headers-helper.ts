import { oneLine, REDACTED } from '@mcpmoor/diagnostics'
import { type Clock, TransportError } from '@mcpmoor/protocol'
import { isObject } from '@mcpmoor/raw-json'
import { alreadyClosed } from '../sending.ts'
import { outputTail } from '../stdio/output-tail.ts'
import { runShell } from '../stdio/run-shell.ts'
import { spawnFailure } from '../stdio/spawn-failure.ts'
import type { RemoteTarget } from '../targets.ts'
import { checkedHeaders } from './headers.ts'

const TIME_LIMIT_MS = 10_000
const MAX_OUTPUT_BYTES = 64 * 1024
/** The helper's secrets are unknown to us, so any long word with a digit in it is taken for one. */
const MAYBE_SECRET = /[\w+=~.-]{12,}/g

const failed = (what: string, hint?: string) =>
  new TransportError('unusable', `the headersHelper ${what}`, { hint, unsent: true })

function parseHeaders(output: string): Record<string, string> {
  const hint = 'it must print one JSON object of strings, such as {"X-Api-Key": "..."}'
  let value: unknown
  try {
    value = JSON.parse(output.trim())
  } catch {
    // The parser's message quotes the text.
    throw failed(output.trim() ? 'printed something that is not JSON' : 'printed nothing', hint)
  }
  if (!isObject(value)) throw failed('printed JSON that is not an object', hint)
  if (Object.values(value).some((item) => typeof item !== 'string')) {
    throw failed('printed a value that is not a string', hint)
  }
  return checkedHeaders(value as Record<string, string>, 'the headersHelper')
}

/** Runs the helper in a shell and gives its headers. Nothing that it started is left running. */
export async function runHelper(
  { command, cwd, env }: NonNullable<RemoteTarget['helper']>,
  secrets: readonly string[],
  clock: Clock,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const job = { command, cwd, env, clock, signal, timeoutMs: TIME_LIMIT_MS, maxBytes: MAX_OUTPUT_BYTES }
  const outcome = await runShell(job).catch((error: unknown) => {
    throw failed(`could not start: ${spawnFailure(error, { command: 'sh', args: [], cwd, env, secrets }).message}`)
  })
  const { stopped, stdout: output } = outcome
  if (stopped === 'cancelled') throw alreadyClosed()
  if (stopped === 'timeout')
    throw failed(`did not finish within ${TIME_LIMIT_MS / 1000} s`, 'it must not wait for input')
  if (stopped) throw failed(`printed more than ${MAX_OUTPUT_BYTES / 1024} KB`)
  if (outcome.code === 0) return parseHeaders(output)

  const stderr = outputTail()
  for (const line of outcome.stderr.split('\n')) stderr.add(line)
  const words = stderr
    .text([...secrets, ...output.split(/[\s"]+/)])
    .replace(MAYBE_SECRET, (word) => (/\d/.test(word) ? REDACTED : word))
  const how = outcome.signal ? `was ended by ${outcome.signal}` : `exited with code ${outcome.code}`
  throw failed(`${how}${words && `: ${oneLine(words)}`}`)
}
