export type {
  Audience,
  ContextOptions,
  Host,
  HostEvent,
  HostOptions,
  HostStores,
  Listed,
  ListOptions,
  RequestOptions,
  ServerState,
  ServerStatus,
  ToolTypes,
  WaitOptions,
} from './api.ts'
export type { ServerDetails } from '@mcpmoor/protocol'
export type { Plan } from '@mcpmoor/scopes'
export { cachedToolNames } from './discovery-cache.ts'
export { acceptToolChanges } from './connection/tool-trust.ts'
export { createHost, openHost } from './host.ts'
export { PRODUCT } from './identity.ts'
export { inProcess } from './in-process.ts'
export { completeMention, parseMention, parsePromptCommand, promptCommand } from './mentions.ts'
export type { ClientDetails, Middleware, Operation, OperationContext, Principal, Trace } from './operation.ts'
export { logFiles } from './server-log.ts'
export type { KeyValueStore } from '@mcpmoor/store'
export type { LogRecord, LogStore } from '@mcpmoor/store'
export { tuningFor } from './tuning.ts'
