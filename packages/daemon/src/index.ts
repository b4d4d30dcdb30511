export { connectToDaemon, type DaemonClient, type ServerUse } from './daemon-client.ts'
export type { ServerReport } from './daemon-servers.ts'
export { errorOf, type Failure } from './rpc.ts'
