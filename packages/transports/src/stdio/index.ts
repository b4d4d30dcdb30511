export type { StdioTarget } from '../targets.ts'
export { openStdio } from './open-stdio.ts'
export { type StreamEvents, streamTransport } from './stream-transport.ts'
