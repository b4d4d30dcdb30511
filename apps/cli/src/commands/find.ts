import { oneLine, shellWord } from '@mcpmoor/diagnostics'
import { searchRegistry, sourcesOf } from '@mcpmoor/registry'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { clipped, styled, type Text } from '../framework/text.ts'
import { networkOptions } from '../registry/offer.ts'

const MAX_LINE_LENGTH = 200

export async function run(cli: Invocation): Promise<void> {
  const limit = cli.flag('limit') ? Number(cli.value('limit')) : undefined
  if (limit !== undefined && !(Number.isInteger(limit) && limit >= 1))
    throw usage('--limit must be a whole number from 1')
  const words = cli.args.join(' ')
  if (words.trim() === '') throw usage('WORDS is empty')
  const searching = searchRegistry(words, { ...networkOptions(cli), limit })
  const { servers: found, more } = await cli.out.progress.during('Searching the registry', searching)

  const servers = found.map((server) => {
    const { name, version, title, description, status } = server
    return { name, version, title, description, status, kinds: [...new Set(sourcesOf(server).map(({ kind }) => kind))] }
  })
  const shown = (text: string) => clipped(oneLine(text), MAX_LINE_LENGTH)
  const lines = servers.flatMap(({ name, version, description, status, kinds }): Text[] => [
    [
      styled('cyan', shown(name)),
      ` ${shown(version)}  `,
      styled('dim', kinds.join(', ') || 'cannot be added by its ID'),
      status === 'active' ? '' : styled('yellow', `  ${shown(status)}`),
    ],
    ...(description ? [`  ${shown(description)}`] : []),
  ])
  cli.out.result({ servers, more }, lines)
  const first = servers.find(({ kinds }) => kinds.length > 0)
  if (servers.length === 0) cli.out.tip("No server matches. One of the words has to be part of a server's ID.")
  if (more) cli.out.tip('\nThere may be more: add a word, or raise --limit.')
  if (first) cli.out.tip(`\nAdd one: mcpmoor add NAME --registry ${shellWord(shown(first.name))}`)
}
