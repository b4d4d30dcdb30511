import type { Entry, RemoteEntry, StdioEntry } from '@mcpmoor/config'

/** A remote server that an embedding program brings from its own account service. */
export interface Connector {
  name: string
  entry: RemoteEntry
  /** What the organisation has set for single tools. */
  tools?: Record<string, 'ask' | 'blocked'>
}

export interface PlanOptions {
  /** The working folder, or `--project`. Relative paths in the other options start here. */
  cwd: string
  env: Readonly<Record<string, string | undefined>>
  /** Replaces the system's policy folder. Without it, `MCPMOOR_POLICY_DIR` counts where the system has no policy. */
  policyDir?: string
  /** Files or inline JSON in the form of `.mcp.json`. A later one wins a name. */
  mcpConfig?: readonly string[]
  /** Keeps only `mcpConfig` and `servers`. */
  strictMcpConfig?: boolean
  /** One more settings file, or inline JSON. */
  settings?: string
  /** Which of `user`, `project` and `local` settings to read; all by default. `.mcp.json` goes with `project`. */
  settingSources?: readonly string[]
  addDirs?: readonly string[]
  pluginDirs?: readonly string[]
  /** An agent file, whose inline `mcpServers` load. */
  agent?: string
  /** JSON with agents by name, whose inline `mcpServers` load. If `agent` is one of the names, only its servers do. */
  agents?: string
  connectors?: readonly Connector[]
  /** Servers that no file holds. They rank with `mcpConfig`, and the policy applies to them. */
  servers?: Readonly<Record<string, Entry | (Pick<StdioEntry, 'command'> & Partial<StdioEntry>)>>
}
