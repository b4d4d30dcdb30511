import { createIndex, type ToolIndex } from '@mcpmoor/tool-search'
import type { ModelTool } from './directory.ts'

const MAX_INDEXES = 32

/** The one that was used last comes first. */
const recent: { tools: ModelTool[]; index: ToolIndex<ModelTool> }[] = []

/**
 * An index of exactly these tools, for a gateway's user. An index is most of what a user would cost, so those with the
 * same tools have the same one, and only a few are kept.
 */
export function sharedIndexOf(tools: ModelTool[]): ToolIndex<ModelTool> {
  const at = recent.findIndex(
    (kept) => kept.tools.length === tools.length && kept.tools.every((tool, place) => tool === tools[place]),
  )
  const [found = { tools, index: createIndex(tools) }] = at < 0 ? [] : recent.splice(at, 1)
  if (recent.unshift(found) > MAX_INDEXES) recent.pop()
  return found.index
}
