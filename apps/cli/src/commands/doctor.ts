import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import type { Host } from '@mcpmoor/host'
import { clientFindings, planFindings, serverFindings, toolCosts } from '@mcpmoor/host/doctor'
import { changePlan, loadPlan, type Plan, type PlannedServer } from '@mcpmoor/loader'
import { type Examined, examinedJson, isFaulty, reportLines } from '../display/examined.ts'
import { diagnosticJson } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { EXIT } from '../framework/failure.ts'
import { heldFindings } from '../lock/held-lines.ts'
import { checkHealth, heldBack } from '../servers/health.ts'
import { planOptions } from '../servers/plan-options.ts'
import { forEachServer } from '../servers/each-server.ts'
import { maskedData, serverMask } from '../servers/server-words.ts'
import { resolveTarget } from '../servers/use-server.ts'

async function examine(cli: Invocation, plan: Plan, server: PlannedServer, host?: Host): Promise<Examined> {
  const health = host ? await checkHealth(host, server, cli.signal) : heldBack(server)
  const costs = host && health.state.status === 'connected' ? toolCosts(host, server.name) : undefined
  // A server that answers has proved that its program can be started.
  const findings = (await serverFindings(plan, server)).filter(({ severity }) => !costs || severity !== 'error')
  return {
    health,
    costs: host && costs && maskedData(costs, serverMask(host, server.name)),
    findings: [...findings, ...heldFindings(health)],
  }
}

export async function run(cli: Invocation): Promise<number> {
  const [options, [target]] = [planOptions(cli), cli.args]
  const loaded = await loadPlan(options)
  const { plan, name: wanted } = target === undefined ? { plan: loaded } : await resolveTarget(cli, target, loaded)
  const isWanted = ({ name }: { name: string }) => wanted === undefined || name === wanted
  const [servers, waiting] = [plan.servers.filter(isWanted), plan.waiting.filter(isWanted)]
  const general = [...planFindings(plan), ...(wanted === undefined ? clientFindings(plan, options) : [])].filter(
    ({ server }) => server === undefined || isWanted({ name: server }),
  )
  // A file that is faulty or misplaced may be where that server stands.
  if (wanted !== undefined && servers.length === 0 && general.every(({ code }) => code === 'claude-code-refuses')) {
    const names = plan.servers.map(({ name }) => name)
    const hint = didYouMean(wanted, names) ?? 'see "mcpmoor doctor"'
    throw new McpmoorError('unknown-server', `there is no server named "${wanted}"`, { hint })
  }

  const tried = cli.flag('no-connect')
    ? await Promise.all(servers.map((server) => examine(cli, plan, server)))
    : await forEachServer(cli, changePlan(plan, { servers }), (host, server) => examine(cli, plan, server, host))
  const examined = [...tried, ...(await Promise.all(waiting.map((server) => examine(cli, plan, server))))]

  const isAbsent = wanted !== undefined && servers.length === 0
  const ok = !isAbsent && !examined.some(isFaulty) && !general.some(({ severity }) => severity === 'error')
  const tokens = examined.reduce((sum, { costs }) => sum + (costs?.tokens ?? 0), 0)
  cli.out.result({ ok, servers: examined.map(examinedJson), diagnostics: general.map(diagnosticJson), tokens }, [
    ...(isAbsent ? [`No server named "${wanted}" is loaded.`, ''] : []),
    ...reportLines(examined, general, tokens),
  ])
  return ok ? EXIT.done : EXIT.failed
}
