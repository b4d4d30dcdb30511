import { McpmoorError, redact, systemCode, terminalSafe } from '@mcpmoor/diagnostics'
import spawn from 'cross-spawn'
import type { Target } from './target.ts'

const MAX_OUTPUT = 16 * 1024 * 1024
const MAX_WORDS = 1500

export interface Job {
  command: string
  args: string[]
  cwd: string
  env: Record<string, string>
  input?: string
}

export interface Outcome {
  code: number | null
  stdout: string
  stderr: string
}

/** Runs a package manager to its end, with no shell. It throws only if that cannot start, or is cancelled. */
export function runProgram({ command, args, cwd, env, input }: Job, { server, signal }: Target): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { cwd, env, signal, windowsHide: true })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'] as const)
      child[name]?.setEncoding('utf8').on('data', (text: string) => {
        if (output[name].length < MAX_OUTPUT) output[name] += text
      })
    child.stdin?.on('error', () => {}).end(input)
    child.on('close', (code) => resolve({ code, ...output }))
    child.on('error', (error) => {
      const details = { server: server.name, cause: error }
      if (signal?.aborted) return reject(new McpmoorError('cancelled', `${command} was stopped`, details))
      const message = `"${command}" could not be started (${systemCode(error)}), and the lock needs it`
      reject(new McpmoorError('not-configured', message, { ...details, hint: 'install it, or put it in PATH' }))
    })
  })
}

/** The end of what a program said, without the server's secrets. */
export const lastWords = (text: string, { launch }: Target): string =>
  terminalSafe(redact(text, launch.secrets)).trim().slice(-MAX_WORDS)
