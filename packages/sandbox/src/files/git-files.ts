// Read from git's own files; see git-config(1) and gitrepository-layout(5). Running git would obey those very files.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { foldersUpward, isFolder, realPath } from '@mcpmoor/store/internal'
import { type Env, pathsIn, type PathSet, textOf } from './paths.ts'
import type { ProgramFiles } from './program-files.ts'

const REASON = 'decides what git runs'
const HOOK_NAME =
  /^((pre|post|prepare)-[a-z-]+|(applypatch|commit)-msg|update|proc-receive|reference-transaction|push-to-checkout|sendemail-validate|fsmonitor-watchman)$/i
const COMMAND_KEY =
  /^(alias\..*|pager\..*|.*\.(\w*command|\w*cmd|editor|pager|askpass|fsmonitor|helper|clean|smudge|process|textconv|external|driver|program))$/

/** The settings of one file, as `section.key` without any subsection. */
function* settingsIn(file: string): Generator<[key: string, value: string]> {
  let section = ''
  for (const line of textOf(file)
    .replace(/\\\r?\n/g, '')
    .split('\n')) {
    const [, header, key, value = ''] =
      /^\s*(?:\[([\w-]+)(?:"(?:\\.|[^"\\])*"|[^\]"])*\])?\s*(?:([\w-]+)\s*=(.*))?/.exec(line) ?? []
    section = header ?? section
    const uncommented = /^(?:"(?:\\.|[^"\\])*"|\\.|[^#;"])*/.exec(value)?.[0].trim() ?? ''
    if (key) yield [`${section}.${key}`.toLowerCase(), uncommented.replace(/\\(.)|"/g, '$1')]
  }
}

/** Where a file such as `.git` or `commondir` points. */
function pointedTo(file: string): string | undefined {
  const target = textOf(file)
    .replace(/^gitdir:/, '')
    .trim()
  return target ? realPath(path.resolve(path.dirname(file), target)) : undefined
}

const isGitFolder = (folder: string) =>
  existsSync(path.join(folder, 'HEAD')) && ['objects', 'commondir'].some((name) => existsSync(path.join(folder, name)))

/** A submodule's name may have slashes in it. */
const submodulesIn = (folder: string): string[] =>
  pathsIn(folder).flatMap((inner) => (isGitFolder(inner) ? [inner] : submodulesIn(inner)))

/** Adds what git obeys or runs in the repositories that hold `places`, and in their worktrees and submodules. */
export function addGitFiles(found: PathSet, programs: ProgramFiles, places: string[], env: Env, home: string): void {
  const seen = new Set<string>()
  const isNew = (...key: string[]) => seen.size < seen.add(key.join('\0')).size
  const resolve = (folder: string, given: string) =>
    path.resolve(
      folder,
      given.replace(/^~(?=\/|$)/, () => home),
    )
  const usersFiles = [
    path.join(home, '.gitconfig'),
    path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'git/config'),
    ...[env.GIT_CONFIG_GLOBAL, env.GIT_CONFIG_SYSTEM, '/etc/gitconfig'].flatMap((file) => file || []),
  ]

  function addHooks(folder: string, top: string): void {
    found.addBesideRoots(folder, REASON)
    found.add(folder, REASON, (file) => HOOK_NAME.test(path.relative(realPath(folder), file)))
    // Husky's hooks only call those of the same name one folder up.
    const hooks = [...pathsIn(folder), ...(path.basename(folder) === '_' ? pathsIn(path.dirname(folder)) : [])]
    for (const hook of hooks) if (HOOK_NAME.test(path.basename(hook))) programs.addScript(hook, top, 'shell')
  }

  function addConfig(file: string, top: string): void {
    if (!isNew(realPath(file), top)) return
    found.add(file, REASON)
    for (const [key, value] of settingsIn(file)) {
      if (value === '') continue
      if (/^include(if)?\.path$/.test(key)) addConfig(resolve(path.dirname(file), value), top)
      else if (key === 'core.hookspath') addHooks(resolve(top, value), top)
      else if (key === 'init.templatedir') found.addBesideRoots(resolve(top, value), REASON)
      else if (COMMAND_KEY.test(key)) programs.addProgram({ command: value.replace(/^!/, ''), cwd: top })
    }
  }

  function addRepository(own: string, top: string): void {
    if (!isNew(own, top)) return
    const common = pointedTo(path.join(own, 'commondir')) ?? own
    for (const folder of [own, common]) found.addBesideRoots(folder, REASON)
    for (const file of [...usersFiles, path.join(common, 'config'), path.join(own, 'config.worktree')])
      addConfig(file, top)
    addHooks(path.join(common, 'hooks'), top)
    for (const worktree of pathsIn(path.join(common, 'worktrees'))) {
      const link = pointedTo(path.join(worktree, 'gitdir'))
      if (link) addRepository(worktree, path.dirname(link))
    }
    for (const submodule of submodulesIn(path.join(own, 'modules'))) {
      const checkout = new Map(settingsIn(path.join(submodule, 'config'))).get('core.worktree')
      addRepository(submodule, path.resolve(submodule, checkout ?? '.'))
    }
  }

  for (const file of usersFiles) addConfig(file, home)
  for (const folder of new Set(places.flatMap(foldersUpward))) {
    const link = path.join(folder, '.git')
    const own = isFolder(link) ? realPath(link) : pointedTo(link)
    if (own) addRepository(own, folder)
    else if (isGitFolder(folder)) {
      found.add(folder, REASON)
      addRepository(folder, folder)
    }
  }
}
