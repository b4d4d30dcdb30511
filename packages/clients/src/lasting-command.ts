import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import path from 'node:path'
import { foldersUpward, realPath } from '@mcpmoor/store/internal'

/** Where `npx`, `pnpm dlx`, `yarn dlx` and `bunx` unpack a package, until they clean up. */
const RUNNER_CACHE = /[\\/](_npx|dlx|dlx-\d+|bunx-[^\\/]+)[\\/]/
/** Links that last as long as one shell or one package script. */
const PASSING_LINK = /[\\/](fnm_multishells|node_modules[\\/]\.bin|node-gyp-bin)([\\/]|$)/

export interface Program {
  node: string
  script: string
  version: string
}

/** The folders of a `PATH` that will still be there tomorrow, and that mean the same from any folder. */
export function lastingPath(searchPath = ''): string[] {
  const folders = searchPath
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => (PASSING_LINK.test(folder) ? realPath(folder) : folder))
  return [...new Set(folders.filter((folder) => !PASSING_LINK.test(folder) && !RUNNER_CACHE.test(folder)))]
}

/** The bundle needs nothing beside it but the optional keychain module, whose builds lie in one folder. */
function copyProgram(bundle: string, target: string): void {
  mkdirSync(path.dirname(target), { recursive: true, mode: 0o700 })
  const draft = mkdtempSync(`${target}-`)
  cpSync(bundle, draft, { recursive: true })
  const keyring = foldersUpward(bundle)
    .map((folder) => path.join(folder, 'node_modules', '@napi-rs', 'keyring'))
    .find((folder) => existsSync(folder))
  if (keyring)
    cpSync(path.dirname(realPath(keyring)), path.join(draft, 'node_modules', '@napi-rs'), {
      recursive: true,
      dereference: true,
    })
  rmSync(target, { recursive: true, force: true })
  renameSync(draft, target)
}

/** Absolute paths that start this program again. One that runs from a cache needs `keep()` to copy it out. */
export function lastingCommand({ node, script, version }: Program, searchPath: string | undefined, state: string) {
  // A package manager's link outlives an upgrade, which removes the versioned folder behind it.
  const link = lastingPath(searchPath)
    .map((folder) => path.join(folder, path.basename(node)))
    .find((candidate) => realPath(candidate) === realPath(node))
  const real = realPath(script)
  const copy = RUNNER_CACHE.test(real) ? path.join(state, 'program', version) : undefined
  const inPlace = PASSING_LINK.test(script) || !path.basename(script).startsWith('mcpmoor') ? real : script
  return {
    command: link ?? node,
    script: copy ? path.join(copy, path.basename(real)) : inPlace,
    copy,
    keep: () => copy && copyProgram(path.dirname(real), copy),
  }
}
