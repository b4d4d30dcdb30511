export {
  type Entry,
  type OAuthSettings,
  type RemoteEntry,
  rootsOf,
  type SandboxSettings,
  type StdioEntry,
} from './entry.ts'
export { type JsonDocument, type ParsedJsonc, parseJsonc, type Position } from './jsonc/document.ts'
export { editJsonc, type JsonChange } from './jsonc/edit.ts'
export { checkName, legalNames } from './names.ts'
export { checkEntry, type EntryFault, type ParsedEntry, parseEntry, parseEntryJson } from './parse-entry.ts'
export { type NamedEntry, type ParsedServers, parseMcpJson, parseServers } from './parse-servers.ts'
export type { Group, RateLimit, ServerRule } from './settings-schema.ts'
export { type ParsedSettings, parseSettings, type Settings } from './settings.ts'
export { literalSecrets, shownEndpoint, shownEntry, type ShowOptions } from './shown-entry.ts'
