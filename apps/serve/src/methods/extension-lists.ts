import { messageOf } from '@mcpmoor/diagnostics'
import type { ContextOptions, Host, Listed } from '@mcpmoor/host'
import { extensionOf } from '@mcpmoor/protocol/internal'
import type { RawJson } from '@mcpmoor/raw-json'

/** A list of all servers waits this long for one that is starting, and as long again for a slow answer. */
const WAIT_MS = 5000
const MAX_PAGES = 1000

type Extension = 'tasks' | 'skills' | 'events'

/** The servers that declare an extension. One that is known from the cache is not started for this. */
export async function serversWith(host: Host, extension: Extension, { signal }: ContextOptions): Promise<string[]> {
  await host.settled({ timeoutMs: WAIT_MS, signal })
  return host
    .statuses()
    .filter(({ state }) => 'details' in state && extensionOf(state.details.capabilities, extension))
    .map(({ name }) => name)
}

/** The skills or the event types of every server that answers. */
export async function listOfAll(
  host: Host,
  list: 'skills' | 'events',
  context: ContextOptions,
  warn: (message: string) => void,
): Promise<Listed<Record<string, unknown>>[]> {
  const lists = (await serversWith(host, list, context)).map(async (server) => {
    const page = (params: object) => host.request(server, `${list}/list`, params, { ...context, timeoutMs: WAIT_MS })
    try {
      return (await listPages(list, page)).map((definition) => ({ server, definition }))
    } catch (error) {
      if (!context.signal?.aborted) warn(`${server}: its ${list} are left out: ${messageOf(error)}`)
      return []
    }
  })
  return (await Promise.all(lists)).flat()
}

async function listPages(list: 'skills' | 'events', page: (params: object) => Promise<RawJson>) {
  const key = list === 'skills' ? 'uri' : 'name'
  const items: RawJson<Record<string, unknown>>[] = []
  const cursors = new Set<string>()
  for (let cursor: string | undefined; ; cursors.add(cursor)) {
    if (cursors.size >= MAX_PAGES) throw new Error(`the list went on past ${MAX_PAGES} pages`)
    const result = await page({ cursor })
    for (const item of result.get(list)?.items<Record<string, unknown>>() ?? [])
      if (typeof item.get(key)?.value === 'string') items.push(item)
    const next = result.get('nextCursor')?.value
    if (typeof next !== 'string' || next === '' || cursors.has(next)) return items
    cursor = next
  }
}
