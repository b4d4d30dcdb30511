import type { Settings } from '@mcpmoor/config'
import type { Diagnostic } from '@mcpmoor/diagnostics'
import type { Definition, Folders } from './plan.ts'

/** `project` and `local` are the repository's files; `flag` is `--settings`. */
export type SettingsSource = 'user' | 'project' | 'local' | 'flag' | 'managed'

export interface SettingsLayer {
  source: SettingsSource
  file?: string
  settings: Settings
}

/** The lists of `projects[<root>]` in `~/.claude.json`. */
export interface ProjectRecord {
  file?: string
  enableAllProjectMcpServers?: boolean
  enabledMcpjsonServers?: string[]
  disabledMcpjsonServers?: string[]
  disabledMcpServers?: string[]
  enabledMcpServers?: string[]
  /** The names under which Claude Code finds a stand-in among this project's local entries. */
  standIns?: string[]
}

/** A decision about a project server, made with `approve` or `reject`. */
export interface ApprovalChoice {
  file: string
  name: string
  /** The `approvalDigest()` that was approved; absent for a rejection, which holds whatever the entry becomes. */
  approved?: string
  /** The `pin` of each lock that the approval covers, with `''` for no pinned package. Absent, it covers only that. */
  pins?: string[]
}

/** Credentials that one server may inherit, given with `approve --env`. */
export interface VariableGrant {
  /** The server's file, or the id of its installed plugin. */
  source: string
  name: string
  /** The `approvalDigest()` of its entry and its source. The grant lapses when either changes. */
  approved: string
  variables: string[]
}

/** A file that could not be read and of which no earlier state is known. */
export interface Unknown {
  file: string
  /** Which servers it might have denied. */
  blocks: 'all' | 'configured' | 'project'
  reason: string
  /** Whether it is part of the organisation's policy. */
  managed?: boolean
}

/** Everything that a plan is made from. */
export interface Snapshot {
  folders: Folders
  /** The environment at start-up. */
  env: Readonly<Record<string, string | undefined>>
  /** In any order of scopes. Within a scope, the first of a name wins. */
  definitions: Definition[]
  settings?: SettingsLayer[]
  record?: ProjectRecord
  choices?: ApprovalChoice[]
  grants?: VariableGrant[]
  trustedFolders?: string[]
  /** The real path of each `.mcp.json` or agent file that is a symbolic link. */
  realPaths?: Record<string, string>
  /** The path of `managed-mcp.json`, if there is one: then no other source may start a server. */
  exclusive?: string
  /** What is in the `envFile`s that were read, by `envFilePath()`, or what is wrong, such as `does not exist`. */
  envFiles?: Map<string, Record<string, string> | string>
  /** The default of each of a plugin's options, by the plugin's id. */
  pluginDefaults?: Map<string, Record<string, string>>
  addDirs?: string[]
  unknown?: Unknown[]
  unreadable?: string[]
  inputs?: string[]
  diagnostics?: Diagnostic[]
  platform?: NodeJS.Platform
}
