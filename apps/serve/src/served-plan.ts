import { runsGateway } from '@mcpmoor/config/internal'
import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import type { Entry } from '@mcpmoor/host'
import { changePlan, type Plan, variablesOf } from '@mcpmoor/loader'
import { mayBeLocal } from '@mcpmoor/protocol/internal'

/** Every server of a gateway inherits this: the configurations that are being served above it. */
const ANCESTORS = 'MCPMOOR_SERVED_ABOVE'
/** The scopes whose files Claude Code reads too. */
const SHARED_SCOPES = ['managed', 'local', 'project', 'user', 'plugin']

/** Whether an entry runs `mcpmoor serve` on the usual configuration. */
const startsGateway = (entry: Entry) =>
  entry.type === 'stdio' && runsGateway(entry) && !entry.args?.includes('--strict-mcp-config')

function isAt(entry: Entry, port: number | undefined): boolean {
  if (entry.type === 'stdio' || !URL.canParse(entry.url)) return false
  const url = new URL(entry.url)
  return Number(url.port) === port && mayBeLocal(url.hostname)
}

/** The plan without the gateway itself, and with only the `wanted` servers. */
export function servedPlan(plan: Plan, wanted: string[] | undefined, port: number | undefined): Plan {
  const servers = plan.servers.filter(
    ({ name, entry }) => (wanted?.includes(name) ?? true) && !startsGateway(entry) && !isAt(entry, port),
  )
  return changePlan(plan, { servers })
}

/** The plan without entries that would run a gateway on these same servers, and so give every tool twice. */
export const withoutGateways = (plan: Plan): Plan => servedPlan(plan, undefined, undefined)

/** The plan without the servers that Claude Code loads itself. Those of a file that it refuses stay. */
export function besideClaudeCode(plan: Plan): Plan {
  const refused = plan.diagnostics.filter(({ code }) => code === 'claude-code-refuses').map(({ file }) => file)
  const servers = plan.servers.filter(
    ({ scope, file, plugin }) =>
      !SHARED_SCOPES.includes(scope) || refused.includes(file) || plugin?.id.endsWith('@inline'),
  )
  return changePlan(plan, { servers })
}

export function checkWanted(plan: Plan, wanted: string[] = []): void {
  const names = plan.servers.map(({ name }) => name)
  const unknown = wanted.find((name) => !names.includes(name))
  if (unknown === undefined) return
  throw new McpmoorError('unknown-server', `no server is named "${unknown}"`, { hint: didYouMean(unknown, names) })
}

/**
 * The variable to hand to every server. A script can start a gateway where `startsGateway` cannot see it; that gateway
 * finds its own configuration named here, and refuses to start the servers a second time.
 */
export function ancestry(plan: Plan): Record<string, string> {
  const above = variablesOf(plan)[ANCESTORS]?.split(' ') ?? []
  const flagged = plan.servers.filter(({ scope }) => scope === 'flag').map(({ name }) => name)
  const mark = checksum(JSON.stringify([plan.folders.state, plan.folders.root, flagged]))
  if (above.includes(mark)) {
    throw new McpmoorError('invalid-config', 'this gateway was started by one that serves the same servers', {
      hint: 'remove the entry that starts it',
    })
  }
  return { [ANCESTORS]: [...above, mark].join(' ') }
}

/** Loading `node:crypto` would cost more than the rest of start-up here, and this guards against no adversary. */
function checksum(text: string): string {
  let sum = 0
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) >>> 0
  return sum.toString(36)
}
