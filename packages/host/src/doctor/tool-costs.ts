import { estimateTokens } from '@mcpmoor/output-limits'
import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { adaptTool } from '@mcpmoor/tool-schema'
import type { Host } from '../api.ts'
import { modelSettings } from '../model/settings.ts'

const LARGEST = 3

/** What a server's tool definitions take of a model's context, as estimated tokens. */
export interface ToolCosts {
  tokens: number
  /** The part that is listed from the start even with search on. */
  alwaysLoaded: number
  largest: { tool: string; tokens: number }[]
  /** `reason` completes "The tool is left out because…". */
  leftOut: { tool: string; reason: string }[]
}

/** For a server that is connected. Tools are counted as a model gets them, after they are adapted. */
export function toolCosts(
  host: Host,
  server: string,
  tools: RawJson<Tool>[] = host.knownTools(server).map(({ definition }) => definition),
): ToolCosts {
  const { maxDescriptionLength } = modelSettings(host.plan, {})
  const allLoaded = host.status(server).planned?.entry.alwaysLoad === true
  const costs: ToolCosts = { tokens: 0, alwaysLoaded: 0, largest: [], leftOut: [] }
  for (const definition of tools) {
    const { name: tool, _meta } = definition.value
    const adapted = adaptTool(definition, { maxDescriptionLength })
    if (!adapted.ok) {
      costs.leftOut.push({ tool, reason: adapted.reason })
      continue
    }
    const tokens = estimateTokens(adapted.definition.text)
    costs.tokens += tokens
    if (allLoaded || _meta?.['anthropic/alwaysLoad'] === true) costs.alwaysLoaded += tokens
    costs.largest.push({ tool, tokens })
  }
  return { ...costs, largest: costs.largest.sort((a, b) => b.tokens - a.tokens).slice(0, LARGEST) }
}
