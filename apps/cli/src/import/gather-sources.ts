import { blockSource, CLIENT_TITLES, clientSources, fileSource, IMPORT_CLIENTS, type Source } from '@mcpmoor/clients'
import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { readText } from '../framework/read-input.ts'
import { planOptions } from '../servers/plan-options.ts'

async function sourcesNamed(cli: Invocation, word: string, alone: boolean): Promise<Source[]> {
  const options = planOptions(cli)
  const client = IMPORT_CLIENTS.find((id) => id === word)
  if (client) {
    const { sources, looked } = clientSources(client, options)
    if (sources.length > 0) return sources
    const [message, hint] = [`no file of ${CLIENT_TITLES[client]} was found`, `looked for ${looked.join(', ')}`]
    if (alone) throw new McpmoorError('not-configured', message, { hint })
    cli.out.warn(message)
    return []
  }
  if (/^\s*[{"]/.test(word)) return [blockSource(word)]
  if (word === '-') {
    if (cli.stdin.isTTY) cli.out.note('Paste the block, then press Enter and Ctrl-D.')
    return [blockSource(await readText(cli, word))]
  }
  const file = resolve(cli.cwd, word)
  if (/[\\/.]/.test(word) || existsSync(file)) return [fileSource(file, await readText(cli, word), options)]
  if (word === 'claude-code')
    throw usage("Claude Code's servers need no import", 'mcpmoor reads the same files; see "mcpmoor list"')
  const hint = didYouMean(word, IMPORT_CLIENTS) ?? `the clients are ${IMPORT_CLIENTS.join(', ')}`
  throw usage(`"${word}" is neither a client nor a file`, hint)
}

/** What the words of `import` name; every client's files when there are none. */
export async function gatherSources(cli: Invocation, words: string[]): Promise<Source[]> {
  if (words.length === 0) return IMPORT_CLIENTS.flatMap((client) => clientSources(client, planOptions(cli)).sources)
  const sources: Source[] = []
  for (const word of new Set(words)) sources.push(...(await sourcesNamed(cli, word, words.length === 1)))
  return sources
}
