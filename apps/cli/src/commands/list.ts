import { oneLine } from '@mcpmoor/diagnostics'
import { shownServer } from '@mcpmoor/loader'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { diagnosticJson } from '../display/remedy.ts'
import { isUnhealthy, issueOf, statusLine } from '../display/status.ts'
import type { Invocation } from '../framework/context.ts'
import { EXIT } from '../framework/failure.ts'
import { styled, type Text } from '../framework/text.ts'
import { checkHealth, type Health, healthJson, heldBack } from '../servers/health.ts'
import { commandPlan } from '../servers/plan-options.ts'
import { forEachServer } from '../servers/each-server.ts'

export async function run(cli: Invocation): Promise<number> {
  const plan = await commandPlan(cli)
  const checked = await forEachServer(cli, plan, (host, server) => checkHealth(host, server, cli.signal))
  const all = [...checked, ...plan.waiting.map(heldBack)]
  const shown = cli.flag('quiet') ? all.filter(({ state }) => isUnhealthy(state)) : all
  const diagnostics = plan.diagnostics.filter(({ severity }) => severity !== 'debug' || cli.out.debugging)

  const isTwice = ({ name }: Health) => plan.waiting.some((other) => other.name === name)
  cli.out.result(
    { servers: shown.map(healthJson), diagnostics: diagnostics.map(diagnosticJson) },
    shown.map((health) => line(health, isTwice(health))),
  )
  if (!cli.flag('json')) {
    for (const { name, state } of all) {
      const { hint } = issueOf(state)
      if (hint && isUnhealthy(state)) cli.out.hint(oneLine(`${name}: ${hint}`))
    }
    reportDiagnostics(cli, diagnostics)
    if (all.length === 0 && !cli.flag('quiet')) cli.out.note('No servers are configured. Add one with "mcpmoor add".')
  }
  const isFaulty =
    all.some(({ state }) => isUnhealthy(state)) || diagnostics.some(({ severity }) => severity === 'error')
  return cli.flag('exit-code') && isFaulty ? EXIT.failed : EXIT.done
}

function line(health: Health, withScope: boolean): Text {
  const { name, scope, entry } = health.planned
  const type = entry.type === 'stdio' ? '' : ` (${entry.type.toUpperCase()})`
  return [
    styled('bold', oneLine(name)),
    withScope ? ` (${scope})` : '',
    `: ${shownServer(health.planned).endpoint}${type} - `,
    statusLine(health),
  ]
}
