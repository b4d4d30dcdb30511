import { existsSync } from 'node:fs'
import path from 'node:path'
import type { ClientName, ImportClient } from './formats/clients.ts'
import { locate, type LocateOptions } from '@mcpmoor/store'
import { namesIn } from '@mcpmoor/store/internal'

const IN_PROJECT: Record<ImportClient, string[]> = {
  'claude-desktop': [],
  cursor: ['.cursor/mcp.json'],
  vscode: ['.vscode/mcp.json'],
  windsurf: ['.devin/mcp_config.json'],
  gemini: ['.gemini/settings.json'],
  codex: ['.codex/config.toml'],
  zed: ['.zed/settings.json'],
  opencode: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
}

/** The files in which a client keeps the user's own servers, the one that it prefers first. None need exist. */
export function userFilesOf(client: ClientName, options: LocateOptions): string[] {
  const { env, platform = process.platform } = options
  const paths = platform === 'win32' ? path.win32 : path.posix
  const join = (...names: string[]) => paths.join(...names)
  const { home, userFile } = locate(options)
  const folder = (given: string | undefined, ...usual: string[]) =>
    given && paths.isAbsolute(given) ? given : join(home, ...usual)
  const xdg = folder(env.XDG_CONFIG_HOME, '.config')
  const windows = platform === 'win32' ? folder(env.APPDATA, 'AppData', 'Roaming') : undefined
  const mac = platform === 'darwin'
  const applications = windows ?? (mac ? join(home, 'Library', 'Application Support') : xdg)

  switch (client) {
    case 'claude-code':
      return [userFile]
    case 'claude-desktop': {
      // An MSIX install reads a private copy of the roaming folder.
      const packages = join(folder(env.LOCALAPPDATA, 'AppData', 'Local'), 'Packages')
      const packaged = (windows ? namesIn(packages) : [])
        .filter((name) => name.startsWith('Claude_'))
        .map((name) => join(packages, name, 'LocalCache', 'Roaming'))
      return [...packaged, applications].map((base) => join(base, 'Claude', 'claude_desktop_config.json'))
    }
    case 'cursor':
      return [join(home, '.cursor', 'mcp.json')]
    case 'vscode': {
      const user = join(applications, 'Code', 'User')
      const profiles = namesIn(join(user, 'profiles')).map((name) => join(user, 'profiles', name, 'mcp.json'))
      const others = [
        join(applications, 'Code - Insiders', 'User', 'mcp.json'),
        join(folder(env.COPILOT_HOME, '.copilot'), 'mcp-config.json'),
      ]
      return [join(user, 'mcp.json'), ...profiles, ...others]
    }
    case 'windsurf':
      // The editor is now called Devin Desktop, and its default agent reads the first of these.
      return [join(windows ?? xdg, 'devin'), join(home, '.codeium', 'windsurf'), join(home, '.codeium')].map((base) =>
        join(base, 'mcp_config.json'),
      )
    case 'gemini':
      return [join(folder(env.GEMINI_CLI_HOME), '.gemini', 'settings.json')]
    case 'codex':
      return [join(folder(env.CODEX_HOME, '.codex'), 'config.toml')]
    case 'zed':
      return [
        windows
          ? join(windows, 'Zed', 'settings.json')
          : join(mac ? join(home, '.config') : xdg, 'zed', 'settings.json'),
      ]
    case 'opencode': {
      const named = env.OPENCODE_CONFIG ? [paths.resolve(options.cwd ?? '', env.OPENCODE_CONFIG)] : []
      return [...named, ...['opencode.json', 'opencode.jsonc'].map((name) => join(xdg, 'opencode', name))]
    }
  }
}

/** The files of a client that a repository may bring along in `folder`. */
export const projectFilesOf = (client: ImportClient, folder: string): string[] =>
  IN_PROJECT[client].map((name) => path.join(folder, name))

/** The one file that the client reads in every project. */
export function fileToInstallIn(client: ClientName, options: LocateOptions): string {
  const files = userFilesOf(client, options)
  const inUse = (file: string) => existsSync(client === 'windsurf' ? path.dirname(file) : file)
  if (client === 'windsurf') return files.find(inUse) ?? (files[1] as string)
  return (client === 'opencode' && files.find(inUse)) || (files[0] as string)
}

/** The client and folder that a file belongs to, if it lies where a project keeps a client's servers. */
export function clientOfPath(file: string): { client: ImportClient; folder: string } | undefined {
  const spelled = file.replaceAll(path.sep, '/')
  for (const [client, names] of Object.entries(IN_PROJECT) as [ImportClient, string[]][]) {
    const name = names.findLast((candidate) => spelled.endsWith(`/${candidate}`))
    if (name) return { client, folder: path.resolve(file.slice(0, -name.length)) }
  }
  return undefined
}
