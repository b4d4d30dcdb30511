import type { ChildProcess } from 'node:child_process'
import type { Clock } from '@mcpmoor/protocol'

export type Environment = Readonly<Record<string, string | undefined>>

export interface StdioTarget {
  command: string
  args: readonly string[]
  /** The child's whole environment. */
  env: Readonly<Record<string, string>>
  cwd: string
  /** Values to mask in error text. */
  secrets?: readonly string[]
  /** Gives the child Node's IPC channel, and is called once it runs. */
  ipc?: (child: ChildProcess) => void
}

export interface RemoteTarget {
  type: 'http' | 'sse' | 'ws'
  url: string
  headers: Readonly<Record<string, string>>
  /** A shell command that prints more headers, with its folder and whole environment. */
  helper?: { command: string; cwd: string; env: Readonly<Record<string, string>> }
  /** Values to mask in error text. */
  secrets?: readonly string[]
}

/** Supplies a bearer token. It is not asked when the entry or its helper sets `Authorization`. */
export interface TokenSource {
  /** The token to send now; `undefined` when nobody is signed in. */
  token(signal?: AbortSignal): Promise<string | undefined>
  /** The server answered 401 or 403. Resolve to true when `token()` now gives one that is worth one more try. */
  refused(refusal: { status: number; challenge?: string; token?: string }, signal?: AbortSignal): Promise<boolean>
}

export interface RemoteOptions {
  tokens?: TokenSource
  /** How long to wait for the first byte of an HTTP response. */
  firstByteMs: number
  clock?: Clock
  /** Hears each secret that the connection comes to know, such as a helper's headers. */
  onSecret?: (secret: string) => void
}
