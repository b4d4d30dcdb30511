import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import path from 'node:path'
import type { Plan } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { parseLockFile } from '../lock-file.ts'
import { packagesFolder, readMarker, usersFolder } from './installed.ts'
import { inventoryFile } from './inventory.ts'
import { keepSavedFiles } from './saved-data.ts'

const DAY_MS = 24 * 60 * 60_000
/** An install that no lock has stays for this long after its last start, since another branch may have it. */
const UNUSED_MS = 14 * DAY_MS

interface Uninstalled {
  folder: string
  /** Where the files are that the server had saved in it. */
  saved?: string
}

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : [])
const ageOf = (file: string) => Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now())

/** A file that cannot be understood may have it. */
function hasPin(file: string, pin: string): boolean {
  const { text, problem } = readText(file)
  if (text === undefined) return Boolean(problem)
  const { value } = parseLockFile(text, file)
  if (!value) return true
  return [...value.servers.values(), ...[...value.pending.values()].map(({ lock }) => lock)].some(
    (it) => it.pin === pin,
  )
}

function deleteFolder(folder: string): Uninstalled {
  const saved = keepSavedFiles(folder)
  for (const part of [folder, usersFolder(folder), inventoryFile(folder)])
    rmSync(part, { recursive: true, force: true, maxRetries: 3 })
  return { folder, saved }
}

/**
 * Deletes the installs that no lock has any more: those of `pin` at once, and others once they are long unused. What
 * killed or damaged installs left behind goes too. It gives those of `pin`.
 */
export function uninstall(plan: Plan, pin?: string): Uninstalled[] {
  const packages = packagesFolder(plan)
  const paths = namesIn(packages).map((name) => path.join(packages, name))
  const markers = paths.filter((file) => file.endsWith('.json')).map((file) => ({ file, ...readMarker(file) }))
  const deleted = markers.flatMap(({ file, folder, pin: own = '' }) => {
    if (!folder) return []
    const users = namesIn(usersFolder(folder)).map((name) => path.join(usersFolder(folder), name))
    if (own !== pin && [file, ...users].some((one) => ageOf(one) < UNUSED_MS)) return []
    if (users.some((user) => hasPin(readFileSync(user, 'utf8'), own))) return []
    rmSync(file, { force: true })
    const gone = deleteFolder(folder)
    return own === pin ? gone : []
  })
  const whole = new Set(markers.map(({ folder }) => folder))
  for (const folder of new Set(paths.flatMap((file) => /^.*[\\/]npm-\w+(?=(?:\.\w+)?$)/.exec(file) ?? []))) {
    const users = namesIn(usersFolder(folder)).map((name) => path.join(usersFolder(folder), name))
    // A server that was started from a damaged install may still be running.
    const isRecent = (existsSync(folder) && ageOf(folder) < DAY_MS) || users.some((user) => ageOf(user) < UNUSED_MS)
    if (!whole.has(folder) && !isRecent) deleteFolder(folder)
  }
  return deleted
}
