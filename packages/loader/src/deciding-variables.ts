import { accessSync, constants, statSync } from 'node:fs'
import path from 'node:path'
import { isNetworkSetting, isSessionVariable, lookupIn } from '@mcpmoor/env'
import { type Launch, type Plan, type StdioLaunch, variablesOf } from '@mcpmoor/scopes'
import { realPath } from '@mcpmoor/store/internal'

const WINDOWS = process.platform === 'win32'

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}

/** The file that a command runs. A version manager gives each shell a link of its own to one folder. */
function programOf({ command, cwd, env }: StdioLaunch): string {
  const variable = lookupIn(env, { ignoreCase: WINDOWS })
  const folders = /[\\/]/.test(command) ? [''] : (variable('PATH') ?? '').split(path.delimiter)
  const endings = WINDOWS ? ['', ...(variable('PATHEXT') ?? '').split(';')] : ['']
  const file = folders
    .flatMap((folder) => endings.map((ending) => path.resolve(cwd, folder, command + ending)))
    .find(isProgram)
  return file ? path.join(realPath(path.dirname(file)), path.basename(file)) : command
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
      ? { ...Object.fromEntries(deciding(launch.env)), PATH: programOf(launch), ...launch.ownEnv }
      : Object.fromEntries([
          ...deciding(variablesOf(plan)).filter(([name]) => isNetworkSetting(name) || name.startsWith('MCP_')),
          ...deciding(launch.helper?.env),
        ])
  return Object.fromEntries(Object.entries(found).sort(([a], [b]) => (a < b ? -1 : 1)))
}
