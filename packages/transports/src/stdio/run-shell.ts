import { spawn } from 'node:child_process'
import { type Clock, systemClock } from '@mcpmoor/protocol'
import { within } from '@mcpmoor/protocol/internal'
import type { Environment } from '../targets.ts'
import { treeOptions, watchTree } from './process-tree.ts'

/** How long output is awaited after the exit, when something that the command left running holds its pipes. */
const LAST_OUTPUT_MS = 250

interface ShellJob {
  command: string
  cwd: string
  env: Environment
  input?: string
  timeoutMs: number
  /** For stdout. Past it the command is stopped. Of stderr, this much of the end is kept. */
  maxBytes: number
  clock: Clock
  signal: AbortSignal
}

interface ShellOutcome {
  /** Why it was cut short, if it was. */
  stopped?: 'timeout' | 'too-much-output' | 'cancelled'
  code: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
}

/** Runs a command in the system's shell, and leaves nothing of it running. It throws only if that cannot start. */
export async function runShell(job: ShellJob): Promise<ShellOutcome> {
  const { command, cwd, env, input, timeoutMs, maxBytes, clock, signal } = job
  if (signal.aborted) return { stopped: 'cancelled', code: null, signal: null, stdout: '', stderr: '' }
  const options = treeOptions(env)
  const child = spawn(command, { ...options, shell: true, cwd })
  if (child.pid === undefined) throw await new Promise<Error>((resolve) => child.on('error', resolve))

  const tree = watchTree(child, options)
  const pipesClosed = new Promise((resolve) => child.once('close', resolve))
  const stdout: Buffer[] = []
  let stderr = ''
  let size = 0
  const ended = new Promise<true>((resolve) => {
    child.once('exit', () => resolve(true))
    child.stdin.on('error', () => {}).end(input)
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-maxBytes)))
    child.stdout.on('data', (chunk: Buffer) => {
      if (size < maxBytes) stdout.push(chunk.subarray(0, maxBytes - size))
      if ((size += chunk.length) > maxBytes) resolve(true)
    })
  })
  const stopped = await within(ended, clock, timeoutMs, signal).then(
    (inTime) => (inTime ? undefined : ('timeout' as const)),
    () => 'cancelled' as const,
  )
  await tree.kill()
  await within(pipesClosed, systemClock, LAST_OUTPUT_MS)
  child.stdout.destroy()
  child.stderr.destroy()
  return {
    stopped: stopped ?? (size > maxBytes ? 'too-much-output' : undefined),
    code: child.exitCode,
    signal: child.signalCode,
    stdout: Buffer.concat(stdout).toString(),
    stderr,
  }
}
