import { closeSync, openSync, readSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { StdioLaunch } from '@mcpmoor/scopes'
import { nameIn } from '../pin-summary.ts'
import type { NpmRequest } from '../runners/npx.ts'
import type { Target } from '../target.ts'
import { programsOf, readManifest } from './manifest.ts'

function isPlainNodeScript(file: string): boolean {
  const head = Buffer.alloc(64)
  const descriptor = openSync(file, 'r')
  try {
    return /^#! *\/usr\/bin\/env +node *\r?\n/.test(head.toString('utf8', 0, readSync(descriptor, head)))
  } finally {
    closeSync(descriptor)
  }
}

/** The program that npx would run: the one that is asked for, a package's only one, or the one with its name. */
function commandOf({ server }: Target, { requested, program }: NpmRequest, modules: string): string[] {
  for (const name of requested.map(nameIn)) {
    const programs = programsOf(readManifest(path.join(modules, name)) ?? {})
    const sole = new Set(Object.values(programs)).size === 1 ? Object.keys(programs)[0] : undefined
    const chosen = program ?? sole ?? path.posix.basename(name)
    const written = programs[chosen]
    if (typeof written !== 'string') continue
    const file = path.join(modules, name, path.join('/', written))
    if (isPlainNodeScript(file)) return ['node', file]
    return [process.platform === 'win32' ? path.join(modules, '.bin', path.basename(chosen)) : file]
  }
  if (program !== undefined) return [program]
  throw new McpmoorError('invalid-config', `${requested.join()} does not say which program to run`, {
    server: server.name,
    hint: 'write its entry as: npx -y --package PACKAGE PROGRAM',
  })
}

/** Starts an installed package as npx would, without npx. */
export function directLaunch(target: Target, request: NpmRequest, folder: string): StdioLaunch {
  const modules = path.join(folder, 'node_modules')
  const [command = '', ...args] = commandOf(target, request, modules)
  const env = { ...target.launch.env, ...target.line.variables }
  const key = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH'
  // npx knows its own Node, even where PATH does not.
  env[key] = [path.join(modules, '.bin'), env[key], path.dirname(process.execPath)].filter(Boolean).join(path.delimiter)
  return { ...target.launch, command, args: [...args, ...request.args], env }
}
