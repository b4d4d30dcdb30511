import { oneLine } from '@mcpmoor/diagnostics'
import { type Listed, maskedList } from '@mcpmoor/host'
import type { Resource, ResourceTemplate } from '@mcpmoor/protocol'
import { byServer, summaryLines, withServer } from '../display/by-server.ts'
import type { Invocation } from '../framework/context.ts'
import { styled } from '../framework/text.ts'
import { gather } from '../servers/each-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const { signal } = cli
  const { items: lists, unavailable } = await gather(cli, cli.args[0], async (host, server) => [
    {
      resources: maskedList(host, await host.resources(server, { signal })),
      templates: maskedList(host, await host.resourceTemplates(server, { signal })),
    },
  ])
  const all = lists.flatMap<Listed<Resource | ResourceTemplate>>(({ resources, templates }) => [
    ...resources,
    ...templates,
  ])
  const json = {
    resources: lists.flatMap(({ resources }) => resources.map(withServer)),
    resourceTemplates: lists.flatMap(({ templates }) => templates.map(withServer)),
    unavailable,
  }
  const lines = byServer(all, 'resource', ({ uri, uriTemplate, name, mimeType, description }) => {
    const facts = [name, mimeType, uri === undefined && 'template'].filter((fact) => typeof fact === 'string')
    return [
      [styled('bold', oneLine(String(uri ?? uriTemplate))), `  ${oneLine(facts.join(' · '))}`],
      ...summaryLines(description),
    ]
  })
  cli.out.result(json, lines)
  cli.out.tip(...(all.length > 0 ? ['', 'Print one: mcpmoor read SERVER URI'] : ['No resources.']))
}
