export { hidingFiles, planFiles, type Program } from '@mcpmoor/sandbox/internal'
export type { Restrictions } from './access.ts'
export type { RuleSource } from './rules.ts'
export { type CallOptions, type WorkspaceOptions, type WorkspaceServer, workspaceServer } from './workspace-server.ts'
