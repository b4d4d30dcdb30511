import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { maskedList } from '@mcpmoor/host'
import { readText, writeAtomic } from '@mcpmoor/store'
import { type ServerTools, typeScriptFor } from '@mcpmoor/tool-schema'
import { mkdirSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { counted } from '../framework/text.ts'
import { gather } from '../servers/each-server.ts'

const MARK = 'Written by `mcpmoor types`'

export async function run(cli: Invocation): Promise<void> {
  const output = cli.value('output')
  const file = output === undefined || output === '-' ? undefined : resolve(cli.cwd, output)
  if (file) checkReplaceable(file)

  const servers: ServerTools[] = []
  for (const target of cli.args.length > 0 ? new Set(cli.args) : [undefined]) {
    const { items, unavailable } = await gather(cli, target, async (host, server) => {
      const tools = maskedList(host, await host.tools(server, { signal: cli.signal }))
      return [{ server, tools: tools.map(({ definition }) => definition.value) }]
    })
    servers.push(...items)
    // A server without types takes any arguments, so leaving one out would switch its checks off unseen.
    const [first] = unavailable.filter(({ code }) => code !== 'needs-approval' && code !== 'blocked')
    if (first) {
      const hint = 'mend it, or name the servers that you want'
      const { code, server } = first
      throw new McpmoorError(code, `no types were written: "${server}" gave no tools`, { hint, server })
    }
  }
  if (servers.length === 0)
    throw new McpmoorError('not-configured', 'there is no server to describe', { hint: 'see "mcpmoor list"' })

  const source = typeScriptFor(servers)
  const summary = { servers: servers.map(({ server }) => server), tools: servers.flatMap(({ tools }) => tools).length }
  if (!file) return cli.flag('json') ? cli.out.json({ ...summary, source }) : cli.out.data(source)
  try {
    mkdirSync(dirname(file), { recursive: true })
    await writeAtomic(file, source, { mode: 0o644 })
  } catch (error) {
    throw error instanceof McpmoorError
      ? error
      : new McpmoorError('not-saved', `${file} was not saved: ${messageOf(error)}`)
  }
  cli.out.result({ ...summary, file }, [
    `Wrote the types of ${counted(summary.tools, 'tool')} of ${counted(servers.length, 'server')} to ${file}`,
  ])
}

function checkReplaceable(file: string): void {
  const { text, problem } = readText(file)
  if (problem) throw usage(`${file} ${problem.message}`)
  if (!text?.trim() || text.includes(MARK)) return
  throw new McpmoorError('already-exists', `${file} was not written by "mcpmoor types"`, {
    hint: 'choose another file, or delete it first',
  })
}
