// @ts-check
// A path here has one character for each byte, since a name need not be UTF-8. The top folder is ''.
import fs from 'node:fs'
import { failure } from './fuse.js'

const O_PATH = 0o10000000
/** No set-user-ID or set-group-ID program can be left behind. */
export const PERMISSIONS = 0o1777
export const RENAME_NOREPLACE = 1

/** @typedef {keyof ReturnType<typeof import('../files/file-access.js').fileAccess>} Use */
/** @typedef {(use: Use, file: string, quietly: boolean) => boolean} Allows */

export const bytes = (/** @type {string} */ path) => Buffer.from(path || '/', 'latin1')

/** A folder or a link gives a new path to all that it leads to. @returns {Use} */
export function useFor(/** @type {Buffer} */ file) {
  const stats = fs.lstatSync(file)
  return stats.isFile() ? 'write' : stats.isDirectory() ? 'move' : 'link'
}

/** For a change of mode or times. @returns {Use} */
export const useInPlace = (/** @type {string} */ path) =>
  fs.lstatSync(bytes(path), { throwIfNoEntry: false })?.isDirectory() ? 'folder' : 'write'

/**
 * A descriptor of the very file that has this path, with no link on the way. Otherwise a folder could be swapped for a
 * link between the check of a path and its use.
 */
export function hold(/** @type {string} */ path, flags = 0) {
  const descriptor = fs.openSync(bytes(path), O_PATH | fs.constants.O_NOFOLLOW | flags)
  if (fs.readlinkSync(`/proc/self/fd/${descriptor}`, 'latin1') === (path || '/')) return descriptor
  fs.closeSync(descriptor)
  throw failure('ESTALE')
}
