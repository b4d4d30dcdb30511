import path from 'node:path'
import { envFilePath, type Plan, type PlannedServer, resolveLaunch } from '@mcpmoor/scopes'
import type { Program } from './program-files.ts'

/** A server that is disabled, rejected or blocked does not run, so its code is like any other. */
const mayRun = ({ verdict }: PlannedServer) => verdict.kind === 'ready' || verdict.kind === 'pending'

function needsOf(plan: Plan, server: PlannedServer): { programs: Program[]; secrets: (string | undefined)[] } {
  const launch = resolveLaunch(plan, server)
  const name = `the server "${server.name}"`
  if (launch.type === 'stdio') {
    const { command, args, cwd, env } = launch
    return { programs: [{ name, command: [command, ...args], cwd, env }], secrets: [envFilePath(plan, server)] }
  }
  // The launch has no helper until the folder is trusted, and then it runs as it is found.
  const command = server.entry.type === 'stdio' ? undefined : server.entry.headersHelper
  const helper = launch.helper ?? (command ? { command, cwd: plan.folders.launch } : undefined)
  return { programs: helper ? [{ name, ...helper }] : [], secrets: [launch.oauth?.privateKeyFile] }
}

/** The files of a plan that are not to be read, those that are not to be changed, and the programs that it runs. */
export function planFiles(plan: Plan): { secrets: string[]; configuration: string[]; programs: Program[] } {
  const { launch: cwd, top, state, cache } = plan.folders
  const servers = [...plan.servers, ...plan.waiting].filter(mayRun)
  const needs = servers.map((server) => needsOf(plan, server))
  const env = { CLAUDE_PROJECT_DIR: top }
  return {
    secrets: [
      state,
      cache,
      ...(plan.privateFiles ?? []),
      ...needs.flatMap(({ secrets }) => secrets.flatMap((file) => file ?? [])),
    ],
    configuration: [
      ...plan.inputs,
      ...(plan.privateFiles ?? []),
      state,
      cache,
      ...servers.flatMap(({ plugin }) => (plugin ? [path.join(plugin.root, 'hooks'), plugin.data] : [])),
    ],
    programs: [
      ...needs.flatMap(({ programs }) => programs),
      ...plan.elicitationHooks.map(({ command }) => ({ name: 'a hook', command, cwd, env })),
    ],
  }
}
