export type { RemoteOptions, RemoteTarget, StdioTarget, TokenSource } from './targets.ts'
