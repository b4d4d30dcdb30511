import type { Plan } from '@mcpmoor/loader'
import type { Tool } from '@mcpmoor/protocol'
import { nameTools } from '@mcpmoor/tool-schema'

const serverNames = ({ servers }: Plan) => servers.map(({ name }) => name)

/** The servers that a name of the gateway's may belong to, the likeliest first, each with the rest of the name. */
export function serversFor(plan: Plan, name: string): { server: string; tool: string }[] {
  const servers = serverNames(plan)
  const prefixes = nameTools(
    servers.map((server) => ({ server, tool: 'x' })),
    { servers },
  ).map(({ qualified }) => qualified.slice('mcp__'.length, qualified.lastIndexOf('__x')))
  const readings = name.startsWith('mcp__') ? [name.slice('mcp__'.length), name] : [name]
  const fits = servers.flatMap((server, index) => {
    const prefix = prefixes[index] ?? ''
    return readings.flatMap((reading) => {
      // A name that was too long ends in a fingerprint, and has only the start of its server's.
      const head = /^(.+?)__.*_[a-z\d]{6}$/.exec(reading)?.[1]
      const start = reading.startsWith(`${prefix}__`) ? prefix : head && prefix.startsWith(head) ? head : undefined
      return start ? [{ server, tool: reading.slice(start.length + 2), rank: start === prefix ? start.length : 0 }] : []
    })
  })
  return fits.sort((a, b) => b.rank - a.rank)
}

/** The server's own name for the tool that the gateway lists as `name`. */
export function toolNamed(plan: Plan, server: string, tools: Tool[], name: string): string | undefined {
  const ids = tools.map((tool) => ({ server, tool: tool.name }))
  const names = nameTools(ids, { servers: serverNames(plan) })
  return ids[names.findIndex(({ short, qualified }) => short === name || qualified === name)]?.tool
}
