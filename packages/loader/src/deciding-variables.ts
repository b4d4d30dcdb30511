import path from 'node:path'
import { isNetworkSetting, isSessionVariable, lookupIn } from '@mcpmoor/env'
import { type Launch, type Plan, type StdioLaunch, variablesOf } from '@mcpmoor/scopes'
import { isProgram, realPath } from '@mcpmoor/store/internal'

const WINDOWS = process.platform === 'win32'
/** Each is looked for in every folder of `PATH`. */
const MAX_WORDS = 8

/** The file that a command runs. A version manager gives each shell a link of its own to one folder. */
function programOf(command: string, { cwd, env }: StdioLaunch): string {
  const variable = lookupIn(env, { ignoreCase: WINDOWS })
  const folders = /[\\/]/.test(command) ? [''] : (variable('PATH') ?? '').split(path.delimiter)
  const endings = WINDOWS ? ['', ...(variable('PATHEXT') ?? '').split(';')] : ['']
  const file = folders
    .flatMap((folder) => endings.map((ending) => path.resolve(cwd, folder, command + ending)))
    .find(isProgram)
  return file ? path.join(realPath(path.dirname(file)), path.basename(file)) : command
}

/** The files of a command, and of any that it may run in turn, as `sh -c` and `env` do. */
function programsOf(launch: StdioLaunch): string {
  const words = launch.args.flatMap((arg) => arg.match(/(?<![^\s;&|"'])\w[\w.+-]*(?![^\s;&|"'])/g) ?? [])
  return [launch.command, ...words.slice(0, MAX_WORDS)].map((word) => programOf(word, launch)).join(' ')
}

/**
 * The variables that may decide what a server shows and does, in order of name: all that it or its headers helper
 * gets, less those that any two terminals differ in. A program's inherited `PATH` stands for the file that it finds.
 * The result holds secrets.
 */
export function decidingVariables(plan: Plan, launch: Launch): Record<string, string> {
  const deciding = (env: Record<string, string> = {}) =>
    Object.entries(env).filter(([name]) => !isSessionVariable(name) && name.toUpperCase() !== 'PATH')
  const found =
    launch.type === 'stdio'
      ? { ...Object.fromEntries(deciding(launch.env)), PATH: programsOf(launch), ...launch.ownEnv }
      : Object.fromEntries([
          ...deciding(variablesOf(plan)).filter(([name]) => isNetworkSetting(name) || name.startsWith('MCP_')),
          ...deciding(launch.helper?.env),
        ])
  return Object.fromEntries(Object.entries(found).sort(([a], [b]) => (a < b ? -1 : 1)))
}
