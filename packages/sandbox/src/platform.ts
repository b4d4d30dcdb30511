import { McpmoorError } from '@mcpmoor/diagnostics'
import type { StdioTarget } from '@mcpmoor/transports/stdio'
import type { Denial } from './denials.ts'
import type { FileRules } from './files/file-access.js'
import type { Env } from './files/paths.ts'
import type { HostRules } from './network/host-rules.ts'

/** What a platform is given to confine. */
export interface Job {
  command: string
  args: readonly string[]
  cwd: string
  rules: FileRules
  /** Programs and packages that it runs, and does not change. */
  code: string[]
  /** Every path that it is known to need. */
  needed: string[]
  hosts: HostRules
  /** The user's environment, not the program's. */
  userEnv: Env
  cache: string
  environment(given: { temporary: string; proxyPort: number }): Record<string, string>
  onDenial: (denial: Denial) => void
}

/** A sandbox for one start of one program. */
export interface Confined {
  target: StdioTarget
  /** Takes later rules, and looks for new listeners on this machine. A promise means that this is not yet done. */
  update(rules?: FileRules): Promise<void> | undefined
  /** What to do, if the sandbox itself could not be made. */
  setupHint(): string | undefined
  close(): void
}

export const unavailable = (reason: string, hint: string): McpmoorError =>
  new McpmoorError('not-configured', `no sandbox can be made here: ${reason}`, { hint })
