// The read side of the MCP registry's API, after its OpenAPI description of 2025-12-01.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

const OFFICIAL = 'io.modelcontextprotocol.registry/official'
const [DEFAULT_LIMIT, MAX_LIMIT] = [30, 100]
const ROUTE = /^\/v0\.1\/servers(?:\/([^/]+)\/versions(?:\/([^/]+))?)?$/

const json = (status, value) => ({
  status,
  body: JSON.stringify(value),
  headers: { 'content-type': 'application/json' },
})

/**
 * Starts a registry on loopback. Each item of `faults` is used up by one request: `{ delayMs }` holds the answer back,
 * `{ status, body, headers }` replaces it, and `{ drop: true }` closes the connection.
 */
export async function mcpRegistry({ pageSize = MAX_LIMIT } = {}) {
  const [published, requests, faults] = [[], [], []]
  const files = new Map()

  const versionsOf = (name) => published.filter(({ server }) => server.name === name).reverse()
  const isLatest = (item) => versionsOf(item.server.name)[0] === item
  const response = (item) => ({
    server: item.server,
    _meta: { [OFFICIAL]: { ...item.meta, isLatest: isLatest(item) } },
  })
  const list = (items, nextCursor) =>
    json(200, { servers: items.map(response), metadata: { count: items.length, nextCursor } })
  const cursorOf = ({ server }) => `${server.name}:${server.version}`

  function search(query) {
    const { search = '', version, cursor, limit = DEFAULT_LIMIT, updated_since: since } = Object.fromEntries(query)
    if (!(limit >= 1 && limit <= MAX_LIMIT)) return json(422, { error: 'limit is out of range' })
    const found = published
      .filter(({ server }) => server.name.toLowerCase().includes(search.toLowerCase()))
      .filter((item) => !version || (version === 'latest' ? isLatest(item) : item.server.version === version))
      .filter(({ meta }) => !since || new Date(meta.updatedAt) > new Date(since))
      .sort((a, b) => (cursorOf(a) < cursorOf(b) ? -1 : 1))
      .filter((item) => !cursor || cursorOf(item) > cursor)
    const page = found.slice(0, Math.min(limit, pageSize))
    return list(page, page.length < found.length ? cursorOf(page.at(-1)) : undefined)
  }

  function answer({ pathname, searchParams }) {
    if (files.has(pathname)) return { status: 200, body: files.get(pathname) }
    const [route, name, version] = ROUTE.exec(pathname)?.map((part) => part && decodeURIComponent(part)) ?? []
    if (route && !name) return search(searchParams)
    const versions = versionsOf(name)
    const found = version === 'latest' ? versions[0] : versions.find(({ server }) => server.version === version)
    if (versions.length === 0 || (version && !found)) return json(404, { error: 'Server not found' })
    return version ? json(200, response(found)) : list(versions)
  }

  const http = createServer(async (req, res) => {
    requests.push(req.url)
    const fault = faults.shift() ?? {}
    if (fault.drop) return req.socket.destroy()
    if (fault.delayMs) await sleep(fault.delayMs, undefined, { ref: false })
    const { status, headers, body } = fault.status ? fault : answer(new URL(req.url, url))
    res.writeHead(status, headers).end(body)
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${http.address().port}`

  return {
    ...{ url, requests, faults },
    env: { MCPMOOR_REGISTRY_URL: url },
    /** Adds a version of a server, which is then its latest. */
    publish(server, { status = 'active' } = {}) {
      const now = new Date().toISOString()
      const meta = { status, publishedAt: now, updatedAt: now }
      published.push({ server: { description: 'A server', version: '1.0.0', ...server }, meta })
    },
    /** Serves a file, such as a bundle, and gives its address. */
    host(name, content) {
      files.set(`/files/${name}`, content)
      return `${url}/files/${name}`
    },
    close: () => new Promise((resolve) => http.close(resolve).closeAllConnections()),
  }
}
