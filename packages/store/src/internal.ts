export {
  canonicalFolder,
  foldersUpward,
  isFolder,
  isInside,
  isProgram,
  namesIn,
  projectKeys,
  realPath,
} from './checkout.ts'
export { isRunning } from './in-place.ts'
export { pathOfKey } from './key-value.ts'
export { installFolders } from './locate.ts'
export { MAX_FILE_BYTES, stampOf } from './read-text.ts'
export { parseState } from './state-file.ts'
export { reasonOf } from './system-error.ts'
