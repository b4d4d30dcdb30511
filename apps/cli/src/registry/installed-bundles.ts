import { createHash } from 'node:crypto'
import { readdir, rm } from 'node:fs/promises'
import path from 'node:path'
import type { Entry } from '@mcpmoor/config'
import { locate, readText, withLock } from '@mcpmoor/store'
import { installFolders } from '@mcpmoor/store/internal'
import type { Invocation } from '../framework/context.ts'
import { planOptions } from '../servers/plan-options.ts'

/** An install can take minutes. */
const WAIT_MS = 15 * 60_000

const foldersOf = (cli: Invocation) => {
  const { state, userFile } = locate(planOptions(cli))
  return { state, userFile, bundles: installFolders(state).bundles }
}

/** Only the entries of one user file use a folder with this start, so that file says whether any does. */
const prefixOf = (name: string, userFile: string) =>
  `${name}-${createHash('sha256').update(userFile).digest('hex').slice(0, 6)}.`

/** Where a server's bundle is unpacked. */
export function bundleFolder(cli: Invocation, name: string, sha256: string): string {
  const { bundles, userFile } = foldersOf(cli)
  return path.join(bundles, prefixOf(name, userFile) + sha256.slice(0, 16))
}

/** Runs `work` while no other process installs or deletes a server of this name. */
export function whileInstalling<T>(cli: Invocation, name: string, work: () => Promise<T>): Promise<T> {
  const file = path.join(foldersOf(cli).state, 'installing', encodeURIComponent(name))
  return withLock(file, work, { waitMs: WAIT_MS, signal: cli.signal })
}

async function deleteUnused(folder: string, userFile: string): Promise<string[]> {
  const { text = '', problem } = readText(userFile)
  if (problem || text.includes(path.basename(folder))) return []
  await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  return [`Deleted its bundle: ${folder}`]
}

/** Deletes the bundle of an entry that is gone, unless another entry uses it. Gives the line that says so. */
export async function deleteBundle(cli: Invocation, entry: Entry): Promise<string[]> {
  const { bundles, userFile } = foldersOf(cli)
  const folder = entry.type === 'stdio' && entry.addedFrom?.sha256 && entry.cwd && path.resolve(entry.cwd)
  return folder && path.dirname(folder) === bundles ? deleteUnused(folder, userFile) : []
}

/** Deletes the bundles that a failed or killed `add` of this name left behind. Call it inside `whileInstalling`. */
export async function deleteLeftovers(cli: Invocation, name: string): Promise<void> {
  const { bundles, userFile } = foldersOf(cli)
  for (const folder of await readdir(bundles).catch(() => []))
    if (folder.startsWith(prefixOf(name, userFile))) await deleteUnused(path.join(bundles, folder), userFile)
}
