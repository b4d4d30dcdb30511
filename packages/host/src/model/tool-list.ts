import type { Tool } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { adaptTool } from '@mcpmoor/tool-schema'
import { serverNames } from './briefing.ts'
import { RESULT_TOOLS, searchTools, TASK_TOOL, WAIT_TOOL } from './own-tools.ts'
import type { Shared } from './shared.ts'

/** The tools that a model starts with, as things stand. */
export function toolList({ host, options, settings, directory, defers }: Shared): RawJson<Tool>[] {
  const { profile = 'claude' } = options
  const statuses = host.statuses()
  const missing = statuses.some(
    ({ state, toolCount }) => ['idle', 'connecting'].includes(state.status) && toolCount === undefined,
  )
  const own = [
    ...(defers ? searchTools(serverNames(statuses), profile !== 'claude') : []),
    ...RESULT_TOOLS,
    ...(settings.backgroundMs ? [TASK_TOOL] : []),
    ...(!defers && missing ? [WAIT_TOOL] : []),
  ].flatMap((tool) => {
    const adapted = adaptTool(RawJson.from<Tool>(tool), { profile, maxDescriptionLength: Infinity })
    return adapted.ok ? [adapted.definition] : []
  })
  const theirs = directory.tools
    .filter(({ alwaysLoad }) => alwaysLoad || !defers)
    .map(({ name, definition }) => definition.with({ name }))
  return defers ? [...own, ...theirs] : [...theirs, ...own]
}
