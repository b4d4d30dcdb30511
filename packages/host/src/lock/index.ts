export { type Draft, draftLock, type DraftOptions } from './draft-lock.ts'
export { saveDrafts } from './save-locks.ts'
