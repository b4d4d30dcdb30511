export { connectToDaemon, type DaemonClient } from './daemon-client.ts'
export type { ServerReport } from './daemon-servers.ts'
export { errorOf, type Failure } from './rpc.ts'
export { viaDaemon, type ViaDaemonOptions } from './via-daemon.ts'
