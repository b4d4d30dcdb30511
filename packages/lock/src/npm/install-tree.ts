import { existsSync, linkSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { attempt, systemCode } from '@mcpmoor/diagnostics'
import { isInside, realPath } from '@mcpmoor/store/internal'
import { nameIn } from '../pin-summary.ts'
import { folderName, parentOf, type Tree, type TreeNode } from '../record.ts'
import { mismatch, type Target } from '../target.ts'
import { checkTop, neededPlaces } from './check-tree.ts'
import { installedFolder, MARKER_FORMAT, markerOf, readMarker } from './installed.ts'
import { inventoryFile, writeInventory } from './inventory.ts'
import { dependenciesOf, readManifest, tableOf } from './manifest.ts'
import { newFolder, NO_SCRIPTS, npmFailure, npmJob, runNpm } from './run-npm.ts'
import { bringSavedData } from './saved-data.ts'
import { uninstall } from './uninstall.ts'

export interface PinnedTree {
  pin: string
  requested: string[]
  tree: Tree
  /** Whether npm chose the tree just now. Otherwise it may be a stranger's. */
  resolved?: boolean
  /** The folder of an install that is to be replaced. */
  damaged?: string
}

const remove = (...parts: string[]) => rmSync(path.join(...parts), { recursive: true, force: true })
const writeJson = (file: string, value: object) => writeFileSync(file, JSON.stringify(value))

function libcFamily(): string | undefined {
  if (process.platform !== 'linux') return undefined
  return tableOf(tableOf(process.report.getReport()).header).glibcVersionRuntime ? 'glibc' : 'musl'
}

/**
 * The part of a tree that is for this machine. npm would leave out the rest by itself, but it also passes over an
 * optional package that fails its integrity check.
 */
function forThisPlatform(tree: Tree): Tree {
  const libc = Object.values(tree).some((node) => node.libc) ? libcFamily() : undefined
  const allows = (list: string[] = [], own = '') =>
    !list.includes(`!${own}`) && (list.every((it) => it.startsWith('!')) || list.includes(own) || list.includes('any'))
  const fits = (place: string): boolean => {
    const node = tree[place]
    if (!node) return true
    const own = allows(node.os, process.platform) && allows(node.cpu, process.arch) && allows(node.libc, libc)
    return own && fits(parentOf(place))
  }
  return Object.fromEntries(Object.entries(tree).filter(([place]) => fits(place)))
}

/** The URL of each tarball from outside the registry, as the registry's manifest of its dependent has it. */
async function tarballUrls(target: Target, folder: string, tree: Tree): Promise<Map<string, string>> {
  const urls = new Map<string, string>()
  for (const [place, { urlIn }] of Object.entries(tree)) {
    if (urlIn === undefined) continue
    const { name = folderName(urlIn), version } = tree[urlIn] ?? {}
    const said = version && (await runNpm(target, folder, ['view', `${name}@${version}`, '--json']))
    const url = dependenciesOf(tableOf([JSON.parse(said || '{}')].flat()[0])).get(folderName(place))?.spec
    if (!url || !/^https?:\/\//.test(url))
      throw mismatch(target.server, `its lock takes ${folderName(place)} from a URL that ${name} does not name`)
    urls.set(place, url)
  }
  return urls
}

/** Has npm fetch, check and unpack each package in its place. Each is made a dependency of the folder that holds it. */
async function unpack(target: Target, folder: string, tree: Tree, urls: Map<string, string>, ownCache: boolean) {
  const packages: Record<string, Partial<TreeNode> & { resolved?: string; dependencies: Record<string, string> }> = {
    '': { dependencies: {} },
  }
  for (const [place, { name, version, integrity }] of Object.entries(tree))
    packages[place] = { name, version, integrity, resolved: urls.get(place), dependencies: {} }
  for (const [place, { name, version }] of Object.entries(tree)) {
    const { dependencies = {} } = packages[parentOf(place)] ?? {}
    dependencies[folderName(place)] = urls.get(place) ?? (name ? `npm:${name}@${version}` : version)
  }
  writeJson(path.join(folder, 'package.json'), { private: true, ...packages[''] })
  writeJson(path.join(folder, 'package-lock.json'), { lockfileVersion: 3, packages })
  // npm takes from its cache whatever has the right integrity, under any name. The registry ties the two together.
  const cache = ownCache ? [`--cache=${path.join(folder, 'cache')}`] : []
  await runNpm(target, folder, ['ci', ...NO_SCRIPTS, ...cache])
  for (const made of ['cache', 'package-lock.json', 'node_modules/.package-lock.json']) remove(folder, made)
}

function hasInstallScript(folder: string): boolean {
  const { scripts, gypfile } = readManifest(folder) ?? {}
  const builds = gypfile !== false && existsSync(path.join(folder, 'binding.gyp'))
  return builds || ['preinstall', 'install', 'postinstall'].some((name) => tableOf(scripts)[name])
}

/** As in npm, an optional package whose script fails is left out. */
async function runScripts(target: Target, folder: string, tree: Tree, places: string[]): Promise<void> {
  const { confined } = target
  if ((await runNpm(target, folder, ['config', 'get', 'ignore-scripts'])).trim() === 'true') return
  const rebuild = async (some: string[]) => {
    const args = ['rebuild', ...some.map((place) => `./${place}`)]
    if (!confined) return void (await runNpm(target, folder, args))
    const { code, output } = await confined(npmJob(target, folder, args))
    if (code !== 0) throw npmFailure(target, output)
  }
  const optional = places.filter((place) => tree[place]?.optional)
  const needed = places.filter((place) => !optional.includes(place))
  for (const place of optional) {
    await rebuild([place]).catch(() => {
      // A confined script may have put a link in the way, to have something else deleted.
      if (isInside(realPath(folder), realPath(path.dirname(path.join(folder, place))))) remove(folder, place)
    })
    target.signal?.throwIfAborted()
  }
  if (needed.length > 0) await rebuild(needed)
}

/** Says that `folder` is whole, unless another process was first. It gives the folder that counts. */
function publish(marker: string, folder: string, { pin, damaged }: PinnedTree): string {
  const draft = `${folder}.marker`
  writeJson(draft, { version: MARKER_FORMAT, pin, folder: path.basename(folder) })
  try {
    if (existsSync(marker) && [undefined, damaged].includes(readMarker(marker)?.folder)) rmSync(marker, { force: true })
    linkSync(draft, marker)
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error
  } finally {
    rmSync(draft)
  }
  return readMarker(marker)?.folder ?? folder
}

async function install(target: Target, pinned: PinnedTree): Promise<string> {
  const { pin, requested, tree: whole, resolved } = pinned
  checkTop(target, requested, whole)
  const tree = forThisPlatform(whole)
  const folder = newFolder(target)
  let published: string | undefined
  try {
    const dependencies = Object.fromEntries(requested.map((spec) => [nameIn(spec), '*']))
    writeJson(path.join(folder, 'package.json'), { private: true })
    const urls = await tarballUrls(target, folder, whole)
    await unpack(target, folder, tree, urls, !resolved)
    const needed = neededPlaces(target, folder, { requested, tree, urls })
    for (const place of Object.keys(tree)) if (!needed.has(place)) remove(folder, place)
    writeJson(path.join(folder, 'package.json'), { private: true, dependencies })
    // This links the programs that the packages themselves declare.
    await runNpm(target, folder, ['rebuild', ...NO_SCRIPTS])
    const scripted = [...needed].filter((place) => hasInstallScript(path.join(folder, place)))
    if (scripted.length > 0) await runScripts(target, folder, tree, scripted)
    writeInventory(folder)
    bringSavedData(target, folder, requested)
    published = publish(markerOf(target, pin, scripted.length > 0), folder, pinned)
    // What cannot be deleted now goes with the next install.
    attempt(() => uninstall(target.plan))
    return published
  } finally {
    if (published !== folder) for (const made of [folder, inventoryFile(folder)]) remove(made)
  }
}

/** The installs of this process, by pin. The users of a gateway each start the server, and one install serves all. */
const running = new Map<string, Promise<unknown>>()

/** Installs exactly a locked tree, unless that was done before, and gives its folder. */
export function installTree(target: Target, pinned: PinnedTree): Promise<string> {
  const { pin, damaged } = pinned
  const done = Promise.resolve(running.get(pin)).then(() => {
    const found = installedFolder(target, pin)
    return found && found !== damaged ? found : install(target, pinned)
  })
  running.set(
    pin,
    done.catch(() => {}),
  )
  return done
}
