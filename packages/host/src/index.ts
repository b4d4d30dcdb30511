export type {
  Audience,
  Host,
  HostEvent,
  HostOptions,
  Listed,
  ListOptions,
  RequestOptions,
  ServerState,
  ServerStatus,
  WaitOptions,
} from './api.ts'
export type { ServerDetails } from '@mcpmoor/protocol'
export type { Plan } from '@mcpmoor/scopes'
export { cachedToolNames } from './discovery-cache.ts'
export { createHost } from './host.ts'
export { PRODUCT } from './identity.ts'
export { inProcess } from './in-process.ts'
export { completeMention, parseMention, parsePromptCommand, promptCommand } from './mentions.ts'
export { openHost } from './open-host.ts'
export { logFiles, type LogRecord } from './server-log.ts'
export { tuningFor } from './tuning.ts'

/** The output of `mcpmoor types` adds to this, which makes `host.call` typed. It has to be declared in this file. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ToolTypes {}
