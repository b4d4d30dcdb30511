export { withoutUnset } from './clients/forwarding.ts'
export { entryStrings, entryWarnings } from './entry-warnings.ts'
export type { Entry, OAuthSettings, RemoteEntry, StdioEntry } from './entry.ts'
export {
  type JsonDocument,
  type ParsedJsonc,
  parseJsonc,
  parseJsoncObject,
  type Position,
  valueAt,
} from './jsonc/document.ts'
export { applyChanges, editJsonc, type JsonChange } from './jsonc/edit.ts'
export { checkName, RESERVED_NAMES } from './names.ts'
export { checkEntry, type EntryFault, fieldName, type ParsedEntry, parseEntry, parseEntryJson } from './parse-entry.ts'
export {
  documentOfValue,
  fileNotes,
  type NamedEntry,
  type ParsedServers,
  parseMcpDocument,
  parseMcpJson,
  parseServers,
} from './parse-servers.ts'
export { runsGateway } from './runs-gateway.ts'
export { inheritedSecrets, secretsIn } from './secrets/in-text.ts'
export { isSecretName } from './secrets/values.ts'
export { type ParsedSettings, parseSettings, type ServerRule, type Settings } from './settings.ts'
export { findLiteralSecrets, literalSecrets, shownEndpoint, shownEntry, type ShowOptions } from './shown-entry.ts'
