import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '@mcpmoor/diagnostics'
import { readText } from './read-text.ts'

/** The real path of a file, or the path as given when it has none. */
export const realPath = (file: string): string => attempt(() => realpathSync.native(file)) ?? file

/** A folder and every folder above it, the nearest first. */
export function foldersUpward(folder: string): string[] {
  const parent = path.dirname(folder)
  return parent === folder ? [folder] : [folder, ...foldersUpward(parent)]
}

/** Whether `file` is `folder` or lies below it. */
export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file)
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative)
}

function pointer(file: string, prefix = ''): string | undefined {
  const line = readText(file, { maxBytes: 65_536 }).text?.trim()
  if (!line?.startsWith(prefix)) return undefined
  return realPath(path.resolve(path.dirname(file), line.slice(prefix.length).trim()))
}

/** The main checkout of a linked worktree; see gitrepository-layout(5). */
function mainCheckout(top: string): string | undefined {
  const link = path.join(top, '.git')
  const own = pointer(link, 'gitdir:')
  const common = own && pointer(path.join(own, 'commondir'))
  if (!own || !common) return undefined
  // Any download can hold a `.git` file. It shares a repository's trust only if that repository points back at it.
  if (path.dirname(own) !== path.join(common, 'worktrees') || pointer(path.join(own, 'gitdir')) !== link)
    return undefined
  return path.basename(common) === '.git' ? path.dirname(common) : common
}

/** The top of the checkout that holds the real path `folder`, and its main checkout. It never runs `git`. */
export function findCheckout(folder: string): { top: string; root: string } {
  const top = foldersUpward(folder).find((candidate) => existsSync(path.join(candidate, '.git')))
  return top === undefined ? { top: folder, root: folder } : { top, root: mainCheckout(top) ?? top }
}

/** One spelling of a folder. On Windows, `c:/x`, `C:/x` and `C:\x` are the same. */
export function canonicalFolder(folder: string, platform: NodeJS.Platform = process.platform): string {
  const spelled = platform === 'win32' ? folder.replaceAll('\\', '/').toLowerCase() : folder
  return (platform === 'darwin' ? spelled.normalize() : spelled).replace(/(?<=.)\/$/, '')
}

/** The keys under `projects` that mean `root`, the one to write to first. It is a new key if there is none. */
export function projectKeys(keys: string[], root: string, platform = process.platform): [string, ...string[]] {
  const usual = platform === 'win32' ? root.replaceAll('\\', '/') : root
  const wanted = canonicalFolder(root, platform)
  const known = keys.filter((key) => canonicalFolder(key, platform) === wanted)
  const first = known.includes(usual) ? usual : (known[0] ?? usual)
  return [first, ...known.filter((key) => key !== first)]
}

const statOf = (file: string) => attempt(() => statSync(file, { throwIfNoEntry: false }))

export const isFolder = (file: string): boolean => statOf(file)?.isDirectory() ?? false

export function isProgram(file: string): boolean {
  if (!statOf(file)?.isFile()) return false
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** The names in a folder, in order; none if it cannot be listed. */
export const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder).sort()) ?? []
