export type {
  Attachment,
  Audience,
  ContextOptions,
  ExtensionMethod,
  ExtensionOptions,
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
  UserOptions,
  WaitOptions,
} from './api.ts'
export {
  type Advice,
  type DescribeRemedy,
  type Diagnostic,
  type ErrorCode,
  McpmoorError,
  type Remedy,
} from '@mcpmoor/diagnostics'
export type { Matches, Page, PageRequest, ResultStore, SavedResult } from '@mcpmoor/output-limits'
export type {
  CallToolResult,
  ClientCapabilities,
  Clock,
  CompleteResult,
  ContentBlock,
  ElicitParams,
  ElicitResult,
  GetPromptResult,
  Implementation,
  LogMessage,
  Progress,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceContents,
  ResourceTemplate,
  Root,
  ServerDetails,
  Signal,
  Tool,
  Transport,
  TransportEvents,
} from '@mcpmoor/protocol'
export { RpcError } from '@mcpmoor/protocol'
export { RawJson } from '@mcpmoor/raw-json'
export type { Plan, PlannedServer } from '@mcpmoor/scopes'
export type { Entry } from '@mcpmoor/config'
export type { CredentialStore } from '@mcpmoor/credentials'
export type { PlanOptions } from '@mcpmoor/loader'
export { contextOf } from './api.ts'
export { cachedToolNames, cachedTools } from './cached-tools.ts'
export { acceptToolChanges } from './connection/tool-trust.ts'
export { createHost, openHost } from './host.ts'
export { PRODUCT } from './identity.ts'
export { inProcess } from './in-process.ts'
export type { Held } from './lock/held.ts'
export { definitionMask, maskedList } from './masked-lists.ts'
export { completeMention, parseMention, parsePromptCommand, promptCommand } from './mentions.ts'
export { type Observation, observe, type Observed, type Observer, type Outcome } from './observer.ts'
export type { ClientDetails, Middleware, Operation, OperationContext, Principal, Trace } from './operation.ts'
export { logFiles } from './server-log.ts'
export type { CounterStore, KeyValueStore, LogRecord, LogStore } from '@mcpmoor/store'
export { toolResultJson, toolResultText } from './tool-result.ts'
export { isUsersToConnect, userKey, userPlan } from './users.ts'
export { resolveTimeouts } from './timeouts.ts'
