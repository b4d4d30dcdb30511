export { type Change, changesBetween, EMPTY_RECORD, nextRecord, type Sighting } from './changes.ts'
export { uninstall } from './npm/uninstall.ts'
export { type Resolved, resolvePackage } from './resolve-package.ts'
export { lockOf, type LockPlace, saveLocks, saveWithEntry, whileSavingEntries } from './write-lock.ts'
