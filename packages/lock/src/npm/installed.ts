// A tree is installed into a folder of its own. A small file, written last, then says that it is whole and where it is.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { isObject } from '@mcpmoor/raw-json'
import type { Plan } from '@mcpmoor/scopes'
import { installFolders } from '@mcpmoor/store/internal'
import { digestOf } from '../pin-summary.ts'
import type { Target } from '../target.ts'

export const MARKER_FORMAT = 1

export const packagesFolder = ({ folders }: Plan): string => installFolders(folders.state).packages

/** What install scripts have built is good only for this version of Node, and for a server that is confined alike. */
export function markerOf({ plan, confined }: Target, pin: string, hasScripts: boolean): string {
  const built = hasScripts && [process.versions.modules, confined !== undefined]
  return path.join(packagesFolder(plan), `${digestOf([pin, process.platform, process.arch, built])}.json`)
}

/** What a marker says, if its folder is there. */
export function readMarker(marker: string): { folder: string; pin: string } | undefined {
  try {
    const said: unknown = JSON.parse(readFileSync(marker, 'utf8'))
    if (!isObject(said) || said.version !== MARKER_FORMAT) return undefined
    const folder = path.join(path.dirname(marker), path.basename(String(said.folder)))
    return existsSync(path.join(folder, 'node_modules')) ? { folder, pin: String(said.pin) } : undefined
  } catch {
    return undefined
  }
}

/** The folder in which a pinned tree is installed, if it is. */
export const installedFolder = (target: Target, pin: string): string | undefined =>
  (readMarker(markerOf(target, pin, false)) ?? readMarker(markerOf(target, pin, true)))?.folder

/** It has a file for each lock file that an install was started for. That holds its path, and has the time of the start. */
export const usersFolder = (folder: string): string => `${folder}.locks`

export function noteUse(folder: string, lockFile: string): void {
  try {
    mkdirSync(usersFolder(folder), { recursive: true })
    writeFileSync(path.join(usersFolder(folder), digestOf(lockFile)), lockFile)
  } catch {
    // A folder that cannot be written, as in an image, is not cleared either.
  }
}
