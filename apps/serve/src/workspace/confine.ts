import { readlink, realpath } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { isInside } from '@mcpmoor/store'
import { type CallContext, reject } from './workspace-tool.ts'

/** As in Linux. */
const MAX_LINKS = 40
const MAX_PATH_LENGTH = 4096

/** Where `file` really is, or would be if it were created: a dangling link leads to its missing target. */
async function realLocation(file: string, links = { left: MAX_LINKS }): Promise<string> {
  const real = await realpath(file).catch(() => undefined)
  if (real !== undefined || path.dirname(file) === file) return real ?? file
  const parent = await realLocation(path.dirname(file), links)
  const here = path.join(parent, path.basename(file))
  const target = await readlink(here).catch(() => undefined)
  if (target === undefined) return here
  if (links.left-- === 0) reject('The path leads through too many symbolic links')
  return realLocation(path.resolve(parent, target), links)
}

/** The real path of `given`, which holds no link. Throws unless it is inside one of the roots. */
export async function confine(given: string, roots: string[]): Promise<string> {
  const [first] = roots
  if (first === undefined) throw new McpmoorError('denied', 'The workspace has no folder')
  if (given.includes('\0') || given.length > MAX_PATH_LENGTH) reject('That is not a possible path')
  // Taken as it is, this would make a folder called `~`.
  if (/^~([\\/]|$)/.test(given)) reject('A path cannot start with ~', 'Give the full path.')
  const real = await realLocation(path.resolve(first, given))
  const realRoots = await Promise.all(roots.map((root) => realpath(root).catch(() => [])))
  if (realRoots.flat().some((root) => isInside(root, real))) return real
  throw new McpmoorError('denied', `${given} is outside the workspace`, {
    hint: `The workspace is ${roots.join(', ')}. The user can add a folder with --add-dir.`,
  })
}

/** Like `confine`, for a file to change. Configuration applies at once, so a change to it could lift any rule. */
export async function confineChange(given: string, { roots, guarded }: CallContext): Promise<string> {
  const file = await confine(given, roots)
  if (!guarded) return file
  // A file that does not exist yet can be spelt in any case where the file system ignores it.
  const wanted = file.toLowerCase()
  const locate = (paths: string[]) =>
    Promise.all(paths.map(async (one) => (await realLocation(one).catch(() => one)).toLowerCase()))
  const [files, folders] = await Promise.all([locate(guarded.files), locate(guarded.folders)])
  if (!files.includes(wanted) && !folders.some((folder) => isInside(folder, wanted))) return file
  throw new McpmoorError('denied', `${given} configures this gateway, so these tools do not change it`, {
    hint: 'Ask the user to make the change.',
  })
}
