import { didYouMean } from '@mcpmoor/diagnostics'
import { type ContextOptions, type Host, type Listed, maskedList } from '@mcpmoor/host'
import { type Prompt, RPC, RpcError } from '@mcpmoor/protocol'
import { adaptPrompt, nameTools, qualifiedName, type ToolNames } from '@mcpmoor/tool-schema'

interface NamedPrompt extends Listed<Prompt> {
  /** The first is the one that is listed. */
  names: string[]
}

/** Names the prompts of all servers as tools are named, and finds them again. */
export function promptFinder(host: Host, bareNames: boolean) {
  const history = new Map<string, ToolNames>()
  let latest: NamedPrompt[] = []

  async function gather(context: ContextOptions): Promise<NamedPrompt[]> {
    const prompts = maskedList(host, await host.prompts(undefined, context), 'model')
    const servers = host.statuses().map(({ name }) => name)
    const ids = prompts.map(({ server, definition }) => ({ server, tool: definition.value.name }))
    const names = nameTools(ids, { servers, history })
    return (latest = prompts.map((prompt, index) => {
      const { short, qualified } = names[index] as ToolNames
      const bare = servers.length === 1 ? [prompt.definition.value.name] : []
      return { ...prompt, names: bareNames ? [...bare, short, qualified] : [short, qualified, ...bare] }
    }))
  }

  return {
    list: async (context: ContextOptions) =>
      (await gather(context)).map(({ definition, names }) => adaptPrompt(definition).with({ name: names[0] })),

    async find(name: string, context: ContextOptions): Promise<{ server: string; name: string }> {
      const matches = ({ names }: NamedPrompt) => names.includes(name)
      const found = latest.find(matches) ?? (await gather(context)).find(matches)
      if (found) return { server: found.server, name: found.definition.value.name }
      // The host refuses a prompt that a lock holds, and says why.
      for (const { name: server, held = [] } of host.statuses()) {
        const isNamed = (own: string) => own === name || [name, `mcp__${name}`].includes(qualifiedName(server, own))
        const prompt = held.find((item) => item.kind === 'prompts' && isNamed(item.name))
        if (prompt) return { server, name: prompt.name }
      }
      const hint = didYouMean(
        name,
        latest.flatMap(({ names }) => names[0] ?? []),
      )
      throw new RpcError(RPC.invalidParams, `no prompt is named "${name.slice(0, 200)}"${hint ? `; ${hint}` : ''}`)
    },
  }
}
