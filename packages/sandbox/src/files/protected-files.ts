import path from 'node:path'
import { locate } from '@mcpmoor/store'
import { foldersUpward } from '@mcpmoor/store/internal'
import { addGitFiles } from './git-files.ts'
import { type Env, fromTop, namePattern, pathsIn, PathSet, textOf } from './paths.ts'
import { type ManifestField, type Program, ProgramFiles } from './program-files.ts'

const words = (text: string) => text.trim().split(/\s+/)

const OF_GIT = words(`
  .git .gitmodules .husky .githooks .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml lefthook-local.yml`)

/** These name servers or hooks, whose scripts are protected in turn. */
const OF_AGENTS = words(`
  .claude/settings.json .claude/settings.local.json .cursor/mcp.json .cursor/hooks.json .vscode/mcp.json .gemini/settings.json
  .codex/config.toml .codex/hooks.json .zed/settings.json .devin/mcp_config.json .windsurf/hooks.json .windsurf/mcp.json
  .roo/mcp.json .kiro/settings/mcp.json .amazonq/mcp.json opencode.json opencode.jsonc`)

const OF_EDITORS = words(`
  .mcp.json .mcp-lock.json .claude/hooks .claude/agents .claude/commands .claude/skills .claude/plugins .claude-plugin .gemini/commands
  .gemini/extensions .gemini/.env .cursor/hooks .cursor/cli.json .cursor/environment.json .opencode .kiro/hooks .github/hooks
  .continue/mcpServers .clinerules/hooks .aider.conf.yml .vscode/tasks.json .vscode/launch.json .vscode/settings.json
  *.code-workspace .zed/tasks.json .zed/debug.json .idea .devcontainer .devcontainer.json .envrc mise.toml .mise.toml
  .exrc .nvim.lua .dir-locals.el`)

const SHELL_START = words(`
  .profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshenv .zprofile .zshrc .zlogin .zlogout .kshrc
  .cshrc .tcshrc .xprofile .xinitrc .config/fish/config.fish`)

const OF_SESSION = words(`
  .config/fish .config/nushell .config/powershell .config/autostart .config/systemd .config/environment.d .bashrc.d
  .oh-my-zsh .pam_environment Library/LaunchAgents Documents/PowerShell Documents/WindowsPowerShell`)

/** An undo file is copied over the file beside it. */
const OF_MCPMOOR = ['*.mcpmoor-*']
/** A file of this name can make a repository of any folder, with the `config` beside it. */
export const GIT_HEAD = '(^|/)HEAD$'
export const PROTECTED_NAMES = [...OF_MCPMOOR, ...OF_GIT, ...OF_AGENTS, ...OF_EDITORS]

const BY_NAME = [
  { pattern: namePattern(OF_MCPMOOR), reason: 'has a name that mcpmoor keeps for its own files' },
  { pattern: `${namePattern(OF_GIT)}|${GIT_HEAD}`, reason: 'decides what git runs' },
  { pattern: namePattern([...OF_AGENTS, ...OF_EDITORS]), reason: 'tells an agent, an editor or a shell what to run' },
]

const STRING = String.raw`"(?:\\.|[^"\\])*"`
/** In JSON, with or without comments, and in TOML. */
const COMMAND_FIELD = new RegExp(
  String.raw`\b(command|args|apiKeyHelper|otelHeadersHelper|awsAuthRefresh|awsCredentialExport)"?\s*[:=]\s*(${STRING}|\[(?:${STRING}|[\s,])*\])`,
  'g',
)

/** The commands in another program's configuration: lines for the shell, and programs with their `args`. */
function commandsOf(file: string): Program['command'][] {
  const commands: Program['command'][] = []
  for (const [, key, value = ''] of textOf(file).matchAll(COMMAND_FIELD)) {
    const parts = [...value.matchAll(new RegExp(STRING, 'g'))].map(([text]) =>
      text.slice(1, -1).replace(/\\(.)/g, '$1'),
    )
    const given = parts.map((part) => part.replace(/\$\{(workspaceFolder|CLAUDE_PROJECT_DIR)[^}]*\}/g, '.'))
    if (key === 'args') commands.push([commands.at(-1) ?? [], given].flat())
    else commands.push(value.startsWith('[') ? given : (given[0] ?? ''))
  }
  return commands
}

export interface Surroundings {
  /** Real paths. */
  roots: string[]
  env: Env
  configuration: string[]
  programs: Program[]
}

/** The files that get run or hold rules, known by their place. `folders` may lie in other repositories than the roots. */
export function protectedPlaces(
  { roots, env, configuration, programs }: Surroundings,
  folders: string[],
): { found: PathSet; fields: ManifestField[] } {
  const { home, configDir, plugins } = locate({ env })
  const found = new PathSet(roots)
  const fields: ManifestField[] = []
  const filesOf = (name: string, more?: Env) => new ProgramFiles(found, fields, name, { HOME: home, ...env, ...more })

  for (const file of [...configuration, plugins]) found.addBesideRoots(file, 'configures this gateway')
  for (const program of programs) filesOf(program.name, program.env).addProgram(program)
  addGitFiles(found, filesOf('git'), [...roots, ...folders], env, home)

  const ofShell = filesOf('your shell as it starts')
  for (const folder of new Set([home, env.ZDOTDIR || home]))
    for (const name of SHELL_START) ofShell.addScript(path.join(folder, name), home, 'shell')
  for (const name of OF_SESSION) found.addBesideRoots(path.join(home, name), 'is run when you log in')
  for (const folder of env.PATH?.split(path.delimiter).filter((one) => path.isAbsolute(one)) ?? [])
    found.addBesideRoots(folder, 'is on the PATH')

  for (const folder of new Set([home, ...roots.flatMap(foldersUpward)])) {
    // Any of them may be a link to a file of an ordinary name.
    const present = new Set(pathsIn(folder).map((file) => path.basename(file)))
    const under = (names: string[]) =>
      names.filter((name) => present.has(name.split('/')[0] ?? '')).map((name) => path.join(folder, name))
    for (const file of under([...OF_GIT, ...OF_AGENTS, ...OF_EDITORS]))
      found.addBesideRoots(file, 'tells a program what to run')
    const files = [...under(OF_AGENTS), ...(folder === home ? [path.join(configDir, 'settings.json')] : [])]
    for (const file of files) {
      // The user's own hooks run in whichever project is open.
      for (const cwd of folder === home ? roots : [folder]) {
        const scripts = filesOf(`a command in ${file}`, { CLAUDE_PROJECT_DIR: cwd })
        for (const command of commandsOf(file)) scripts.addProgram({ command, cwd })
      }
    }
  }
  return { found, fields }
}

/** Why changing a file would get code run or lift a rule, if it would; else its fields for which that holds. */
export function protection(
  spellings: [given: string, real: string],
  surroundings: Surroundings,
): { reason: string | undefined; fields: ManifestField[] } {
  const [, real] = spellings
  const { found, fields } = protectedPlaces(surroundings, [path.dirname(real)])
  const byName = BY_NAME.find(({ pattern }) => spellings.some((file) => new RegExp(pattern, 'i').test(fromTop(file))))
  const reason = found.reasonFor(real) ?? byName?.reason
  return { reason, fields: fields.filter(({ file }) => file.toLowerCase() === real.toLowerCase()) }
}
