import type { Entry, Group, OAuthSettings, RateLimit, SandboxSettings } from '@mcpmoor/config'
import type { Advice, Diagnostic } from '@mcpmoor/diagnostics'

/** Highest first. `flag` is `--mcp-config`, or a URL given in place of a server's name. */
export type Scope = 'managed' | 'flag' | 'agent' | 'local' | 'project' | 'user' | 'plugin' | 'connector'

/** The plugin that brought a server. */
export interface PluginOrigin {
  /** `name@marketplace`. */
  id: string
  root: string
  data: string
}

/** What a lock file holds of one server. `@mcpmoor/lock` reads `text`. */
export interface ServerLock {
  file: string
  text: string
  /** A digest of the pinned package and its dependencies; empty when none is pinned. */
  pin: string
  /** The package in words, such as `name@1.2.3 and 87 dependencies`; empty when none is pinned. */
  summary: string
}

/** One definition of a server, and where it stands. */
export interface Definition {
  name: string
  scope: Scope
  file?: string
  line?: number
  /** As written, so it may hold a literal secret: print `shownServer()` of the definition. */
  entry: Entry
  /** Only the host of its URL may be shown. */
  hostOnly?: boolean
  plugin?: PluginOrigin
  /** Where an agent file lies. */
  agentIn?: 'project' | 'added-folder' | 'elsewhere'
  /** What an organisation has set for a connector's tools. */
  toolControls?: Record<string, 'ask' | 'blocked'>
  /** Claude Code finds a stand-in for it, and so does not start it itself. */
  standIn?: true
  lock?: ServerLock
  /** Why the lock file that may hold it cannot be read. */
  lockProblem?: { reason: string; hint?: string }
  /** Whether the folder that declares it is trusted. `makePlan` sets it. */
  trusted?: boolean
  /** The credentials that the user has let it inherit, by name. `makePlan` sets it. */
  granted?: string[]
}

/** Whether a server may start and, if not, why and what would change that. */
export type Verdict =
  | { kind: 'ready' }
  | ({ kind: 'pending' | 'rejected' | 'disabled' | 'blocked' | 'not-configured'; reason: string } & Advice)

export interface PlannedServer extends Definition {
  verdict: Verdict
  /** The lower definitions that this one hides. */
  shadows: Definition[]
}

export interface Folders {
  /** The working folder, or `--project`. */
  launch: string
  /** The top of this checkout, else the launch folder. */
  top: string
  /** The key under `projects`: the main checkout, for a worktree. */
  root: string
  /** mcpmoor's own approvals, credentials and logs. */
  state: string
  /** mcpmoor's own files that can be rebuilt or that expire. */
  cache: string
  /** The user's home. */
  home?: string
  /** `~/.claude` or `CLAUDE_CONFIG_DIR`, if it exists. */
  config?: string
}

export interface ElicitationHook {
  command: string
  /** A pattern for the server's name; every server when absent. */
  matcher?: string
  timeoutMs?: number
}

/** The groups of one settings file. */
export interface GroupRules {
  /** The claim that names a user's groups. */
  claim: string
  groups: Record<string, Group>
  /** Whether their `allow` rules count. */
  grants: boolean
}

/** All that is known before anything starts. Every command and the gateway work from it, so they cannot disagree. */
export interface Plan {
  /** One server for each name. */
  servers: PlannedServer[]
  /** Pending or rejected project entries whose name is held in `servers` by one of the user's own. */
  waiting: PlannedServer[]
  diagnostics: Diagnostic[]
  /**
   * Files that could not be read or parsed. The plan already allows for them, so a host applies it like any other:
   * under `watchPlan` such a file counts as it last did, and otherwise it blocks whatever it might have denied.
   */
  unreadable: string[]
  /** Why the rules are not known, if a file of settings or policy cannot be read. No server may then start. */
  rulesUnknown?: string
  /** Every file and folder that was looked for, present or not: a change to one may change the plan. */
  inputs: string[]
  folders: Folders
  trusted: boolean
  /** The built-in servers, off by default, that this project has switched on. */
  enabledBuiltIns?: string[]
  /** The launch folder, `--add-dir` and `additionalDirectories`, as absolute paths. */
  roots: string[]
  /** Those of `--add-dir`. */
  addDirs: string[]
  permissions: { allow: string[]; ask: string[]; deny: string[] }
  /** The restricting rules of each settings file apart, since a path rule is read in the light of its own file. */
  permissionSources?: { ask: string[]; deny: string[]; folders: string[] }[]
  /** In a user's plan, a digest that names the user. All but `shared` servers then have that user's own credentials. */
  user?: string
  /** Rules for the users of a gateway. `planFor()` applies them. */
  groups?: GroupRules[]
  /** In a user's plan, the lists of patterns that a server's name has to be in, all of them. */
  serverLists?: string[][]
  /** In a user's plan, the configured servers that their groups rule out. */
  deniedServers?: string[]
  /** Files of the program that runs the host, such as its audit log, which no confined server or workspace tool gets. */
  privateFiles?: string[]
  rateLimits?: RateLimit[]
  elicitationHooks: ElicitationHook[]
  /** The variables and the policy, in a form that can be copied and does not print. See `variablesOf()`. */
  readonly sealed: object
  /** A copy lacks it; use `variablesOf()`. */
  readonly variables: Readonly<Record<string, string>>
}

interface CommonLaunch {
  /** Expanded values and literal secrets, to mask in any text about this server. */
  secrets: string[]
  /** Variables that are referenced, have no default and are not set; a stored secret may fill them. */
  missing: string[]
  /** The entry's `roots` as absolute paths, less any that needs a variable which is not set. */
  roots?: string[]
}

export interface StdioLaunch extends CommonLaunch {
  type: 'stdio'
  command: string
  args: string[]
  /** The child's whole environment. */
  env: Record<string, string>
  /** The part of `env` that the entry and its `envFile` set. */
  ownEnv: Record<string, string>
  cwd: string
  /** Present when the server is to be confined. Its paths are absolute. */
  sandbox?: SandboxSettings
}

export interface RemoteLaunch extends CommonLaunch {
  type: 'http' | 'sse' | 'ws'
  url: string
  headers: Record<string, string>
  oauth?: OAuthSettings
  /** Absent when the entry has none, or the folder is not trusted. */
  helper?: { command: string; cwd: string; env: Record<string, string> }
}

/** An entry expanded: what is really started or contacted. It is never printed or stored. */
export type Launch = StdioLaunch | RemoteLaunch
