import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { type Host, type Listed, maskedList } from '@mcpmoor/host'
import type { ModelView } from '@mcpmoor/host/model'
import type { Plan } from '@mcpmoor/loader'
import type { Tool } from '@mcpmoor/protocol'
import { matchName, type ScriptToolName, type ScriptTools } from '@mcpmoor/script'
import { ResultShapes } from '@mcpmoor/script/shapes'
import { adaptTool, nameTools, qualifiedName, toolSignature } from '@mcpmoor/tool-schema'
import type { Invocation } from '../framework/context.ts'
import { isUrl } from '../specs/words.ts'
import { commandHost } from './command-host.ts'
import { useServer } from './use-server.ts'

interface OpenServer {
  host: Host
  server: string
  tools: Listed<Tool>[]
}

const nameOf = ({ definition }: Listed<Tool>) => definition.value.name

/** The configured servers for a script, each reached as `call` reaches it, and only once the script uses it. */
export function scriptTools(cli: Invocation, plan: Plan, timeoutMs: number | undefined): ScriptTools {
  const servers = plan.servers.map(({ name }) => name)
  const opened = new Map<string, Promise<OpenServer>>()
  const shapes = new ResultShapes()
  let view: Promise<ModelView> | undefined

  async function connect(name: string): Promise<OpenServer> {
    // `call` takes a URL too, which would give a script the network.
    if (isUrl(name)) throw new McpmoorError('unknown-server', 'a script can use only configured servers')
    const { host, server } = await useServer(cli, name, plan)
    return { host, server, tools: maskedList(host, await host.tools(server, { signal: cli.signal }), 'model') }
  }

  function open(written: string): Promise<OpenServer> {
    const name = matchName(written, servers, String) ?? written
    const server = opened.get(name) ?? connect(name)
    opened.set(name, server)
    return server
  }

  /** A tool by the name under which a model finds it. */
  async function byWholeName(name: string): Promise<OpenServer & { tool: string }> {
    const isLikely = (server: string) => [name, `mcp__${name}`].some((it) => it.startsWith(qualifiedName(server, '')))
    const known: string[] = []
    for (const likely of servers.length === 1 ? servers : servers.filter(isLikely)) {
      const found = await open(likely)
      const ids = found.tools.map((listed) => ({ server: likely, tool: nameOf(listed) }))
      const names = nameTools(ids, { servers })
      const id = ids.find(({ tool }, at) => [tool, names[at]?.short, names[at]?.qualified].includes(name))
      if (id) return { ...found, tool: id.tool }
      known.push(...names.map(({ short }) => short))
    }
    throw new McpmoorError('unknown-tool', `no tool is named "${name}"`, { hint: didYouMean(name, known) })
  }

  async function find({ server, tool }: ScriptToolName) {
    const found = server === undefined ? await byWholeName(tool) : { ...(await open(server)), tool }
    const listed = matchName(found.tool, found.tools, nameOf)
    // A script that a model wrote has the arguments of the schema that a model is shown.
    const adapted = listed && adaptTool(listed.definition)
    const name = listed ? nameOf(listed) : found.tool
    return { ...found, tool: name, key: `${found.server}\0${name}`, listed, adapted: adapted?.ok ? adapted : undefined }
  }

  async function openView(): Promise<ModelView> {
    const [{ createModelView }, { withoutGateways }] = await Promise.all([
      import('@mcpmoor/host/model'),
      import('@mcpmoor/serve'),
    ])
    const view = createModelView(commandHost(cli, withoutGateways(plan), { cache: true }))
    cli.onExit(() => view.close())
    return view
  }

  return {
    async call(name, args, signal) {
      const { host, server, tool, key, adapted } = await find(name)
      // The host refuses a tool that it does not list, and knows why: denied, hidden or mistyped.
      const result = await host.call(server, tool, adapted?.restoreArguments(args) ?? args, { signal, timeoutMs })
      shapes.note(key, args, result)
      return result
    },
    search: async (query, limit, signal) => (await (view ??= openView())).search(query, limit, { signal }),
    async describe(name) {
      const { server, tool, tools, key, listed, adapted } = await find(name)
      if (!listed) {
        const hint = didYouMean(tool, tools.map(nameOf))
        throw new McpmoorError('unknown-tool', `"${server}" has no tool named "${tool}"`, { hint, server })
      }
      return toolSignature(server, { ...listed.definition.value, ...adapted?.definition.value }, shapes.get(key))
    },
  }
}
