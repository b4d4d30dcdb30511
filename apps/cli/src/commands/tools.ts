import { oneLine, shellWord } from '@mcpmoor/diagnostics'
import { type Listed, maskedList } from '@mcpmoor/host'
import type { Tool } from '@mcpmoor/protocol'
import { annotation, parametersOf } from '@mcpmoor/tool-schema/arguments'
import { byServer, summaryLines, withServer } from '../display/by-server.ts'
import { exampleCall, isNeeded, signature, typeLabel } from '../display/signature.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { styled, type Text } from '../framework/text.ts'
import { findTool, type FoundTool, toolWords } from '../servers/find-tool.ts'
import { targetWords } from '../servers/use-server.ts'
import { named } from '../servers/named.ts'
import { gather } from '../servers/each-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const [target] = cli.args
  const { naming, rest, plan } = await toolWords(cli)
  if (rest.length > 0) throw usage('too many arguments for "tools"')
  const isJoined = plan?.servers.every(({ name }) => name !== target)
  if (naming.length > 1 || isJoined) return describeTool(cli, await findTool(cli, naming, plan))
  const { items, unavailable } = await gather(cli, target, async (host, server) =>
    maskedList(host, await host.tools(server, { signal: cli.signal })),
  )
  const lines = byServer(items, 'tool', (tool) => [signature(tool), ...summaryLines(tool.description)])
  cli.out.result({ tools: items.map(withServer), unavailable }, lines)
  if (cli.flag('json')) return
  const sample = items.find(({ definition }) => definition.value.annotations?.readOnlyHint === true) ?? items[0]
  if (!sample) return cli.out.note('No tools.')
  const server = targetWords(cli, target ?? sample.server)
  cli.out.note(
    '',
    `Describe one: mcpmoor tools ${server.map(shellWord).join(' ')} TOOL`,
    `Call one:     ${exampleCall(server, sample.definition.value)}`,
  )
}

/** Prints one tool in full. */
export function describeTool(cli: Invocation, { host, server, target, name, tools }: FoundTool): void {
  const tool = named('tool', maskedList(host, tools), server, name, targetWords(cli, target))
  cli.out.result({ tools: [withServer(tool)], unavailable: [] }, description(tool, targetWords(cli, target)))
}

function description({ definition: { value: tool } }: Listed<Tool>, server: string[]): Text[] {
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
  const lines = parametersOf(root).flatMap((parameter): Text[] => {
    const { name, schema } = parameter
    const initial = annotation(schema, root, 'default')
    const about = annotation(schema, root, 'description')
    const notes = [
      isNeeded(parameter, root) ? ' (required)' : '',
      initial === undefined ? '' : ` (default ${JSON.stringify(initial)})`,
    ]
    return [
      ['  ', styled('cyan', oneLine(name)), `: ${typeLabel(schema, root, true)}`, notes],
      ...(typeof about === 'string' ? [`      ${oneLine(about)}`] : []),
    ]
  })
  return lines.length === 0 ? [] : ['', styled('bold', `${title}:`), ...lines]
}
