import type { McpmoorError } from '@mcpmoor/diagnostics'
import type {
  CallToolResult,
  ClientCapabilities,
  Clock,
  CompleteResult,
  ElicitParams,
  ElicitResult,
  GetPromptResult,
  Implementation,
  LogMessage,
  Progress,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplate,
  Root,
  ServerCapabilities,
  Tool,
  Transport,
  TransportEvents,
} from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Plan, PlannedServer, Verdict } from '@mcpmoor/scopes'

/** What a server said about itself on connecting. */
export interface ServerDetails {
  revision: string
  capabilities: ServerCapabilities
  info?: Implementation
  instructions?: string
}

export type ServerState =
  | { status: Exclude<Verdict['kind'], 'ready'>; reason: string; hint?: string }
  /** It may start, and nothing has needed it yet. */
  | { status: 'idle' }
  /** Its lists are known from the time `since`; it connects on first use. */
  | { status: 'cached'; since: number; details: ServerDetails }
  | { status: 'connecting'; attempt: number }
  | { status: 'connected'; details: ServerDetails }
  | { status: 'needs-auth' | 'failed'; error: McpmoorError }

export interface ServerStatus {
  name: string
  /** Absent for a server in this process. */
  planned?: PlannedServer
  state: ServerState
  /** How many tools it offers, less hidden and denied ones; absent until they are known. */
  toolCount?: number
}

/** A definition exactly as `server` listed it. */
export interface Listed<T> {
  server: string
  definition: RawJson<T>
}

/** Who can answer a server's questions, and hear its notes. */
export interface Audience {
  /** Asks a person whether a call may run. Without it, a call that needs a yes is refused. */
  confirm?(
    question: { server: string; tool: string; arguments: RawJson; reason: string },
    signal: AbortSignal,
  ): Promise<boolean>
  elicit?(
    request: { server: string; params: RawJson<ElicitParams> },
    signal: AbortSignal,
  ): Promise<ElicitResult | RawJson<ElicitResult>>
  /** Answers `sampling/createMessage`. */
  sample?(request: { server: string; params: RawJson }, signal: AbortSignal): Promise<object>
  log?(note: { server: string; params: RawJson<LogMessage> }): void
}

export interface WaitOptions {
  signal?: AbortSignal
}

export interface RequestOptions extends WaitOptions {
  onProgress?(progress: RawJson<Progress>): void
  /** Stands in for the host's audience during this request. */
  audience?: Audience
  /** Tells the host's users apart. A question that names no request is refused while several have one in flight. */
  client?: unknown
  /** Passed on as the request's `_meta`. */
  meta?: RawJson
  /** Replaces the server's wall-clock limit for this request. */
  timeoutMs?: number
}

export type HostEvent =
  | { type: 'state'; server: string; state: ServerState }
  | { type: 'list-changed'; server: string; list: 'tools' | 'prompts' | 'resources' }
  | { type: 'plan'; plan: Plan }
  /** Any other notification from a server. */
  | { type: 'notification'; server: string; method: string; params: RawJson | undefined }
  /** A line of a server's stderr, redacted. */
  | { type: 'stderr'; server: string; line: string }
  | { type: 'call'; server: string; tool: string; ms: number; outcome: 'ok' | 'tool-error' | McpmoorError }
  | { type: 'warning'; server?: string; message: string }

export interface HostOptions {
  /** Answers for requests that bring no audience of their own. */
  audience?: Audience
  /** What servers are told that we can do. By default, what `audience` can. */
  capabilities?: ClientCapabilities
  /** Lists from the discovery cache, so that only a server in use is started. `MCP_DISCOVERY_CACHE` overrides it. */
  cache?: boolean
  /** For a long-lived host: follows list changes, and reconnects a remote server that drops. */
  live?: boolean
  /** Keeps each server's stderr and calls in the log folder. */
  logs?: boolean
  /** Stops a stdio server that was not used for this long. */
  idleStopMs?: number
  /** Servers in this process, by name. */
  inProcess?: Record<string, (events: TransportEvents) => Transport>
  clock?: Clock
}

/**
 * The servers of a plan. A method that names a server connects to it when needed, and throws a `McpmoorError` when it
 * cannot. A list that names none covers every server that answers; `statuses()` tells about the others.
 */
export interface Host {
  readonly plan: Plan
  /** Moves to a later plan. Unchanged connections stay; the promise resolves when the others have ended. */
  apply(plan: Plan): Promise<void>
  /** Starts every server in the background, or takes its lists from the cache. */
  start(): void
  /** Resolves when no server (of those named) is still on its way up, or after `timeoutMs`. */
  settled(options?: WaitOptions & { servers?: string[]; timeoutMs?: number }): Promise<void>
  /** Really connects, and lists the tools. A failure is a state, not a throw. */
  connect(server: string, options?: WaitOptions): Promise<ServerStatus>
  /** Ends the connection, and connects again. */
  reconnect(server: string, options?: WaitOptions): Promise<ServerStatus>
  status(server: string): ServerStatus
  statuses(): ServerStatus[]

  tools(server?: string, options?: WaitOptions): Promise<Listed<Tool>[]>
  /** The tools known at this moment, with no waiting. */
  knownTools(server: string): readonly Listed<Tool>[]
  /** Returns the whole result. `isError` in it is the tool's own word, and no throw. */
  call(server: string, tool: string, args?: object, options?: RequestOptions): Promise<RawJson<CallToolResult>>

  resources(server?: string, options?: WaitOptions): Promise<Listed<Resource>[]>
  resourceTemplates(server?: string, options?: WaitOptions): Promise<Listed<ResourceTemplate>[]>
  readResource(server: string, uri: string, options?: RequestOptions): Promise<RawJson<ReadResourceResult>>
  /** Calls `listener` on each update of the resource, until the returned function is called. */
  subscribe(server: string, uri: string, listener: (params: RawJson) => void): Promise<() => Promise<void>>
  prompts(server?: string, options?: WaitOptions): Promise<Listed<Prompt>[]>
  getPrompt(server: string, name: string, args?: object, options?: RequestOptions): Promise<RawJson<GetPromptResult>>
  /** `params` are those of `completion/complete`. */
  complete(server: string, params: object, options?: RequestOptions): Promise<RawJson<CompleteResult>>

  /** Adds roots to those of the plan, in place of any added before, and tells the servers. */
  setRoots(roots: Root[]): void
  /** Returns a function that removes the listener. */
  on(listener: (event: HostEvent) => void): () => void
  /** Ends every connection and every process that the host started. */
  close(): Promise<void>
}
