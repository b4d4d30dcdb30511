import { type Audience, type HostEvent, type RequestOptions, tuningFor } from '@mcpmoor/host'
import type { Plan, PlannedServer } from '@mcpmoor/host/plan'
import type { RawJson } from '@mcpmoor/raw-json'
import { shellWord } from '../display/shell-word.ts'
import type { Invocation } from '../frame/context.ts'
import { commandAudience, tell } from '../servers/open-host.ts'
import type { ServerUse } from '../servers/use-server.ts'
import { identityOf } from './identity.ts'
import { reach, versionClash } from './reach.ts'

/** Stands in for a host, if the daemon has this very server up. Which way a command goes is settled before it sends. */
export async function keptHost(
  cli: Invocation,
  file: string,
  plan: Plan,
  planned: PlannedServer,
): Promise<ServerUse | undefined> {
  const { name: server } = planned
  const audience = commandAudience(cli)
  const daemon = await reach(cli, file, {
    answer: (method, params, signal) => answer(audience, server, method, params, signal),
    hear(method, params) {
      if (method === 'event') tell(cli, params.value as HostEvent)
      else if (method === 'log') audience.log?.({ server, params: params.get('params') as never })
    },
  })
  if (!daemon?.greeting.servers.includes(server)) return undefined

  const passOver = (why: string, hint?: string) =>
    void cli.out.warn(`the "${server}" that is up was not used, since ${why}; ${hint}`)
  const clash = versionClash(cli, daemon.greeting)
  if (clash) return passOver(clash.message, clash.hint)
  const attaching = { server, identity: identityOf(plan, planned), debug: cli.flag('debug') }
  const found = (await daemon.ask<{ differs: string[] } | null>('attach', attaching, { signal: cli.signal })).value
  if (!found) return undefined
  if (found.differs.length > 0) {
    return passOver(
      `this command differs from it in ${found.differs.join(', ')}`,
      `to replace it, run: mcpmoor restart ${shellWord(server)}`,
    )
  }
  cli.out.debug(`${server} is up in the daemon (process ${daemon.record.pid})`)

  const ownLimit = plan.variables.MCP_TOOL_TIMEOUT ? tuningFor(planned.entry, plan.variables).wallMs : undefined
  const request = (method: string, params: object, options: RequestOptions = {}) =>
    daemon.ask<never>(
      method,
      { ...params, timeoutMs: options.timeoutMs ?? ownLimit, canAsk: 'confirm' in audience },
      { signal: options.signal, onProgress: (progress) => options.onProgress?.(progress) },
    )
  const lister = (list: string) => async (_?: string, options?: RequestOptions) =>
    (await request(list, {}, options)).items<never>().map((definition) => ({ server, definition }))

  return {
    tools: lister('tools'),
    prompts: lister('prompts'),
    resources: lister('resources'),
    resourceTemplates: lister('resourceTemplates'),
    call: (_: string, name: string, args?: object, options?: RequestOptions) =>
      request('call', { name, arguments: args }, options),
    getPrompt: (_, name, args, options) => request('getPrompt', { name, arguments: args }, options),
    readResource: (_, name, options) => request('readResource', { name }, options),
  }
}

function answer(audience: Audience, server: string, method: string, params: RawJson, signal: AbortSignal) {
  if (method === 'elicit') return audience.elicit?.({ server, params: params.get('params') as never }, signal)
  const { tool, reason } = params.value as { tool: string; reason: string }
  return audience.confirm?.({ server, tool, reason, arguments: params.get('arguments') as RawJson }, signal)
}
