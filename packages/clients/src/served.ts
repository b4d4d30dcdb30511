// What a gateway does differently because a known client has started it.
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { PlanOptions } from '@mcpmoor/loader'
import { changePlan, type Plan, type PlannedServer } from '@mcpmoor/scopes'
import { CLIENT_TITLES, type ClientName } from './formats/clients.ts'
import type { Guards } from './guards/read-guards.ts'
import { CLIENT_TRAITS } from './traits.ts'

const withoutSearch = ({ permissions }: Plan) => ({ ...permissions, deny: [...permissions.deny, 'ToolSearch'] })

/** The plan for a server's own entry, which lists its tools as the server does and adds no other server. */
export function planForOwnEntry(plan: Plan, client: ClientName, name: string, options: PlanOptions): Plan {
  // The entry is there in every project, and a client reports a server that exits as broken.
  const absent: PlannedServer = {
    name,
    scope: 'flag',
    entry: { type: 'http', url: '' },
    verdict: { kind: 'not-configured', reason: 'this project has no server of that name' },
    shadows: [],
  }
  // Claude Code applies these from the same files, and the user is not to be asked twice.
  const asksItself = client === 'claude-code' && options.settings === undefined
  return changePlan(plan, {
    servers: [plan.servers.find((server) => server.name === name) ?? absent],
    enabledBuiltIns: [],
    permissions: { ...withoutSearch(plan), ...(asksItself && { ask: [] }) },
    ...(asksItself && { elicitationHooks: [] }),
  })
}

/** Gives the function that lifts those imported limits of an own entry to which the client makes an exception. */
export async function exceptionPlanner(client: ClientName, name: string, options: PlanOptions, first: Plan) {
  const { excludeTools, disabled } = first.servers.find((server) => server.name === name)?.entry ?? {}
  if (client === 'claude-code' || !(excludeTools || disabled)) return (plan: Plan) => plan
  const lifted = (await import('./exceptions.ts')).withExceptions(client, name, options)
  return (plan: Plan): Plan =>
    changePlan(plan, { servers: plan.servers.map((server) => (server.name === name ? lifted(server) : server)) })
}

/** Gives the function that leaves out of a plan the servers that the client has through other entries. */
export async function gatewayPlanner(
  client: ClientName,
  options: PlanOptions,
  opened: string[] = [],
): Promise<(plan: Plan) => Plan> {
  const { entriesOf, serverBehind, sourcesInUse, withoutCopies } = await import('./client-entries.ts')
  return (plan) => {
    const folders = [...new Set([options.cwd, ...opened])]
    const sources = client === 'claude-code' ? [] : folders.flatMap((cwd) => sourcesInUse(client, { ...options, cwd }))
    const held = new Set(sources.flatMap((source) => entriesOf(source, plan, options)).map(serverBehind))
    return changePlan(plan, {
      servers: withoutCopies(plan.servers, held).filter(({ name }) => !held.has(name)),
      ...(CLIENT_TRAITS[client].searchesTools && { permissions: withoutSearch(plan) }),
    })
  }
}

/**
 * Gives a check that throws for a tool that a guard in the client's files is about. The client sees only the gateway's
 * name on such a call, so it cannot apply the guard. The files are read again whenever one has changed.
 * Without a tool, it throws for a server that the client has switched off.
 */
export function guardCheck(client: ClientName, options: PlanOptions, state: string, opened: string[] = []) {
  let known: { guards: Guards; entries: [name: string, server: string][] } | undefined

  async function read() {
    const [{ Guards }, { readableRecords }] = await Promise.all([
      import('./guards/read-guards.ts'),
      import('./install-records.ts'),
    ])
    const records = Object.values(readableRecords(state)).filter((record) => record.client === client)
    const entries = records.flatMap((record) => Object.entries(record.entries ?? {}))
    return {
      guards: new Guards(client, options, opened),
      entries: entries.map(([name, { server }]): [string, string] => [name, server]),
    }
  }

  return async (server: string, tool?: string): Promise<void> => {
    if (!known?.guards.isCurrent) known = await read()
    const { guards, entries } = known
    // A guard knows the server by the name that its entry had in the client, which an import may have changed.
    const former = entries.filter((pair) => pair[1] === server).map(([name]) => name)
    const names = entries.some(([name]) => name === server) ? former : [server, ...former]
    const guard = guards.found.find(
      ({ restricts, switchesOff, covers }) =>
        (tool === undefined ? switchesOff : restricts) && names.some((name) => covers(name, tool)),
    )
    if (!guard) return
    const message = `a rule in ${guard.place} is about ${tool === undefined ? '' : `"${tool}" of `}"${server}", and ${CLIENT_TITLES[client]} cannot apply it to a call through the gateway`
    throw new McpmoorError('blocked', message, {
      server,
      hint: `its user must give the server an entry of its own, and then restart ${CLIENT_TITLES[client]}`,
      remedy: { action: 'install', client, ownEntry: server },
    })
  }
}
