import { isAbsolute, relative, sep } from 'node:path'
import type { StdioEntry } from '@mcpmoor/config'
import { isInside } from '@mcpmoor/store/internal'

const escaped = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')

/**
 * A project's entry with the paths that the user gave written from its folder or the home, since others who share it
 * have those elsewhere. `given` are absolute, and the server runs in `project`.
 */
export function withSharedPaths(
  entry: StdioEntry,
  given: string[],
  { project, home }: { project: string; home?: string },
): StdioEntry {
  function shared(path: string, homeWord: string | undefined): string {
    const [base, word] = isInside(project, path) ? [project, '.'] : [home, homeWord]
    if (!base || !word || !isInside(base, path)) return path
    return [word, ...relative(base, path).split(sep)].filter(Boolean).join('/')
  }
  // A path may be part of a word, as in `--db=PATH` or `type=bind,src=PATH,dst=/data`.
  const pattern = new RegExp(`(?<=^|[=,])(?:${given.map(escaped).join('|')})(?=$|[,:])`, 'g')
  // Only mcpmoor reads `~`, and Windows has no `HOME`.
  const homeVariable = process.platform === 'win32' ? undefined : '${HOME}'
  const inWord = (word: string) =>
    given.length > 0 ? word.replace(pattern, (path) => shared(path, homeVariable)) : word
  const inList = (paths: string[]) => paths.map((path) => (isAbsolute(path) ? shared(path, '~') : path))

  const { args, env, roots, sandbox } = entry
  const { allowWrite, allowRead } = typeof sandbox === 'object' ? sandbox : {}
  return {
    ...entry,
    ...(args && { args: args.map(inWord) }),
    ...(env && { env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, inWord(value)])) }),
    ...(Array.isArray(roots) && { roots: inList(roots) }),
    ...(typeof sandbox === 'object' && {
      sandbox: {
        ...sandbox,
        ...(allowWrite && { allowWrite: inList(allowWrite) }),
        ...(allowRead && { allowRead: inList(allowRead) }),
      },
    }),
  }
}
