import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import type { ListItems, ListName, Resource, ResourceTemplate } from '@mcpmoor/protocol'
import { dateOf, ignore, LISTS, within } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import type { Listed, ListOptions } from './api.ts'
import { runChain } from './chain.ts'
import { offers } from './connection/catalog.ts'
import type { UpstreamServer } from './connection/upstream-server.ts'
import type { ServerPool } from './pool.ts'
import type { Next } from './dispatch.ts'

/** A cached list of prompts or templates that is empty, though the server offers its kind, is believed for this long. */
const EMPTY_LIST_MS = 60 * 60_000
/** And a cached list of resources, from a server that does not say that they change. */
const RESOURCES_MS = 5 * 60_000
/** Claude Code keeps this name for its own skills. */
const SERVER_WITHOUT_PROMPTS = 'anthropic-skills'

/** A page of an MCP app is for a host to draw, not for anyone to read. */
function isAppPage({ uri, uriTemplate, mimeType }: Resource | ResourceTemplate): boolean {
  return (
    /^ui:\/\//i.test(scalarText(uri ?? uriTemplate)) ||
    /^text\/html\s*;\s*profile="?mcp-app/i.test(scalarText(mimeType))
  )
}

type Items<Name extends ListName> = Listed<ListItems[Name]>[]

/** The items known at this moment that are meant to be seen. */
function known<Name extends ListName>(
  pool: ServerPool,
  server: UpstreamServer,
  list: Name,
  appPages = false,
): Items<Name> {
  if (list === 'tools') return pool.toolsOf(server).listed as Items<Name>
  if (list === 'prompts' && server.name === SERVER_WITHOUT_PROMPTS) return []
  return server
    .passed(list)
    .filter(({ value }) => appPages || list === 'prompts' || !isAppPage(value as Resource))
    .map((definition) => ({ server: server.name, definition }))
}

/** Asks the server for a list, unless the one at hand can be given: it is cached or within its `ttlMs`, or changes are announced. */
async function update(pool: ServerPool, name: string, list: ListName, { signal, age }: ListOptions): Promise<void> {
  const { server, lifecycle } = pool.get(name)
  const check = age !== 'known' && lifecycle.checkCredentials()
  if (check) await check
  const { connection, catalog, details } = server
  const { state, client } = connection
  const { clock } = pool.runtime
  const held = catalog.lists[list]
  if (age === 'known' || (age === 'held' && held)) return
  if ((client || state.status === 'cached') && details && !offers(details, list)) return
  const { expiry } = lifecycle
  if (client && held && age !== 'fresh') {
    if (list === 'tools')
      return void (await within(Promise.resolve(expiry.renewTools('list')), clock, undefined, signal))
    if (expiry.isPromised(list)) return
  }
  const cachedMs = state.status === 'cached' ? Math.abs(dateOf(clock) - state.since) : undefined
  // Resources are data. Where a server says that its own change, they may have done so a moment after they were cached.
  const { listChanged, subscribe } = details?.capabilities.resources ?? {}
  const old =
    list === 'resources'
      ? listChanged || subscribe || Number(cachedMs) > RESOURCES_MS
      : Number(cachedMs) > EMPTY_LIST_MS
  const doubted = old && !expiry.isPromised(list)
  if (cachedMs !== undefined && held && !(doubted && list === 'resources' && held.length > 0)) {
    const doubtful = doubted && held.length === 0
    if (age === 'fresh' || doubtful || expiry.hasExpired(list))
      await within(lifecycle.renew(), clock, undefined, signal)
  } else if (list === 'tools' && !client) await connection.ready(signal, false)
  else {
    expiry.asking(list)
    await server.refresh(list, signal).catch((error: unknown) => {
      if (!catalog.lists[list] || signal?.aborted) throw error
    })
  }
}

/** For a list at hand: its form as a result, and what middleware last made of it. Unchanged lists keep their identity. */
const forms = new WeakMap<Listed<unknown>[], { result: RawJson; text?: string; items?: Listed<unknown>[] }>()

function formOf(list: ListName, items: Listed<unknown>[]) {
  const form = forms.get(items) ?? { result: RawJson.from({ [list]: items.map(({ definition }) => definition) }) }
  forms.set(items, form)
  return form
}

/** The items of a list result. Those that middleware left alone are the same objects as before. */
function itemsIn(result: RawJson, server: string, list: ListName, given: Listed<unknown>[]): Listed<unknown>[] {
  const form = formOf(list, given)
  if (result.text === form.result.text) return given
  if (result.text === form.text && form.items) return form.items
  const earlier = new Map([...given, ...(form.items ?? [])].map((item) => [item.definition.text, item]))
  const items = (result.get(list)?.items() ?? [])
    .filter(({ value }) => isObject(value) && typeof value[LISTS[list].key] === 'string')
    .map((definition) => earlier.get(definition.text) ?? { server, definition })
  return Object.assign(form, { text: result.text, items }).items
}

/**
 * One server's list, as the chain gives it. With `waitMs`, it is part of a list of all: it gives what the server gives
 * in that time, or else what it gave before, and leaves a failed server be.
 */
export async function listOf<Name extends ListName>(
  pool: ServerPool,
  server: string,
  list: Name,
  options: ListOptions,
  share?: { waitMs: number | undefined },
): Promise<Items<Name>> {
  const {
    clock,
    options: { middleware },
  } = pool.runtime
  const fetch = async (name: string) => {
    const upstream = pool.get(name).server
    if (!share) await update(pool, name, list, options)
    else if (!('error' in upstream.connection.state))
      await within(update(pool, name, list, { age: options.age }).catch(ignore), clock, share.waitMs, options.signal)
    return known(pool, upstream, list, options.appPages)
  }
  // The built-in steps do nothing to a list, since the rules are applied to each as it arrives.
  if (!middleware?.length) return fetch(server)

  let given: Listed<unknown>[] = []
  const perform: Next = async (operation) => formOf(list, (given = await fetch(operation.server))).result
  try {
    const operation = { method: LISTS[list].method, server, params: {} }
    return itemsIn(await runChain(operation, { pool, options, perform, began: 0 }), server, list, given) as Items<Name>
  } catch (error) {
    if (!share || options.signal?.aborted) throw error
    if (!(error instanceof McpmoorError))
      pool.runtime.emit({ type: 'warning', server, message: `its ${list} are left out: ${messageOf(error)}` })
    return []
  }
}
