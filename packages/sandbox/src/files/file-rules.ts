import { existsSync } from 'node:fs'
import path from 'node:path'
import type { SandboxSettings } from '@mcpmoor/config'
import { locate } from '@mcpmoor/store'
import { foldersUpward, installFolders, isInside } from '@mcpmoor/store/internal'
import { knownStores, PROGRAMS_OWN, SECRET_NAMES, SOMETIMES, TOKEN } from './credential-stores.ts'
import { fileAccess, type FileRules } from './file-access.js'
import { type Env, isBelow, isLink, namePattern, pathsIn, realLocation, textOf } from './paths.ts'
import type { Program } from './program-files.ts'
import { GIT_HEAD, PROTECTED_NAMES, protectedPlaces } from './protected-files.ts'

const words = (text: string) => text.trim().split(/\s+/)

/** Runtimes and browsers that programs look for under HOME. */
export const FOUND_BY_HOME = words(`
  .volta .asdf .tool-versions .pyenv .rbenv .rustup .local/lib .local/share/mise .config/mise
  .cache/ms-playwright .cache/puppeteer Library/Caches/ms-playwright Library/Python`)
/** Runtimes in the home folder that are found by their path. */
const FOUND_BY_PATH = words(`
  .nvm .fnm .bun/install/global .sdkman .dotnet .conda/envs .npm-global .local/pipx .local/share/pipx .local/share/fnm
  .local/share/pnpm .local/share/uv/python .local/share/uv/tools .local/share/virtualenvs .local/share/fonts Library/pnpm`)

/** All programs keep their files in these, so it takes a rule to open one. */
const SHARED_FOLDER = /^(\.config|\.cache|\.local(\/(share|state))?|Library(\/(Application Support|Caches))?)$/
const MANIFESTS = ['package.json', 'manifest.json', 'pyproject.toml', 'pyvenv.cfg']
/** Repositories directly in a root are searched for the hooks that they name. Any other is protected by name alone. */
const MAX_NESTED_REPOSITORIES = 50

export interface FileNeeds {
  settings: SandboxSettings
  roots: string[]
  /** The project's folders, which this program or another confined one may have changed. */
  project: string[]
  /** Folders that belong to the program alone. */
  own: string[]
  /** The paths in its command line and in the variables that were set for it. */
  named: string[]
  /** The user's environment. */
  env: Env
  folders: { state: string; cache: string }
  secrets: string[]
  configuration: string[]
  programs: Program[]
}

const real = (file: string) => realLocation(file) ?? file
const bothSpellings = (files: string[]) => [...new Set([...files, ...files.map(real)])]

/** Gives a test for paths that lead through no link in these folders. A program could make one, to be given more at its next start. */
function withoutLinksIn(folders: string[]): (file: string) => boolean {
  const isChangeable = (place: string) => folders.some((folder) => isInside(folder, real(path.dirname(place))))
  return (file) => !foldersUpward(file).some((place) => isChangeable(place) && isLink(place))
}

/** The paths that hold `*`, as the source of one regular expression. `**` stands for any number of folders. */
function globPattern(files: string[]): string {
  const parts: Record<string, string> = { '/**': '(/.*)?', '*': '[^/]*' }
  const sources = files
    .filter((file) => file.includes('*'))
    .map((file) => file.replace(/\/\*\*|[\\^$.*+?()[\]{}|]/g, (part) => parts[part] ?? `\\${part}`))
  return sources.length > 0 ? `^(${sources.join('|')})(/|$)` : ''
}

/** The folder with all that a program needs: the one above its `node_modules`, or else the nearest with a manifest. */
function packageFolder(file: string): string | undefined {
  const [above, inner] = file.split('/node_modules/')
  if (inner !== undefined) return above
  return foldersUpward(file).find((folder) => MANIFESTS.some((name) => existsSync(path.join(folder, name))))
}

/** Each folder of a name such as `.kiro/settings/mcp.json`. */
function holderPattern(names: string[]): string {
  const folders = names.flatMap((name) => foldersUpward(name).slice(1, -1))
  return `${namePattern([...new Set(folders)])}$`
}

/** The rules for one program, and the locked installs or bundles that hold its code. */
export function fileRules(needs: FileNeeds): { rules: FileRules; code: string[] } {
  const { settings, env, secrets, programs } = needs
  const { home: givenHome, userFile, userSettings } = locate({ env })
  const home = real(givenHome)
  const { state, cache } = needs.folders
  const project = needs.project.map(real).filter((folder) => !isInside(folder, home))
  const isDirect = withoutLinksIn([...project, ...[...needs.roots, ...(settings.allowWrite ?? [])].map(real)])
  const granted = (files: string[] = []) =>
    files
      .map((file) => file.replace(/\/\*\*$/, ''))
      .filter(isDirect)
      .map(real)
  const [allowWrite, allowRead] = [granted(settings.allowWrite), granted(settings.allowRead)]
  const [denyWrite, denyRead] = [bothSpellings(settings.denyWrite ?? []), bothSpellings(settings.denyRead ?? [])]
  const gitData = allowWrite.filter((file) => path.basename(file) === '.git')
  const write = [...granted(needs.roots), ...allowWrite]
  const folders = write.filter((folder) => !gitData.includes(folder))

  const nested = folders.flatMap(pathsIn).filter((folder) => existsSync(path.join(folder, '.git')))
  // mcpmoor may be installed in the project, and a part of it runs outside the sandbox.
  const ownCode = [
    process.execPath,
    /^.*?\/node_modules(?=\/)/.exec(import.meta.dirname)?.[0] ?? path.dirname(import.meta.dirname),
  ]
  const configuration = [...needs.configuration, userFile, userSettings, ...ownCode]
  const { found } = protectedPlaces(
    { roots: folders, env, configuration, programs },
    nested.slice(0, MAX_NESTED_REPOSITORIES),
  )
  const session = [env.XDG_RUNTIME_DIR || '/run/user', env.XAUTHORITY].flatMap((file) => file || [])

  const named = bothSpellings(needs.named.filter(isDirect))
  const packages = named.flatMap((file) => packageFolder(file) ?? [])
  const installs = Object.values(installFolders(state)).map(real)
  const code = named.flatMap(foldersUpward).filter((folder) => installs.includes(path.dirname(folder)))
  const onPath = env.PATH?.split(path.delimiter).filter((folder) => path.isAbsolute(folder)) ?? []
  const libraries = named.filter((file) => /\/bin\/[^/]+$/.test(file)).map((file) => path.join(file, '../../lib'))
  const runtimes = [...FOUND_BY_HOME, ...FOUND_BY_PATH].map((name) => path.join(home, name))
  const inferred = [...named, ...packages, ...onPath, ...libraries, ...runtimes].map(real)
  const shown = [...write, ...allowRead, ...inferred.filter((file) => !SHARED_FOLDER.test(path.relative(home, file)))]

  const rules: FileRules = {
    write,
    own: needs.own.map(real),
    gitData,
    protect: [...found.whole, ...bothSpellings([state, cache, userFile])],
    denyWrite,
    stores: [...knownStores(env, folders, [...secrets, state, cache, ...session]).whole],
    opened: [],
    denyRead,
    excepted: [...allowRead, ...allowWrite, ...code],
    home,
    // To name the home, or a folder above it, is not to ask for what programs keep there.
    shown: [...new Set(shown.filter((file) => isBelow(home, file)))],
    patterns: {
      secret: namePattern(SECRET_NAMES),
      protected: namePattern(PROTECTED_NAMES),
      protectedFile: GIT_HEAD,
      holder: holderPattern([...SECRET_NAMES, ...PROTECTED_NAMES]),
      programsOwn: PROGRAMS_OWN.source,
      mayHoldToken: SOMETIMES.source,
      token: TOKEN.source,
      denyRead: globPattern(denyRead),
      denyWrite: globPattern(denyWrite),
    },
  }
  // A store is opened only by a rule that names it, or something in it.
  const { read } = fileAccess(rules, textOf)
  const isStore = (file: string) => read(file) === 'credentials'
  const readOnly = allowRead.filter((file) => isStore(file) && !allowWrite.includes(file))
  rules.opened = [...code, ...readOnly, ...allowWrite.filter(isStore)]
  rules.protect.push(...readOnly.filter((store) => folders.some((folder) => isBelow(folder, store))))
  return { rules, code: [...new Set(code)] }
}
