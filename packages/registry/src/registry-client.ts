import { attempt, McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import * as z from 'zod/mini'
import { download, type NetworkOptions } from './download.ts'
import { type ServerJson, serverJson } from './server-json.ts'
import { inShape, maybe } from './shape.ts'

const OFFICIAL_REGISTRY = 'https://registry.modelcontextprotocol.io'
const OFFICIAL_META = 'io.modelcontextprotocol.registry/official'
const SERVER_ID = /^([a-zA-Z0-9.-]+\/[a-zA-Z0-9._-]+)(?:@(?!\.+$)(\S+))?$/
const MAX_ANSWER_BYTES = 32 * 2 ** 20
const MAX_REASON_LENGTH = 200
const PAGE_SIZE = 100
const MAX_PAGES = 50
const DEFAULT_LIMIT = 20
/** Most names hold these, so asking for one would page through the whole registry. */
const COMMON_WORD = /^(mcp|servers?|io|com)$/

const listing = z.object({
  server: serverJson,
  _meta: maybe(
    z.object({ [OFFICIAL_META]: maybe(z.object({ status: maybe(z.string()), statusMessage: maybe(z.string()) })) }),
  ),
})
const page = z.object({
  servers: z.nullable(z.array(z.unknown())),
  metadata: maybe(z.object({ nextCursor: maybe(z.string()) })),
})

/** One version of a server. All of its text is the publisher's. */
export interface Listing extends ServerJson {
  /** `active`, `deprecated` or `deleted`. */
  status: string
  statusMessage?: string
}

function listingOf({ server, _meta }: z.output<typeof listing>): Listing {
  const { status = 'active', statusMessage } = _meta?.[OFFICIAL_META] ?? {}
  return { ...server, status, statusMessage }
}

/** The registry in `MCPMOOR_REGISTRY_URL`, or the official one. */
export function registryUrl(env: NetworkOptions['env']): URL {
  const written = env.MCPMOOR_REGISTRY_URL?.trim() || OFFICIAL_REGISTRY
  if (!/^https?:\/\//i.test(written) || !URL.canParse(written))
    throw new McpmoorError('usage', 'MCPMOOR_REGISTRY_URL is no URL', { hint: 'start it with https://' })
  const url = new URL(written)
  url.pathname = url.pathname.replace(/(\/v0(\.1)?(\/servers)?)?\/*$/, '/')
  return url
}

const nameOf = (options: NetworkOptions) => `the registry at ${registryUrl(options.env).host}`
const noRegistry = (options: NetworkOptions) =>
  new McpmoorError('connection-failed', `${nameOf(options)} does not answer as an MCP registry does`, {
    hint: 'check MCPMOOR_REGISTRY_URL',
  })

/** The JSON at a path of the API; `undefined` for a 404. */
async function ask(path: string, options: NetworkOptions): Promise<Record<string, unknown> | undefined> {
  const url = new URL(`v0.1/${path}`, registryUrl(options.env))
  const { status, body } = await download(url, { what: nameOf(options), maxBytes: MAX_ANSWER_BYTES }, options)
  const value = attempt((): unknown => JSON.parse(new TextDecoder().decode(body)))
  if (status === 404) return undefined
  if (status === 200) {
    if (isObject(value)) return value
    throw noRegistry(options)
  }
  // The API's description has `error`, and the official registry answers with RFC 9457's `detail`.
  const said = isObject(value) ? (value.detail ?? value.error) : undefined
  const reason = typeof said === 'string' ? `: ${oneLine(said).slice(0, MAX_REASON_LENGTH)}` : ''
  throw new McpmoorError('connection-failed', `${nameOf(options)} answered with HTTP ${status}${reason}`, {
    hint: status === 429 || status >= 500 ? 'try again later' : undefined,
  })
}

/** The latest version of each server whose name holds `word`, a page at a time. One faulty entry hides no other. */
async function* pagesFor(word: string, options: NetworkOptions): AsyncGenerator<{ found: Listing[]; more: boolean }> {
  const cursors = new Set<string>()
  const query = new URLSearchParams({ search: word, version: 'latest', limit: String(PAGE_SIZE) })
  for (;;) {
    const { data } = z.safeParse(page, await ask(`servers?${query.toString()}`, options))
    if (!data) throw noRegistry(options)
    const cursor = data.metadata?.nextCursor
    const found = (data.servers ?? []).flatMap((item) => z.safeParse(listing, item).data ?? []).map(listingOf)
    yield { found, more: Boolean(cursor) }
    if (!cursor || cursors.has(cursor) || cursors.add(cursor).size >= MAX_PAGES) return
    query.set('cursor', cursor)
  }
}

/**
 * The servers that have every word in their name, title or description, best first. A registry searches only names, so
 * one of the words has to be in the name. `more` says that there may be others.
 */
export async function searchRegistry(
  query: string,
  { limit = DEFAULT_LIMIT, ...options }: NetworkOptions & { limit?: number },
): Promise<{ servers: Listing[]; more: boolean }> {
  const all = [...new Set(query.toLowerCase().trim().split(/\s+/))].sort((a, b) => b.length - a.length)
  const words = all.every((word) => COMMON_WORD.test(word)) ? all : all.filter((word) => !COMMON_WORD.test(word))
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word))
  const matches = new Map<string, Listing>()
  let cut = false
  for (const word of words) {
    let unread = matches.size > limit
    for await (const { found, more } of unread ? [] : pagesFor(word, options)) {
      for (const server of found) {
        const { name, title = '', description = '', status } = server
        if (status !== 'deleted' && holdsAll(`${name} ${title} ${description}`)) matches.set(name, server)
      }
      unread = more
      if (matches.size > limit) break
    }
    cut ||= unread
  }

  // Every name under io.github holds "github", so the part after the slash counts most.
  const rank = ({ name, status }: Listing) =>
    (status === 'active' ? 0 : 3) + (holdsAll(name.replace(/^.*\//, '')) ? 0 : holdsAll(name) ? 1 : 2)
  const servers = [...matches.values()].sort((a, b) => rank(a) - rank(b))
  return { servers: servers.slice(0, limit), more: cut || servers.length > limit }
}

/** The server of `NAME` or `NAME@VERSION`. One that the registry has deleted is refused. */
export async function getServer(id: string, options: NetworkOptions): Promise<Listing> {
  const [, name, version = 'latest'] = SERVER_ID.exec(id.trim()) ?? []
  if (!name) {
    throw new McpmoorError('usage', "that is no server's ID in a registry", {
      hint: 'an ID looks like io.github.owner/server, or io.github.owner/server@1.2.3',
    })
  }
  const answer = await ask(`servers/${encodeURIComponent(name)}/versions/${encodeURIComponent(version)}`, options)
  if (!answer) {
    const what = version === 'latest' ? `no server ${name}` : `no version ${version} of ${name}`
    throw new McpmoorError('unknown-server', `${nameOf(options)} has ${what}`, { hint: 'search for its ID' })
  }
  const server = listingOf(inShape(listing, answer, `the registry's entry for ${name}`))
  if (server.name !== name || (version !== 'latest' && server.version !== version))
    throw new McpmoorError('connection-failed', `${nameOf(options)} answered with another server or version than ${id}`)
  if (server.status === 'deleted') {
    const said = server.statusMessage ? `: ${oneLine(server.statusMessage).slice(0, MAX_REASON_LENGTH)}` : ''
    throw new McpmoorError('blocked', `${name} ${oneLine(server.version)} was deleted from the registry${said}`, {
      hint: 'a registry deletes malware and spam, so do not install it in another way',
    })
  }
  return server
}
