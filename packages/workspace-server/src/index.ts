export type { Restrictions } from './access.ts'
export type { Program } from './program-files.ts'
export type { RuleSource } from './rules.ts'
export { type CallOptions, type WorkspaceOptions, type WorkspaceServer, workspaceServer } from './workspace-server.ts'
