export { canonicalFolder, findCheckout, foldersUpward, isInside, projectKeys, realPath } from './checkout.ts'
export { editJson, type EditOptions, type EditResult, editText } from './edit-file.ts'
export { restoreTornFile } from './in-place.ts'
export {
  choosePolicyFolder,
  locate,
  type LocateOptions,
  type Locations,
  POLICY_FILES,
  systemPolicyFolder,
} from './locate.ts'
export { type Lock, type LockOptions, withLock } from './lock.ts'
export { makeFolder } from './make-folder.ts'
export { type FileText, MAX_FILE_BYTES, readText, stampOf } from './read-text.ts'
export { parseState, type StateFile, stateFile, type StateFormat } from './state-file.ts'
export { writeAtomic, type WriteOptions } from './write-atomic.ts'
export { fileStore, type KeyValueStore } from './key-value.ts'
export { fileLogStore, type LogRecord, type LogStore } from './log-store.ts'
