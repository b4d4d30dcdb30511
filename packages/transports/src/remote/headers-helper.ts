import { spawn } from 'node:child_process'
import { oneLine, REDACTED } from '@mcpmoor/diagnostics'
import { type Clock, TransportError } from '@mcpmoor/protocol'
import { isObject } from '@mcpmoor/raw-json'
import { alreadyClosed } from '../sending.ts'
import { drainLines, outputTail } from '../stdio/output-tail.ts'
import { OWN_GROUP, watchTree, within } from '../stdio/process-tree.ts'
import { spawnFailure } from '../stdio/spawn-failure.ts'
import type { RemoteTarget } from '../targets.ts'
import { checkedHeaders } from './headers.ts'

const TIME_LIMIT_MS = 10_000
const MAX_OUTPUT_BYTES = 64 * 1024
/** How long output is awaited after the exit, when something that the helper left running holds its pipes. */
const LAST_OUTPUT_MS = 250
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
  if (signal.aborted) throw alreadyClosed()
  const notStarted = (error: unknown) =>
    failed(`could not start: ${spawnFailure(error, { command: 'sh', args: [], cwd, env, secrets }).message}`)
  let child
  try {
    child = spawn(command, { ...OWN_GROUP, shell: true, cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
  } catch (error) {
    throw notStarted(error)
  }
  if (child.pid === undefined) throw notStarted(await new Promise((resolve) => child.on('error', resolve)))

  const tree = watchTree(child)
  const stderr = outputTail()
  const chunks: Buffer[] = []
  let size = 0
  let settle: (trouble?: TransportError) => void = () => {}
  const settled = new Promise<TransportError | undefined>((resolve) => (settle = resolve))
  const cancel = () => settle(alreadyClosed())
  const stopTimer = clock.after(TIME_LIMIT_MS, () =>
    settle(failed(`did not finish within ${TIME_LIMIT_MS / 1000} s`, 'it must not wait for input')),
  )
  signal.addEventListener('abort', cancel)
  drainLines(child.stderr, (line) => stderr.add(line))
  child.stdout.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) <= MAX_OUTPUT_BYTES) chunks.push(chunk)
    else settle(failed(`printed more than ${MAX_OUTPUT_BYTES / 1024} KB`))
  })
  const pipesClosed = new Promise((resolve) => child.once('close', resolve))
  child.once('exit', () => settle())

  const trouble = await settled
  stopTimer()
  signal.removeEventListener('abort', cancel)
  await tree.kill()
  if (!trouble) await within(LAST_OUTPUT_MS, pipesClosed)
  child.stdout.destroy()
  child.stderr.destroy()
  if (trouble) throw trouble

  const output = Buffer.concat(chunks).toString()
  if (child.exitCode === 0) return parseHeaders(output)
  const words = stderr
    .text([...secrets, ...output.split(/[\s"]+/)])
    .replace(MAYBE_SECRET, (word) => (/\d/.test(word) ? REDACTED : word))
  const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${child.exitCode}`
  throw failed(`${how}${words && `: ${oneLine(words)}`}`)
}
