import { accessSync, constants, statSync } from 'node:fs'
import path from 'node:path'
import type { StdioLaunch } from '@mcpmoor/scopes'

const SUPPLIERS = new Map([
  ...['node', 'npx', 'npm'].map((name) => [name, 'Node.js'] as const),
  ...['uv', 'uvx'].map((name) => [name, 'uv'] as const),
  ...['bun', 'bunx'].map((name) => [name, 'Bun'] as const),
  ['docker', 'Docker'],
])

function kindOf(file: string): 'program' | 'file' | 'folder' | undefined {
  let found: 'file' | undefined
  try {
    if (statSync(file).isDirectory()) return 'folder'
    found = 'file'
    accessSync(file, constants.X_OK)
    return 'program'
  } catch {
    return found
  }
}

/** Why a program could not be started, found without starting it. `shown` is its name as it may be printed. */
export function programFault({ command, cwd, env }: StdioLaunch, shown: string) {
  if (kindOf(cwd) !== 'folder') {
    return {
      code: 'missing-folder',
      message: 'has a working folder that does not exist',
      hint: 'create it, or correct "cwd"',
    }
  }
  const variable = (name: string) =>
    env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] ?? ''
  const windows = process.platform === 'win32'
  const folders = /[\\/]/.test(command) ? [''] : [...(windows ? [''] : []), ...variable('PATH').split(path.delimiter)]
  const endings = windows ? ['', ...variable('PATHEXT').split(';')] : ['']
  const kinds = folders.flatMap((folder) =>
    endings.map((ending) => kindOf(path.resolve(cwd, folder, command + ending))),
  )
  if (kinds.includes('program')) return undefined
  if (kinds.includes('file')) {
    return {
      code: 'missing-program',
      message: `runs "${shown}", which is not executable`,
      hint: 'make it executable, or name its interpreter as the command',
    }
  }
  const hint = `install ${SUPPLIERS.get(command) ?? 'it'}, or give the program's full path`
  return { code: 'missing-program', message: `runs "${shown}", which was not found`, hint }
}
