import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import { text as readText } from 'node:stream/consumers'
import { WebSocketServer } from 'ws'
import { createCore } from './core.js'
import { sseRoute, streamableRoute } from './http-routes.js'

/** The test server in this process, on a loopback port. */
export async function startRemoteServer({
  type = 'http',
  port = 0,
  tls,
  intercept,
  keepRecords = true,
  ...options
} = {}) {
  const sessions = new Map()
  const sockets = new Set()
  const requests = []
  const messages = []
  const dropConnections = () => sockets.forEach((socket) => socket.destroy())
  const onMessage = (message) => keepRecords && messages.push(message)
  const core = createCore({ crash: dropConnections, expire: () => remote.expireSessions(), onMessage, ...options })
  const routes = { http: streamableRoute, sse: sseRoute, ws: () => (_, res) => res.writeHead(426).end() }
  const route = routes[type](core, sessions)

  async function intercepted(req, res) {
    const { method, url, headers, body, message } = req
    if (keepRecords) requests.push({ method, url, headers, body, message })
    return (await remote.intercept?.(req, res)) === true || res.headersSent || req.socket.destroyed
  }

  const server = tls ? https.createServer(tls) : http.createServer()
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
  server.on('request', async (req, res) => {
    try {
      req.body = await readText(req)
      if (req.body.startsWith('{')) req.message = JSON.parse(req.body)
    } catch {
      return res.writeHead(400).end()
    }
    if (!(await intercepted(req, res))) await route(req, res)
  })
  if (type === 'ws') {
    const upgrader = new WebSocketServer({ noServer: true, maxPayload: 0 })
    server.on('upgrade', async (req, socket, head) => {
      const res = new http.ServerResponse(req).on('finish', () => socket.end())
      res.shouldKeepAlive = false
      res.assignSocket(socket.on('error', () => {}))
      if (await intercepted(req, res)) return
      res.detachSocket(socket)
      upgrader.handleUpgrade(req, socket, head, (client) => {
        const peer = core.connect((text) => client.send(text))
        client.on('message', (data) => peer.receive(String(data)))
        client.on('close', peer.close).on('error', () => {})
      })
    })
  }
  await once(server.listen(port, '127.0.0.1'), 'listening')

  const origin = `${type === 'ws' ? 'ws' : 'http'}${tls ? 's' : ''}://127.0.0.1:${server.address().port}`
  const url = `${origin}/${type === 'sse' ? 'sse' : 'mcp'}`
  const remote = {
    ...{ url, origin, port: server.address().port, entry: { type, url } },
    ...{ requests, messages, sessions, sockets, intercept, dropConnections, tools: core.tools, notify: core.notify },
    expireSessions() {
      for (const { peer } of sessions.values()) peer.close()
      sessions.clear()
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve))
      dropConnections()
      await closed
    },
  }
  return remote
}
