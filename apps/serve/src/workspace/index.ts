export { type WorkspaceOptions, type WorkspaceServer, workspaceServer } from './workspace-server.ts'
