import type { Host, Listed } from '@mcpmoor/host'
import type { Plan } from '@mcpmoor/loader/internal'
import type { Tool } from '@mcpmoor/protocol'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { isJoinedName } from '../specs/words.ts'
import { commandPlan } from './plan-options.ts'
import { useServer } from './use-server.ts'

export interface FoundTool {
  host: Host
  server: string
  /** The server as a further command is to name it. */
  target: string
  /** The server's own name for the tool, or what was typed if it has no such tool. */
  name: string
  tools: Listed<Tool>[]
}

/** The words of a command that name a tool, and those after them. `SERVER TOOL` may be one word, `server__tool`. */
export async function toolWords(cli: Invocation): Promise<{ naming: string[]; rest: string[]; plan?: Plan }> {
  const [first = ''] = cli.args
  const plan = isJoinedName(first) ? await commandPlan(cli) : undefined
  const length = plan && !plan.servers.some(({ name }) => name === first) ? 1 : 2
  return { naming: cli.args.slice(0, length), rest: cli.args.slice(length), plan }
}

/** Connects to the server of the tool that `naming` names. */
export async function findTool(cli: Invocation, naming: string[], known?: Plan): Promise<FoundTool> {
  const [first = '', second] = naming
  const typed = second ?? first

  async function lookIn(target: string, otherwise: string): Promise<FoundTool> {
    const { host, server } = await useServer(cli, target, known)
    if (second === undefined && target === first) throw usage('TOOL is missing', 'see "mcpmoor call --help"')
    const tools = await cli.out.progress.during(`Connecting to ${server}`, host.tools(server, { signal: cli.signal }))
    const isOwn = second !== undefined && (!isJoinedName(typed) || has(tools, typed))
    if (isOwn) return { host, server, target, name: typed, tools }
    const { toolNamed } = await import('./gateway-names.ts')
    const definitions = tools.map(({ definition }) => definition.value)
    return { host, server, target, name: toolNamed(host.plan, server, definitions, typed) ?? otherwise, tools }
  }

  if (second !== undefined || !isJoinedName(first)) return lookIn(first, typed)
  known ??= await commandPlan(cli)
  let nearest: FoundTool | undefined
  for (const { server, tool } of (await import('./gateway-names.ts')).serversFor(known, first)) {
    const found = await lookIn(server, tool)
    if (has(found.tools, found.name)) return found
    nearest ??= found
  }
  // This says that there is no such server.
  return nearest ?? lookIn(first.replace(/^mcp__/, '').split('__', 1)[0] ?? '', '')
}

const has = (tools: Listed<Tool>[], name: string) => tools.some(({ definition }) => definition.value.name === name)
