import { oneLine } from '@mcpmoor/diagnostics'
import { maskedList } from '@mcpmoor/host'
import { promptParameters } from '../arguments/prompt-arguments.ts'
import { byServer, summaryLines, withServer } from '../display/by-server.ts'
import type { Invocation } from '../framework/context.ts'
import { styled } from '../framework/text.ts'
import { gather } from '../servers/each-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const { items, unavailable } = await gather(cli, cli.args[0], async (host, server) =>
    maskedList(host, await host.prompts(server, { signal: cli.signal })),
  )
  const lines = byServer(items, 'prompt', (prompt) => {
    const names = promptParameters(prompt).map(({ name, required }) => (required ? name : `${name}?`))
    return [
      [styled('bold', oneLine(prompt.name)), `(${oneLine(names.join(', '))})`],
      ...summaryLines(prompt.description),
    ]
  })
  cli.out.result({ prompts: items.map(withServer), unavailable }, lines)
  cli.out.tip(...(items.length > 0 ? ['', 'Print one: mcpmoor prompt SERVER PROMPT key=value'] : ['No prompts.']))
}
