import { definitionMask, maskedList } from '@mcpmoor/host'
import { createModelView } from '@mcpmoor/host/model'
import { RawJson } from '@mcpmoor/raw-json'
import { withoutGateways } from '@mcpmoor/serve'
import { summaryLines } from '../display/by-server.ts'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { exampleCall, signature } from '../display/signature.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { styled, type Text } from '../framework/text.ts'
import { commandHost } from '../servers/command-host.ts'
import { commandPlan } from '../servers/plan-options.ts'

const DEFAULT_LIMIT = 5

export async function run(cli: Invocation): Promise<void> {
  const limit = Number(cli.value('limit') ?? DEFAULT_LIMIT)
  if (!Number.isInteger(limit) || limit < 1) throw usage('--limit must be a whole number from 1')
  const plan = await commandPlan(cli)
  reportDiagnostics(cli, plan.diagnostics)
  const host = commandHost(cli, withoutGateways(plan), { cache: true })
  const view = createModelView(host)
  cli.onExit(() => view.close())

  await cli.out.progress.during('Asking the servers for their tools', host.settled({ signal: cli.signal }))
  const tools = await view.search(cli.args.join(' '), limit)
  const unavailable = view.problems()
  // The command line takes a tool's own schema, which is not always the one adapted for a model.
  const hits = tools.flatMap(({ server, tool }) => {
    const own = host.knownTools(server).filter(({ definition }) => definition.value.name === tool)
    return maskedList(host, own)
  })
  const lines = hits.flatMap(({ server, definition: { value } }): Text[] => [
    [styled('cyan', server), ' ', signature(value)],
    ...summaryLines(value.description),
  ])
  const shown = tools.map((tool) => definitionMask(host, tool.server)(RawJson.from(tool)))
  cli.out.result({ tools: shown, unavailable }, lines)
  if (cli.flag('json')) return
  for (const problem of unavailable) cli.out.warn(problem)
  cli.out.note(hits[0] ? `\nCall one: ${exampleCall(hits[0].server, hits[0].definition.value)}` : 'No tool matches.')
}
