// What an install put into its folder. It tells a damaged install from a whole one, and installed files from saved ones.
import { readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'

const FORMAT = 1

/** `names` finds a file that is gone, at the cost of a look at each folder. `contents` reads every file. */
export type InstallCheck = 'names' | 'contents'

/** By folder, the names of its files and links, and their digests. Each list is joined by `/`, to be read quickly. */
type Inventory = [folder: string, names: string, digests: string][]

/** It lies beside the folder, where a confined install script cannot write. */
export const inventoryFile = (folder: string): string => `${folder}.files`

const split = (list: string) => (list ? list.split('/') : [])

/** By folder below `root`, the names of its files and links. No link is followed. */
export function filesIn(root: string, folder: string, found = new Map<string, string[]>()): Map<string, string[]> {
  const items = readdirSync(path.join(root, folder), { withFileTypes: true })
  const names = items.filter((item) => item.isFile() || item.isSymbolicLink()).map(({ name }) => name)
  if (names.length > 0) found.set(folder, names)
  for (const item of items) if (item.isDirectory()) filesIn(root, path.join(folder, item.name), found)
  return found
}

/** The digests of a folder's files and links, by name. A folder that is gone has none. */
function digestsIn(folder: string, names: string[]): string[] {
  const { createHash } = process.getBuiltinModule('node:crypto')
  const items = new Map(itemsIn(folder).map((item) => [item.name, item]))
  return names.map((name) => {
    const [item, file] = [items.get(name), path.join(folder, name)]
    const content = item?.isSymbolicLink() ? readlinkSync(file) : item?.isFile() ? readFileSync(file) : undefined
    return content === undefined ? '' : createHash('sha256').update(content).digest('base64url').slice(0, 16)
  })
}

const itemsIn = (folder: string) => attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []

export function writeInventory(root: string): void {
  const folders: Inventory = [...filesIn(root, 'node_modules')].map(([folder, names]) => [
    folder,
    names.join('/'),
    digestsIn(path.join(root, folder), names).join('/'),
  ])
  writeFileSync(inventoryFile(root), JSON.stringify({ version: FORMAT, folders }))
}

function readInventory(root: string): Inventory | undefined {
  const said = attempt((): unknown => JSON.parse(readFileSync(inventoryFile(root), 'utf8')))
  return isObject(said) && said.version === FORMAT ? (said.folders as Inventory) : undefined
}

/** A file of an install that is gone or has changed, if there is one. */
export function damagedFile(root: string, check: InstallCheck): string | undefined {
  const inventory = readInventory(root)
  if (!inventory) return inventoryFile(root)
  const takenAt = statSync(inventoryFile(root)).mtimeMs
  for (const [folder, list, digests] of inventory) {
    const place = `${root}${path.sep}${folder}`
    // To delete a file changes its folder.
    if (check === 'names' && Number(statSync(place, { throwIfNoEntry: false })?.ctimeMs) < takenAt) continue
    const names = split(list)
    const [was, is] =
      check === 'names'
        ? [names, new Set(itemsIn(place).map(({ name }) => name))]
        : [split(digests), digestsIn(place, names)]
    const at = was.findIndex((item, index) => (is instanceof Set ? !is.has(item) : is[index] !== item))
    if (at >= 0) return path.join(place, names[at] ?? '')
  }
  return undefined
}

/** The files that were put into an install after it was made, as paths from `root`. Nothing, if it never was whole. */
export function addedFiles(root: string): string[] {
  const inventory = readInventory(root)
  if (!inventory || itemsIn(path.join(root, 'node_modules')).length === 0) return []
  const installed = new Map(inventory.map(([folder, names]) => [folder, new Set(split(names))]))
  return [...filesIn(root, 'node_modules')].flatMap(([folder, names]) =>
    names.filter((name) => !installed.get(folder)?.has(name)).map((name) => path.join(folder, name)),
  )
}
