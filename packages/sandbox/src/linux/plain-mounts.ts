// The machine's files for a sandbox that has no FUSE: all read-only, with a mount over each that is hidden.
import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '@mcpmoor/diagnostics'
import { foldersUpward, isInside, realPath } from '@mcpmoor/store/internal'
import { fileAccess, type FileRules } from '../files/file-access.js'
import { globBase, pathsIn, realLocation, textOf } from '../files/paths.ts'

/** Programs outside keep their sockets here. */
const OF_OTHERS = ['/tmp', '/var/tmp', '/run']
const OF_NIXOS = ['/run/current-system', '/run/opengl-driver']
/** Keys are looked for by their names in this many files, nearest first. */
const MAX_SEARCHED = 20_000
const NO_KEYS = /\/(node_modules|\.git\/objects|\.venv)$/

const statsOf = (file: string) => attempt(() => lstatSync(file, { throwIfNoEntry: false }))

/** The files below some folders that pass a test. A folder that passes is not entered. */
function search(tops: string[], test: (file: string, entry: Dirent) => boolean, limit = Infinity): string[] {
  const [folders, found] = [new Set(tops), [] as string[]]
  let count = 0
  for (const folder of folders) {
    if (count > limit) break
    if (/^\/(proc|sys|dev)$/.test(folder)) continue
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const file = path.join(folder, entry.name)
      count++
      if (test(file, entry)) found.push(file)
      else if (entry.isDirectory() && (limit === Infinity || !NO_KEYS.test(file))) folders.add(file)
    }
  }
  return found
}

function boundSockets(): string[] {
  const table = attempt(() => readFileSync('/proc/net/unix', 'utf8')) ?? ''
  return [...table.matchAll(/ \d+ (\/.*)$/gm)].map(([, file = '']) => realPath(file))
}

/** Bubblewrap's options for the files. `substitutes` are read in place of others. A mount is lost, or goes stale, if one of
 * the files in `mounted` is replaced. */
export function plainMounts(
  rules: FileRules,
  needed: string[],
  temporary: string,
  substitutes: Record<string, string>,
): { options: string[]; mounted: string[] } {
  const { read } = fileAccess(rules, textOf)
  const { secret, mayHoldToken, denyRead } = rules.patterns
  const suspect = new RegExp(`${secret}|${mayHoldToken}`, 'i')
  const isKey = (file: string, entry: Dirent) =>
    entry.isSocket() || entry.isFIFO() || (suspect.test(file) && read(file) !== undefined)
  const glob = new RegExp(denyRead, 'i')
  const globbed = rules.denyRead.filter((file) => file.includes('*')).map(globBase)

  // These start empty, so that what is made there later stays out of view.
  const emptied = [...OF_OTHERS, rules.home].map((folder) => realPath(folder)).filter((folder) => folder !== '/')
  const wanted = [...needed, ...rules.write, ...rules.shown, ...rules.opened, ...rules.excepted, ...OF_NIXOS]
  const places = new Set([
    ...emptied,
    // A file there is often replaced, which would end the sandbox.
    ...pathsIn(rules.home).filter((file) => wanted.includes(rules.home) || !statsOf(file)?.isFile()),
    ...wanted.flatMap(foldersUpward),
    ...[...rules.stores, ...rules.denyRead].map((file) => realPath(file)),
    ...boundSockets(),
    ...[rules.write, pathsIn(rules.home).filter((file) => !read(file))].flatMap((tops) =>
      search(tops, isKey, MAX_SEARCHED),
    ),
    ...search(globbed, (file) => glob.test(file)),
  ])

  const options = ['--ro-bind', '/', '/', '--proc', '/proc', '--dev', '/dev', '--tmpfs', temporary]
  const inView = new Map([['/', true]])
  const covers: string[] = []
  // A folder sorts before what is in it.
  for (const place of [...places].sort()) {
    const stats = statsOf(place)
    const isMounted = ['/proc', '/dev', temporary, ...rules.own].some((folder) => isInside(folder, place))
    if (!stats || place === '/' || isMounted || realPath(path.dirname(place)) !== path.dirname(place)) continue
    const above = foldersUpward(place).find((folder) => inView.has(folder)) ?? '/'
    const isShown = !emptied.includes(place) && !read(place) && !stats.isSocket() && !stats.isFIFO()
    if (stats.isSymbolicLink()) {
      if (!inView.get(above)) options.push('--symlink', readlinkSync(place), place)
    } else if (isShown !== inView.get(above) || place === rules.home) {
      inView.set(place, isShown)
      if (isShown) options.push('--ro-bind-try', place, place)
      // A device cannot be opened on such a mount.
      else if (!stats.isDirectory()) options.push('--ro-bind', '/dev/null', place)
      else {
        options.push('--perms', emptied.includes(place) ? '0755' : '0311', '--tmpfs', place)
        covers.push(place)
      }
    }
  }
  options.push(
    ...rules.own.flatMap((folder) => ['--bind', folder, folder]),
    ...Object.entries(substitutes)
      .filter(([name]) => statsOf(name))
      .flatMap(([name, file]) => ['--ro-bind', Buffer.from(file, 'latin1').toString(), realLocation(name) ?? name]),
    ...covers.flatMap((place) => ['--remount-ro', place]),
  )
  return { options, mounted: [...inView.keys()] }
}
