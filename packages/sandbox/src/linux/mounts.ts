import { lstatSync } from 'node:fs'
import { isInside } from '@mcpmoor/store/internal'
import type { FileRules } from '../files/file-access.js'
import { globBase } from '../files/paths.ts'

/** Where the supervisor's file system is mounted, in a namespace that only bubblewrap sees. */
export const MOUNT_POINT = '/dev/shm'
/** These hold programs and no secrets, so they are mounted as they are, which is faster. */
const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib64', '/nix/store', '/sys']

/** The private temporary folder. The machine's `/tmp` stays in view if the program needs something in it. */
export const temporaryFolder = (needed: string[]): string =>
  needed.some((file) => isInside('/tmp', file)) ? '/dev/shm' : '/tmp'

/** Bubblewrap's options for the files. `code` is mounted as it is, for speed, where no rule applies inside it. */
export function mountOptions(rules: FileRules, code: string[], temporary: string): string[] {
  const hidden = rules.denyRead.map(globBase)
  const ruled = [...rules.write, ...hidden]
  const isPlain = (place: string) =>
    lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() === false &&
    !ruled.some((file) => isInside(place, file)) &&
    !hidden.some((folder) => isInside(folder, place)) &&
    !rules.stores.some((file) => isInside(place, file))
  return [
    ...['--bind', MOUNT_POINT, '/', '--proc', '/proc', '--dev', '/dev', '--tmpfs', temporary],
    ...[...SYSTEM_FOLDERS, ...code].filter(isPlain).flatMap((place) => ['--ro-bind', place, place]),
    ...rules.own.flatMap((folder) => ['--bind', folder, folder]),
  ]
}
