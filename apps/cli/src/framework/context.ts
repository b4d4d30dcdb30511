import type { Readable } from 'node:stream'
import type { Output } from './output.ts'
import type { OutputStream } from './progress.ts'

/** All that a command may know of its process. */
export interface Context {
  readonly version: string
  /** The program and script that start this CLI again. */
  readonly self: readonly [string, string]
  readonly env: Readonly<Record<string, string | undefined>>
  readonly cwd: string
  /** It is opened when first asked for. */
  readonly stdin: Readable & { isTTY?: boolean }
  readonly stdout: OutputStream
  readonly stderr: OutputStream
  /** Aborts on Ctrl-C, SIGTERM and SIGHUP, and when nobody reads stdout any more. */
  readonly signal: AbortSignal
}

/** The words of a command line, sorted by the command's description. Options go by their long names. */
export interface Input {
  args: string[]
  flag(name: string): boolean
  value(name: string): string | undefined
  values(name: string): string[]
}

/** One run of a command. */
export interface Invocation extends Context, Input {
  readonly out: Output
  /** Registers work that is awaited before the process ends, however the command does. The latest runs first. */
  onExit(cleanUp: () => unknown): void
}

/** `cli` with some members of its own. A spread would read every getter, and so open `stdin`. */
export const withOwn = (cli: Invocation, own: Partial<Invocation>): Invocation =>
  Object.assign(Object.create(cli) as Invocation, own)

/** Whether there is a person to answer a question. */
export const canAsk = ({ stdin, stderr }: Context): boolean => stderr.isTTY === true && stdin.isTTY === true
