import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { foldersUpward } from '@mcpmoor/store/internal'
import { nameIn, specIn } from '../pin-summary.ts'
import { folderName, type Tree, treeFault, type TreeNode } from '../record.ts'
import type { NpmRequest } from '../runners/npx.ts'
import type { Target } from '../target.ts'
import { dependenciesOf, type Manifest } from './manifest.ts'
import { newFolder, NO_PROGRAM, NO_SCRIPTS, projectOf, runNpm } from './run-npm.ts'

const FROM_GIT = 'it has a dependency from git, which has no integrity'

/** npx runs a program that is installed already, and the registry's package of that name may be a stranger's. */
async function installedCopy(target: Target, request: NpmRequest, folder: string): Promise<string | undefined> {
  const [name = ''] = request.requested
  if (request.program !== undefined || nameIn(name) !== name) return undefined
  const project = projectOf(target)
  const isIn = (above: string) => existsSync(path.join(above, 'node_modules', '.bin', name))
  if (project && (foldersUpward(project).some(isIn) || existsSync(path.join(project, 'node_modules', name))))
    return "it runs the copy in the project's node_modules, which the project's own lock file pins"
  if (name.startsWith('@')) return undefined
  const global = path.join((await runNpm(target, folder, ['config', 'get', 'prefix'])).trim(), 'bin', name)
  const isOthers = existsSync(global) && !realpathSync(global).includes(`/node_modules/${name}/`)
  return isOthers ? 'it runs a program that is installed globally; name its package instead' : undefined
}

function nodeOf(place: string, packages: Record<string, Manifest>): TreeNode {
  const { name, version, integrity, resolved, optional, os, cpu, libc } = packages[place] ?? {}
  const declares = (other: string) => dependenciesOf(packages[other] ?? {}).get(folderName(place))?.spec === resolved
  const list = (value: unknown) => (value === undefined ? undefined : [value].flat().map(String))
  const hashes = typeof integrity === 'string' ? integrity.split(/\s+/) : []
  return {
    name: name === folderName(place) ? undefined : (name as string | undefined),
    version: String(version),
    integrity: hashes.find((hash) => hash.startsWith('sha512-')) ?? hashes[0] ?? '',
    urlIn: resolved ? Object.keys(packages).find(declares) : undefined,
    optional: optional === true || undefined,
    os: list(os),
    cpu: list(cpu),
    libc: list(libc),
  }
}

/** Asks npm which packages it would install today, for every platform. A text says why there is nothing to pin. */
export async function resolveTree(target: Target, request: NpmRequest): Promise<Tree | string> {
  const folder = newFolder(target)
  try {
    const dependencies = Object.fromEntries(request.requested.map((spec) => [nameIn(spec), specIn(spec)]))
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }))
    const copy = await installedCopy(target, request, folder)
    if (copy) return copy
    const fresh = ['--prefer-online', '--prefer-offline=false', '--omit-lockfile-registry-resolved=false']
    try {
      await runNpm(target, folder, ['install', '--package-lock-only', '--save', ...NO_SCRIPTS, ...fresh])
    } catch (error) {
      if (messageOf(error).includes(NO_PROGRAM)) return FROM_GIT
      throw error
    }
    const { packages } = JSON.parse(readFileSync(path.join(folder, 'package-lock.json'), 'utf8')) as {
      packages: Record<string, Manifest>
    }
    // A bundled package is part of another's tarball. The other two come from a package's own shrinkwrap.
    const places = Object.entries(packages).filter(([place, it]) => place && !it.inBundle && !it.extraneous && !it.dev)
    if (places.some(([, { resolved }]) => String(resolved).startsWith('git'))) return FROM_GIT
    const tree = Object.fromEntries(places.map(([place]) => [place, nodeOf(place, packages)]))
    const fault = treeFault(tree)
    if (!fault) return tree
    throw new McpmoorError('blocked', `its packages cannot be locked: ${fault}`, { server: target.server.name })
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
