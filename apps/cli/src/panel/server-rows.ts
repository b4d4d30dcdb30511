import type { Host } from '@mcpmoor/host'
import type { ServerDetails } from '@mcpmoor/protocol'
import { statusText } from '../display/status.ts'
import { styled, type Text } from '../framework/text.ts'
import { type Health, heldBack } from '../servers/health.ts'
import { serverMask } from '../servers/server-words.ts'

const collator = new Intl.Collator('en', { numeric: true })

/** By name: every server of the plan, and the project entries that wait behind a server of the same name. */
export function serverRows(host: Host): Health[] {
  const { servers, waiting } = host.plan
  const rows = [...servers.map((planned) => ({ ...host.status(planned.name), planned })), ...waiting.map(heldBack)]
  return rows.sort((a, b) => collator.compare(a.name, b.name))
}

export const rowId = ({ planned: { name, scope, file } }: Health): string => JSON.stringify([name, scope, file])

export const lacksTools = ({ state, toolCount, held }: Health): boolean =>
  !held?.length && state.status === 'connected' && state.details.capabilities.tools !== undefined && toolCount === 0

export const NO_TOOLS = 'It says that it has tools, and lists none that may be used.'

/** The status, without the count that has a column of its own. */
export function statusCell(health: Health): Text {
  const status = statusText({ ...health, toolCount: undefined })
  if (health.held?.length) return [status, styled('yellow', ` · ${health.held.length} held`)]
  return lacksTools(health) ? styled('yellow', '! Connected, but no tools') : status
}

/** Masking is too slow to repeat at every redraw. */
const maskedDetails = new WeakMap<ServerDetails, ServerDetails>()

/** What a server has said of itself, with the texts that the panel shows masked. */
export function shownDetails(host: Host, { name, state }: Health): ServerDetails | undefined {
  if (!('details' in state)) return undefined
  const { details } = state
  if (!maskedDetails.has(details)) {
    const mask = serverMask(host, name)
    const maskTexts = <T extends object>(object: T) =>
      Object.fromEntries(
        Object.entries(object).map(([key, value]) => [key, typeof value === 'string' ? mask(value) : value]),
      ) as T
    maskedDetails.set(details, { ...maskTexts(details), info: details.info && maskTexts(details.info) })
  }
  return maskedDetails.get(details)
}
