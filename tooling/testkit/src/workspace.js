import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '..', '..', '..')

/** The packages of a checkout that go to the registry, as `{ name, folder, manifest }`. */
export function publishedPackages(root = ROOT) {
  return ['packages', 'apps']
    .flatMap((group) => readdirSync(join(root, group)).map((name) => join(root, group, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => ({ folder, manifest: JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) }))
    .filter(({ manifest }) => !manifest.private)
    .map((found) => ({ name: found.manifest.name, ...found }))
}

/** Those that a program imports: all but the CLI. */
export const libraries = (root) => publishedPackages(root).filter(({ manifest }) => manifest.exports)
