import type { CredentialStore } from '@mcpmoor/credentials'
import type { Advice, DescribeRemedy, Diagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import type {
  CallToolResult,
  Client,
  ClientCapabilities,
  Clock,
  CompleteResult,
  ElicitParams,
  ElicitResult,
  GetPromptResult,
  ListItems,
  ListName,
  LogMessage,
  Progress,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplate,
  Root,
  ServerDetails,
  Session,
  Tool,
  Transport,
  TransportEvents,
  Signal,
} from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Plan, PlannedServer, Verdict } from '@mcpmoor/scopes'
import type { ResultStore } from '@mcpmoor/output-limits'
import type { Observer } from './observer.ts'
import type { Held } from './lock/held.ts'
import type { ClientDetails, Middleware, Operation, Principal, Trace } from './operation.ts'
import type { CounterStore, KeyValueStore, LogStore } from '@mcpmoor/store'

/** The output of `mcpmoor types` adds to this, which makes `host.call` typed. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ToolTypes {}

/** Any name, unless the server's tools are declared. A name that is only known to be a string always passes. */
type ToolName<Server, Name> = Server extends keyof ToolTypes
  ? string extends Name
    ? Name
    : Name extends keyof ToolTypes[Server]
      ? Name
      : keyof ToolTypes[Server]
  : Name

type TypesOf<Server, Name> = Server extends keyof ToolTypes
  ? Name extends keyof ToolTypes[Server]
    ? ToolTypes[Server][Name] & Untyped
    : Untyped
  : Untyped

/** What follows a tool's name in a call. The arguments can be left out only where none is required. */
type CallRest<Arguments> =
  Record<never, never> extends Arguments
    ? [args?: Arguments | RawJson, options?: RequestOptions]
    : [args: Arguments | RawJson, options?: RequestOptions]

interface Untyped {
  arguments: object
  structured: unknown
}

export type ServerState =
  | ({ status: Exclude<Verdict['kind'], 'ready'>; reason: string } & Advice)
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
  /** For a locked server: what it lists and its lock does not have. None of that is listed or can be used. */
  held?: Held[]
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
    this: void,
    request: { server: string; params: RawJson<ElicitParams> },
    signal: AbortSignal,
  ): Promise<ElicitResult | RawJson<ElicitResult>>
  /** Answers `sampling/createMessage`. */
  sample?(this: void, request: { server: string; params: RawJson }, signal: AbortSignal): Promise<object>
  /** Answers the `tasks/*` requests of a server, about an elicitation or sampling that was answered with a task. */
  task?(request: { server: string; method: string; params: RawJson }, signal: AbortSignal): Promise<object>
  /** Is awaited before a server is given the roots, so that it can bring them up to date with `setRoots`. */
  refreshRoots?(this: void, signal: AbortSignal): Promise<void>
  /** `client` is the id of the client whose call it is about, or else of the only one that has used the server. */
  log?(note: { server: string; params: RawJson<LogMessage>; client?: string }): void
}

export interface WaitOptions {
  signal?: Signal
}

/** Who asks. Middleware gets these as the operation's context. */
export interface ContextOptions extends WaitOptions {
  /** The user, who gets connections of their own. By default, the one whom this host is for. */
  principal?: Principal
  client?: ClientDetails
  /** Counts unless the request's `_meta` has a trace context. */
  trace?: Trace
}

export interface ListOptions extends ContextOptions {
  appPages?: boolean
  /** `known` asks no server; `held` asks only one whose list is unknown; `fresh` asks even if it is connected or cached. */
  age?: 'known' | 'held' | 'fresh'
}

export interface RequestOptions extends ContextOptions {
  onProgress?(this: void, progress: RawJson<Progress>): void
  /** Stands in for the host's audience during this request. */
  audience?: Audience
  /** Is told of each question that goes to the audience, with a promise that settles when it is answered. */
  onQuestion?(answered: Promise<unknown>): void
  /** When the client was last within reach, on the host's clock. Absent while it is. */
  awaySince?: number
  /** Sees the tool as its server lists it, and its `schemaChangedAt`, just before each attempt at a call. It throws to refuse. */
  checkTool?(this: void, tool: Listed<Tool>, schemaChangedAt: number | undefined): void
  /**
   * More members for the request's `params`, such as `_meta`. The host's own members win. With
   * `acceptsTask: true`, a call gives a task of the tasks extension as it is, and does not wait for its result.
   */
  params?: RawJson
  /** Replaces the server's wall-clock limit for this request. */
  timeoutMs?: number
}

/** The requests of the tasks, skills and events extensions that have no method of their own on the host. */
export type ExtensionMethod =
  | 'tasks/update'
  | 'subscriptions/listen'
  | `skills/${'list' | 'get'}`
  | 'resources/directory/read'
  | `events/${'list' | 'poll' | 'stream' | 'subscribe' | 'unsubscribe'}`

export interface ExtensionOptions extends RequestOptions {
  /** Makes the request a stream, which has no time limit, and gets its notifications. */
  onNotification?(this: void, method: string, params: RawJson): void
  /** An event type's schema, which says which arguments are repeated in headers. */
  inputSchema?: RawJson
  /** Those headers themselves, for a caller that has worked them out. */
  headers?: Record<string, string>
}

export type HostEvent =
  | { type: 'state'; server: string; state: ServerState }
  | { type: 'list-changed'; server: string; list: 'tools' | 'prompts' | 'resources' }
  | { type: 'plan'; plan: Plan }
  /** A message for the agent, from a server in `channels`. */
  | { type: 'channel'; server: string; params: RawJson }
  /** Any other notification from a server. */
  | { type: 'notification'; server: string; method: string; params: RawJson | undefined }
  /** A line of a server's stderr, one of its stdout that is not protocol, or an MCP log message. It is redacted. */
  | { type: 'stderr' | 'stdout' | 'log'; server: string; line: string }
  /** The server broke the protocol in a way that was made up for. */
  | { type: 'fault'; server: string; fault: Diagnostic }
  /** A JSON-RPC message, redacted. `time` is in milliseconds since 1970. */
  | { type: 'message'; server: string; direction: 'sent' | 'received'; time: number; text: string }
  | { type: 'call'; server: string; tool: string; ms: number; outcome: 'ok' | 'tool-error' | McpmoorError }
  | ({ type: 'warning'; server?: string; message: string } & Advice)

/** Where the host keeps things. Each is a folder of owner-only files unless it is given here. */
export interface HostStores {
  /** Sign-ins and stored secrets. By default, the OS keychain where there is one. */
  credentials?: CredentialStore
  /** The discovery cache. Whatever is lost from it is rebuilt. */
  lists?: KeyValueStore
  /** How carefully each tool has had to be treated. */
  tools?: KeyValueStore
  /** Results that were too large for a model. */
  results?: ResultStore
  logs?: LogStore
  /** The counts of rate limits. By default, they are kept in memory. */
  counters?: CounterStore
}

export interface UserOptions {
  /** How many server processes all users may have together. By default, 100. */
  maxProcesses?: number
  /** And how many each may have. By default, 8. */
  maxProcessesEach?: number
  /** The address of a page on which the user of a plan signs in to a server, or gives a key for it. */
  connectUrl?(this: void, user: string, server: string): string
  /** The token to give up in a token exchange. By default, the principal's own. */
  subjectToken?(
    this: void,
    principal: Principal,
  ): Promise<{ token: string; issuer: string; client?: { id: string; secret?: string } } | undefined>
}

/** A connection to a server that another process keeps running. That process has made the handshake, and keeps the log. */
export interface Attachment {
  open(this: void, events: TransportEvents): Transport
  client<Caller>(this: void, session: Session<Caller>): Client<Caller>
  /** What to mask in any text from the server. */
  secrets: string[]
}

export interface HostOptions {
  /** Every operation passes these in order, and then logging, the rules and confirmation. */
  middleware?: Middleware[]
  /** Are told of each operation and its outcome, as an audit log or a tracer is. */
  observers?: Observer[]
  stores?: HostStores
  /** Words a remedy in what is written as text: the log, and what a model view or a gateway tells. */
  describeRemedy?: DescribeRemedy
  /** Answers for requests that bring no audience of their own. */
  audience?: Audience
  /** What servers are told that we can do. By default, what `audience` can. */
  capabilities?: ClientCapabilities
  /** Lists from the discovery cache, so that only a server in use is started. `MCP_DISCOVERY_CACHE` overrides it. */
  cache?: boolean
  /** For a long-lived host: listens for changes, reconnects a remote server that drops, and notices a sign-in. */
  live?: boolean
  /** Keeps each server's stderr and calls in the log. `stores.logs` turns it on too. */
  logs?: boolean
  /** Stops a stdio server that was not used for this long. A principal's own stops after 10 minutes by default. */
  idleStopMs?: number
  /** What holds for principals. */
  users?: UserOptions
  /** Servers whose `claude/channel` messages are wanted. They are never left unstarted or stopped for being idle. */
  channels?: string[]
  /** Variables that every stdio server gets, whatever its entry says. */
  childEnv?: Record<string, string>
  /** Is asked before each connection of the host's own user. `viaDaemon()` from `@mcpmoor/daemon` gives one. */
  attach?: (
    plan: Plan,
    server: PlannedServer,
    caller: { live: boolean; signal: AbortSignal },
  ) => Promise<Attachment | undefined>
  /** Servers in this process, by name. All users share one, unless it has `forUser`, which is given their `plan.user`. */
  inProcess?: Record<
    string,
    ((events: TransportEvents) => Transport) & { forUser?: (events: TransportEvents, user: string) => Transport }
  >
  /** Connects to a stdio server that is no principal's own, which `start` starts. `key` is equal for equal entries. */
  shareProgram?: (key: string, start: (events: TransportEvents) => Transport, events: TransportEvents) => Transport
  clock?: Clock
}

/**
 * The servers of a plan. A method that names a server connects to it when needed, and throws a `McpmoorError` when it
 * cannot. A list that names none covers every server that answers; `statuses()` tells about the others.
 */
export interface Host {
  readonly plan: Plan
  readonly clock: Clock
  readonly options: HostOptions
  /** Whether a server is working on a request, for this user or any other. */
  readonly busy: boolean
  /** Who answers for this user's requests that bring no audience of their own. */
  readonly audience: Audience | undefined
  /**
   * This host as one user meets it: with connections of their own, but for servers in this process and entries that are
   * `shared`, and with the plan that their groups give them. Closing it ends only their own connections. `audience` counts
   * when the user is new.
   */
  forPrincipal(principal: Principal, audience?: Audience): Host
  /** Moves to a later plan. Unchanged connections stay; the promise resolves when the others have ended. */
  apply(plan: Plan): Promise<void>
  /** Starts every server in the background, or takes its lists from the cache. Called again, it retries old failures. */
  start(): void
  /** Resolves when no server (of those named) is still on its first way up, or has been for `timeoutMs`. */
  settled(options?: WaitOptions & { servers?: string[]; timeoutMs?: number }): Promise<void>
  /** Really connects, and lists the tools. A failure is a state, not a throw. */
  connect(server: string, options?: WaitOptions): Promise<ServerStatus>
  /** Ends the connection, and connects again. */
  reconnect(server: string, options?: WaitOptions): Promise<ServerStatus>
  status(server: string): ServerStatus
  statuses(): ServerStatus[]

  tools(server?: string, options?: ListOptions): Promise<Listed<Tool>[]>
  /** The tools known at this moment, before any middleware has seen them. */
  knownTools(server: string): readonly Listed<Tool>[]
  /** What is masked in any text from a server's connection. */
  secretsOf(server: string): string[]
  /** The lists as the server last gave them, before any rule. It is for checking a server, and not for a model. */
  rawLists(server: string): { [Name in ListName]?: RawJson<ListItems[Name]>[] }
  /** A number that grows each time that a tool's input schema is found to have changed unannounced. */
  schemaChangedAt(server: string, tool: string): number | undefined
  /** Returns the whole result. `isError` in it is the tool's own word, and no throw. */
  call<Server extends string, Name extends string>(
    server: Server,
    tool: ToolName<Server, Name>,
    ...rest: CallRest<TypesOf<Server, Name>['arguments']>
  ): Promise<RawJson<CallToolResult<TypesOf<Server, Name>['structured']>>>
  /** Asks about a task that a call with `params.task` or `params.acceptsTask` made. */
  task(
    server: string,
    method: 'tasks/get' | 'tasks/result' | 'tasks/cancel',
    taskId: string,
    options?: RequestOptions,
  ): Promise<RawJson>
  request(server: string, method: ExtensionMethod, params: object, options?: ExtensionOptions): Promise<RawJson>

  /** Pages of MCP apps are left out of this list and the next, unless `appPages` is set. They can always be read. */
  resources(server?: string, options?: ListOptions): Promise<Listed<Resource>[]>
  resourceTemplates(server?: string, options?: ListOptions): Promise<Listed<ResourceTemplate>[]>
  readResource(server: string, uri: string, options?: RequestOptions): Promise<RawJson<ReadResourceResult>>
  /** Calls `listener` on each update of the resource, until the returned function is called. */
  subscribe(
    server: string,
    uri: string,
    listener: (params: RawJson) => void,
    options?: ContextOptions,
  ): Promise<() => Promise<void>>
  prompts(server?: string, options?: ListOptions): Promise<Listed<Prompt>[]>
  getPrompt(server: string, name: string, args?: object, options?: RequestOptions): Promise<RawJson<GetPromptResult>>
  /** `params` are those of `completion/complete`. */
  complete(server: string, params: object, options?: RequestOptions): Promise<RawJson<CompleteResult>>
  /** Passes an operation that cannot be carried out through the middleware, which may record it or answer it. */
  refuse<T>(
    operation: Omit<Operation, 'params'>,
    params: object,
    error: Error,
    options?: RequestOptions,
  ): Promise<RawJson<T>>

  /** Adds roots to those of the plan, in place of any added before, and tells the servers. */
  setRoots(roots: Root[]): void
  /** Waits a moment for the servers that keep the roots to read them again. Call it right after `setRoots`. */
  rootsRead(): Promise<void>
  /** Asks the servers for log messages of this level and above. */
  setLogLevel(level: string): void
  /** Stops or resumes reading from the servers, for a consumer that cannot keep up. */
  setPaused(paused: boolean): void
  /**
   * Returns a function that removes the listener. With `calls: false`, it is spared the event of each call. With
   * `messages: true`, it also gets each message; a listener of the host itself gets those of every user.
   */
  on(listener: (event: HostEvent) => void, options?: { calls?: boolean; messages?: boolean }): () => void
  /** Ends every connection and every process that the host started. */
  close(): Promise<void>
}

/** Who asks, without what concerns only the one request: for further requests that are made on its behalf. */
export const contextOf = ({ principal, client, trace, signal }: ContextOptions): ContextOptions => ({
  principal,
  client,
  trace,
  signal,
})
