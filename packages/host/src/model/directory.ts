import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { type AdaptedTool, type AdaptOptions, adaptTool, nameTools, type ToolNames } from '@mcpmoor/tool-schema'
import type { Host } from '../api.ts'

/** The names of tools that are gone stay reserved, up to this many: a server may invent new ones without end. */
const MAX_FORMER_TOOLS = 100_000

/** A tool as a model meets it. */
export interface ModelTool {
  name: string
  qualified: string
  server: string
  /** The server's own name for it. */
  tool: string
  /** Adapted, and still under the server's own name. */
  definition: RawJson<Tool>
  restoreArguments: (args: RawJson) => RawJson
  readOnly: boolean
  alwaysLoad: boolean
  maxChars: unknown
}

export interface Directory {
  tools: ModelTool[]
  /** Each tool under every name by which it can be called. Names are looked up, never split. */
  byName: Map<string, ModelTool>
  leftOut: { name: string; server: string; reason: string }[]
}

/** Gives a function that makes the directory of the tools known at that moment. Names stay the same from call to call. */
export function directoryMaker(
  host: Host,
  options: AdaptOptions,
  bareNames: boolean,
  reserved: string[],
): () => Directory {
  const history = new Map<string, ToolNames>()
  const adapted = new WeakMap<RawJson<Tool>, AdaptedTool<Tool>>()

  return () => {
    const statuses = host.statuses()
    const servers = statuses.map(({ name }) => name)
    const known = statuses.flatMap(({ name, planned }) =>
      host
        .knownTools(name)
        .map(({ definition }) => ({ server: name, tool: definition.value.name, definition, planned })),
    )
    const names = nameTools(known, { servers, history })
    if (history.size > known.length + MAX_FORMER_TOOLS) {
      const current = new Set(names)
      for (const [key, former] of history) if (!current.has(former)) history.delete(key)
    }
    const directory: Directory = { tools: [], byName: new Map(), leftOut: [] }

    known.forEach(({ server, tool, definition, planned }, index) => {
      const { short, qualified } = names[index] as ToolNames
      const result = adapted.get(definition) ?? adaptTool(definition, options)
      adapted.set(definition, result)
      if (!result.ok) return void directory.leftOut.push({ name: short, server, reason: result.reason })

      const { _meta, annotations } = definition.value
      // With one server, a tool's own name can mean nothing else.
      const bare = servers.length === 1 && !reserved.includes(tool) && !tool.includes('__')
      const entry: ModelTool = {
        name: bare && bareNames && /^[\w-]{1,64}$/.test(tool) ? tool : short,
        qualified,
        server,
        tool,
        definition: result.definition,
        restoreArguments: result.restoreArguments,
        readOnly: annotations?.readOnlyHint === true,
        alwaysLoad: planned?.entry.alwaysLoad === true || _meta?.['anthropic/alwaysLoad'] === true,
        maxChars: _meta?.['anthropic/maxResultSizeChars'],
      }
      directory.tools.push(entry)
      directory.byName.set(short, entry).set(qualified, entry)
      if (bare) directory.byName.set(tool, entry)
    })
    return directory
  }
}
