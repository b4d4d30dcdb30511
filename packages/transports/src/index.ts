export { openStdio } from './stdio/open-stdio.ts'
export { type StreamEvents, streamTransport } from './stdio/stream-transport.ts'
export type { RemoteOptions, RemoteTarget, StdioTarget, TokenSource } from './targets.ts'
