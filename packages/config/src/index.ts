export { entryStrings, entryWarnings } from './entry-warnings.ts'
export {
  DOLLAR,
  type Entry,
  type OAuthSettings,
  type RemoteEntry,
  rootsOf,
  runsGateway,
  type StdioEntry,
} from './entry.ts'
export {
  type JsonDocument,
  type ParsedJsonc,
  parseJsonc,
  parseJsoncObject,
  type Position,
  valueAt,
} from './jsonc/document.ts'
export { applyChanges, editJsonc, type JsonChange } from './jsonc/edit.ts'
export { checkName, legalNames, RESERVED_NAMES } from './names.ts'
export {
  checkEntry,
  type EntryFault,
  fieldName,
  type ParsedEntry,
  parseEntry,
  parseEntryJson,
  QUOTED_NUMBER,
} from './parse-entry.ts'
export {
  documentOfValue,
  fileNotes,
  MAX_SERVERS_IN_A_FILE,
  type NamedEntry,
  type ParsedServers,
  parseMcpDocument,
  parseMcpJson,
  parseServers,
} from './parse-servers.ts'
export { inheritedSecrets, secretsIn } from './secrets/in-text.ts'
export { isSecretName } from './secrets/values.ts'
export type { ServerRule } from './settings-schema.ts'
export { type ParsedSettings, parseSettings, type Settings } from './settings.ts'
export { findLiteralSecrets, literalSecrets, shownEndpoint, shownEntry, type ShowOptions } from './shown-entry.ts'
