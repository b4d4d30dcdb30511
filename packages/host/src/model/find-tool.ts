import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import type { Signal } from '@mcpmoor/protocol'
import { qualifiedName } from '@mcpmoor/tool-schema'
import { unavailable } from '../connection/failure.ts'
import { refusal } from '../refusal.ts'
import { ignore, within } from '../waiting.ts'
import type { ModelTool } from './directory.ts'
import { OWN_NAMES } from './own-tools.ts'
import type { Shared } from './shared.ts'

/** How long a call waits for a server that is on its first attempt. */
export const FIRST_ATTEMPT_MS = 10_000
const RELIST_WAIT_MS = 5000

/** Finds a tool that the directory lacks: its server may not be up yet, or its list may be old. Or says why not. */
export async function findTool(shared: Shared, name: string, signal: Signal | undefined): Promise<ModelTool> {
  if (OWN_NAMES.includes(name))
    throw new McpmoorError('unknown-tool', `${name} is no server's tool`, { hint: 'call it directly' })
  const { host } = shared
  const statuses = host.statuses()
  // The name only tells which servers are worth waiting for. The tool itself is still looked up by its whole name.
  const likely = statuses.filter((status) => {
    const prefix = qualifiedName(status.name, '')
    return statuses.length === 1 || name.startsWith(prefix) || `mcp__${name}`.startsWith(prefix)
  })
  await host.settled({
    servers: (likely.length > 0 ? likely : statuses).map(({ name }) => name),
    timeoutMs: FIRST_ATTEMPT_MS,
    signal,
  })

  let trouble: unknown
  for (const { name: server, planned } of likely) {
    if (shared.directory.byName.has(name)) break
    const { state } = host.status(server)
    if ('reason' in state) trouble = refusal(server, planned, [])
    else if (state.status === 'connecting')
      trouble = new McpmoorError('connection-failed', `"${server}" is still connecting`, { server })
    else if (state.status === 'connected') {
      // The server may have announced the tool a moment ago, or may announce nothing.
      await within(host.tools(server, { age: 'fresh' }).catch(ignore), host.clock, RELIST_WAIT_MS, signal)
    } else {
      const now = (await host.connect(server, { signal })).state
      if ('error' in now) trouble = unavailable(server, now.error)
    }
  }

  const { byName, leftOut, tools } = shared.directory
  const found = byName.get(name)
  if (found) return found
  const reason = leftOut.find((tool) => name === tool.name || name === `mcp__${tool.name}`)?.reason
  if (reason) throw new McpmoorError('unknown-tool', `the tool ${name} is left out because ${reason}`)
  if (trouble instanceof McpmoorError) throw trouble
  const hint = didYouMean(
    name,
    tools.map((tool) => tool.name),
  )
  throw new McpmoorError('unknown-tool', `no tool is named "${name.slice(0, 200)}"`, {
    hint: hint ?? (shared.defers ? 'find one with search_tools' : undefined),
  })
}
