import type { Clock, ListItems, ListName, Resource, ResourceTemplate } from '@mcpmoor/protocol'
import { scalarText } from '@mcpmoor/raw-json'
import type { Listed, ListOptions } from './api.ts'
import { offers } from './connection/catalog.ts'
import type { Server } from './connection/server.ts'
import { ignore, within } from './waiting.ts'

/** Claude Code keeps this name for its own skills. */
const SERVER_WITHOUT_PROMPTS = 'anthropic-skills'

/** A page of an MCP app is for a host to draw, not for anyone to read. */
function isAppPage({ uri, uriTemplate, mimeType }: Resource | ResourceTemplate): boolean {
  return (
    /^ui:\/\//i.test(scalarText(uri ?? uriTemplate)) ||
    /^text\/html\s*;\s*profile="?mcp-app/i.test(scalarText(mimeType))
  )
}

/** The items known at this moment that are meant to be seen. */
export function known<Name extends ListName>(server: Server, list: Name, appPages = false): Listed<ListItems[Name]>[] {
  if (list === 'tools') return server.tools.listed as Listed<ListItems[Name]>[]
  if (list === 'prompts' && server.name === SERVER_WITHOUT_PROMPTS) return []
  return (server.catalog.lists[list] ?? [])
    .filter(({ value }) => appPages || list === 'prompts' || !isAppPage(value as Resource))
    .map((definition) => ({ server: server.name, definition }))
}

/** Whether the list that we hold can be given without asking: it is cached, or the server tells us when it changes. */
function isCurrent(server: Server, list: ListName, age: ListOptions['age']): boolean {
  const { link, catalog, details } = server
  if (age === 'held' && catalog.lists[list]) return true
  if (age === 'fresh' && link.client) return false
  if (link.state.status !== 'cached' && !link.client) return false
  if (details && !offers(details, list)) return true
  return catalog.lists[list] !== undefined && (list === 'tools' || !link.client)
}

export async function listOne<Name extends ListName>(
  server: Server,
  list: Name,
  { signal, appPages, age }: ListOptions = {},
) {
  if (!isCurrent(server, list, age)) {
    if (list === 'tools' && !server.link.client) await server.link.ready(signal)
    else {
      await server.refresh(list, signal).catch((error: unknown) => {
        if (!server.catalog.lists[list] || signal?.aborted) throw error
      })
    }
  }
  return known(server, list, appPages)
}

/** One server's part of a list of all: what it gives within `waitMs`, else what it gave before. A failed one is left be. */
export async function listShare<Name extends ListName>(
  server: Server,
  list: Name,
  clock: Clock,
  waitMs: number | undefined,
  { signal, appPages, age }: ListOptions,
) {
  if (!('error' in server.link.state)) await within(listOne(server, list, { age }).catch(ignore), clock, waitMs, signal)
  return known(server, list, appPages)
}
