import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '@mcpmoor/diagnostics'
import { readText } from '@mcpmoor/store'
import { foldersUpward, isFolder, isInside } from '@mcpmoor/store/internal'

export type Env = Readonly<Record<string, string | undefined>>

/** As in Linux. */
const MAX_LINKS = 40
/** A larger script is a bundle, which has what it loads inside it. */
const MAX_SCANNED_BYTES = 2 * 1024 * 1024

/** Where `file` really is, or would be if it were created: a dangling link leads to its missing target. A loop leads nowhere. */
export function realLocation(file: string, links = { left: MAX_LINKS }): string | undefined {
  // Most paths that are asked about do not exist, and a thrown error costs far more than a look.
  const real = existsSync(file) ? attempt(() => realpathSync.native(file)) : undefined
  if (real !== undefined || path.dirname(file) === file) return real ?? file
  const parent = realLocation(path.dirname(file), links)
  if (parent === undefined) return undefined
  const here = path.join(parent, path.basename(file))
  const target = attempt(() => (lstatSync(here, { throwIfNoEntry: false }) ? readlinkSync(here) : undefined))
  if (target === undefined) return here
  return links.left-- > 0 ? realLocation(path.resolve(parent, target), links) : undefined
}

export const isBelow = (folder: string, file: string): boolean => folder !== file && isInside(folder, file)

export const isLink = (file: string): boolean =>
  attempt(() => lstatSync(file, { throwIfNoEntry: false }))?.isSymbolicLink() ?? false

/** What is in a folder, as full paths; nothing if it is no folder. */
export const pathsIn = (folder: string): string[] =>
  isFolder(folder) ? (attempt(() => readdirSync(folder)) ?? []).map((name) => path.join(folder, name)) : []

/** The text of a script or a configuration file; none if it is anything else. */
export const textOf = (file: string): string => readText(file, { maxBytes: MAX_SCANNED_BYTES }).text ?? ''

/** The folder in which all that a path with `*` stands for lies. */
export const globBase = (file: string): string => file.replace(/\/[^/]*\*.*/s, '') || '/'

/** For gitignore patterns. On Windows, `C:\a` becomes `C/a`. */
export const fromTop = (file: string): string =>
  file
    .replace(/^(\w):/, '$1')
    .split(path.sep)
    .filter(Boolean)
    .join('/')

/** The source of a regular expression for a path that has one of these names in it. A name may hold `*` and `/`. */
export const namePattern = (names: string[]): string =>
  `(^|/)(${names.map((name) => name.replaceAll('.', '\\.').replaceAll('*', '[^/]*')).join('|')})(/|$)`

/** A file that does not exist yet can be spelt in several ways where the file system ignores case and accents' forms. */
const spelling = (file: string) => file.normalize().toLowerCase()

type Test = (file: string) => boolean

/** Files and folders by where they really are, each with the reason why it is here. */
export class PathSet {
  readonly #roots: string[]
  readonly #entries = new Map<string, { reason: string; test?: Test }[]>()
  /** What was added with no test, both as it was named and where it really is. */
  readonly whole = new Set<string>()

  constructor(roots: string[]) {
    this.#roots = roots
  }

  /** Adds a file, or a folder with all below it. With `test`, only the files that pass count. */
  add(file: string, reason: string, test?: Test): void {
    const real = realLocation(file) ?? file
    const key = spelling(real)
    if (!test) this.whole.add(file).add(real)
    this.#entries.set(key, [...(this.#entries.get(key) ?? []), { reason, test }])
  }

  /** Like `add`, unless that would close a whole root. */
  addBesideRoots(file: string, reason: string): void {
    const real = realLocation(file) ?? file
    if (!this.#roots.some((root) => isInside(real, root))) this.add(file, reason)
  }

  reasonFor(real: string): string | undefined {
    return foldersUpward(spelling(real))
      .flatMap((place) => this.#entries.get(place) ?? [])
      .find(({ test }) => test?.(real) ?? true)?.reason
  }
}
