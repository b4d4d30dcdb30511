// A tree is installed into a folder of its own. A small file, written last, then says that it is whole and where it is.
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { isObject } from '@mcpmoor/raw-json'
import type { Plan } from '@mcpmoor/scopes'
import { digestOf } from '../pin-summary.ts'
import type { Target } from '../target.ts'

export const MARKER_FORMAT = 1

export const packagesFolder = ({ folders }: Plan): string => path.join(folders.cache, 'packages')

/** What install scripts have built is good only for this version of Node, and for a server that is confined alike. */
export function markerOf({ plan, confined }: Target, pin: string, hasScripts: boolean): string {
  const built = hasScripts && [process.versions.modules, confined !== undefined]
  return markerFile(plan, pin, built)
}

const markerFile = (plan: Plan, pin: string, built: unknown) =>
  path.join(packagesFolder(plan), `${digestOf([pin, process.platform, process.arch, built])}.json`)

/** Every marker that a pin can have under this version of Node. */
export const markersOf = (plan: Plan, pin: string): string[] =>
  [false, [process.versions.modules, false], [process.versions.modules, true]].map((built) =>
    markerFile(plan, pin, built),
  )

export function folderIn(marker: string): string | undefined {
  try {
    const said: unknown = JSON.parse(readFileSync(marker, 'utf8'))
    if (!isObject(said) || said.version !== MARKER_FORMAT) return undefined
    const folder = path.join(path.dirname(marker), path.basename(String(said.folder)))
    return existsSync(path.join(folder, 'node_modules')) ? folder : undefined
  } catch {
    return undefined
  }
}

/** The folder in which a pinned tree is installed, if it is. */
export const installedFolder = (target: Target, pin: string): string | undefined =>
  folderIn(markerOf(target, pin, false)) ?? folderIn(markerOf(target, pin, true))
