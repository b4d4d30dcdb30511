import { oneLine, shellWord } from '@mcpmoor/diagnostics'
import type { Listed } from '@mcpmoor/host'
import type { Tool } from '@mcpmoor/protocol'
import { annotation, parametersOf } from '@mcpmoor/tool-schema/arguments'
import { byServer, summaryLines, withServer } from '../display/by-server.ts'
import { exampleCall, signature, typeLabel } from '../display/signature.ts'
import type { Invocation } from '../framework/context.ts'
import { styled, type Text } from '../framework/text.ts'
import { named } from '../servers/named.ts'
import { gather } from '../servers/each-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const [target, name] = cli.args
  const { items, unavailable } = await gather(cli, target, async (host, server) => {
    const tools = await host.tools(server, { signal: cli.signal })
    return name === undefined ? tools : [named('tool', tools, server, name)]
  })
  const json = { tools: items.map(withServer), unavailable }
  const [first] = items
  if (first && name !== undefined) return cli.out.result(json, description(first, target ?? first.server))

  cli.out.result(
    json,
    byServer(items, 'tool', (tool) => [signature(tool), ...summaryLines(tool.description)]),
  )
  if (cli.flag('json')) return
  const sample = items.find(({ definition }) => definition.value.annotations?.readOnlyHint === true) ?? first
  if (!sample) return cli.out.note('No tools.')
  const server = target ?? sample.server
  cli.out.note(
    '',
    `Describe one: mcpmoor tools ${shellWord(server)} TOOL`,
    `Call one:     ${exampleCall(server, sample.definition.value)}`,
  )
}

function description({ definition: { value: tool } }: Listed<Tool>, server: string): Text[] {
  return [
    signature(tool),
    ...(typeof tool.description === 'string' ? ['', tool.description.trim()] : []),
    ...fields('Arguments', tool.inputSchema),
    ...fields('Returns', tool.outputSchema),
    '',
    styled('bold', 'Example:'),
    `  ${exampleCall(server, tool)}`,
  ]
}

function fields(title: string, root: unknown): Text[] {
  const lines = parametersOf(root).flatMap(({ name, schema, required }): Text[] => {
    const initial = annotation(schema, root, 'default')
    const about = annotation(schema, root, 'description')
    const notes = [required ? ' (required)' : '', initial === undefined ? '' : ` (default ${JSON.stringify(initial)})`]
    return [
      ['  ', styled('cyan', oneLine(name)), `: ${typeLabel(schema, root, true)}`, notes],
      ...(typeof about === 'string' ? [`      ${oneLine(about)}`] : []),
    ]
  })
  return lines.length === 0 ? [] : ['', styled('bold', `${title}:`), ...lines]
}
