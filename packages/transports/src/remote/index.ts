export { createHttpClient, type HttpClient } from '../http/client.ts'
export type { RemoteOptions, RemoteTarget, TokenSource } from '../targets.ts'
export { openRemote } from './open-remote.ts'
export { reopenPolicy } from './reopen-policy.ts'
