export type { StdioTarget } from '../targets.ts'
export { openStdio } from './open-stdio.ts'
export { type StreamEvents, streamTransport } from './stream-transport.ts'
export { runShell, type ShellJob, type ShellOutcome } from './run-shell.ts'
