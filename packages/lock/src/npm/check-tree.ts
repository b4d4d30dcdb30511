// A lock may only choose among what the entry and the packages' own manifests allow.
import path from 'node:path'
import satisfies from 'semver/functions/satisfies.js'
import validRange from 'semver/ranges/valid.js'
import { nameIn, specIn } from '../pin-summary.ts'
import { folderName, parentOf, type Tree, type TreeNode } from '../record.ts'
import { mismatch, type Target } from '../target.ts'
import { dependenciesOf, readManifest } from './manifest.ts'

const label = (place: string, { name = folderName(place), version }: TreeNode) => `${name}@${version}`

/** Whether the package at `place` is one that `spec` asks for. `url` is where it came from, if not from the registry. */
function isAllowed(place: string, node: TreeNode, spec: string, url?: string): boolean {
  if (node.urlIn !== undefined) return spec === url
  const alias = spec.startsWith('npm:') ? spec.slice('npm:'.length) : undefined
  if ((node.name ?? folderName(place)) !== (alias ? nameIn(alias) : folderName(place))) return false
  const range = (alias ? specIn(alias) : spec).trim()
  if (range === '' || range === '*') return true
  // A tag stood for some version once, and the registry does not say which.
  return validRange(range, true) === null ? /^[\w.-]+$/.test(range) : satisfies(node.version, range, true)
}

/** Throws unless the top of the tree is what the entry asks for. It is checked before anything is fetched. */
export function checkTop({ server }: Target, requested: string[], tree: Tree): void {
  for (const spec of requested) {
    const place = `node_modules/${nameIn(spec)}`
    const node = tree[place]
    if (!node || !isAllowed(place, node, specIn(spec)))
      throw mismatch(server, `its lock has ${node ? label(place, node) : 'nothing'} where its entry asks for ${spec}`)
  }
}

/**
 * Follows the manifests of an installed tree from its top, and throws at a package that is not what another asks for.
 * It gives the places that are needed.
 */
export function neededPlaces(
  { server }: Target,
  folder: string,
  { requested, tree, urls }: { requested: string[]; tree: Tree; urls: Map<string, string> },
): Set<string> {
  const manifestAt = (place: string) => readManifest(path.join(folder, place))
  const find = (from: string, name: string): string | undefined => {
    const place = path.posix.join(from, 'node_modules', name)
    return manifestAt(place) ? place : from ? find(parentOf(from), name) : undefined
  }
  const needed = new Set(requested.map((spec) => `node_modules/${nameIn(spec)}`))
  for (const from of needed) {
    const manifest = manifestAt(from)
    if (!manifest) throw mismatch(server, `${folderName(from)} is not for this platform`)
    for (const [name, { spec, kind }] of dependenciesOf(manifest)) {
      const place = find(from, name)
      // One that the lock does not list came inside another's tarball.
      const node = place === undefined ? undefined : tree[place]
      if (place && (!node || isAllowed(place, node, spec, urls.get(place)))) needed.add(place)
      else if (kind === 'needed' && tree[from]) {
        const found = place && node ? label(place, node) : 'nothing'
        throw mismatch(server, `its lock has ${found} where ${folderName(from)} asks for ${name}@${spec}`)
      }
    }
  }
  return needed
}
