import { randomUUID } from 'node:crypto'

const event = (text) => `event: message\ndata: ${text.replaceAll('\n', '\ndata: ')}\n\n`

function startStream(res) {
  if (!res.headersSent) res.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
  return res
}

function refuse(res, status, message) {
  res.writeHead(status, { 'content-type': 'application/json' })
  res.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }))
}

/** Streamable HTTP with sessions. What belongs to no request waits for a GET stream. */
export function streamableRoute(core, sessions) {
  return async (req, res) => {
    let id = req.headers['mcp-session-id']
    if (req.message?.method === 'initialize') {
      const session = { waiting: [] }
      session.peer = core.connect((text) => session.stream?.write(event(text)) ?? session.waiting.push(text))
      sessions.set((id = randomUUID()), session)
      res.setHeader('mcp-session-id', id)
    }
    if (req.method === 'GET' && core.options.noStream) return res.writeHead(405).end()
    if (!id) return refuse(res, 400, 'Bad Request: Server not initialized')
    const session = sessions.get(id)
    if (!session) return refuse(res, 404, 'Session not found')

    if (req.method === 'DELETE') {
      sessions.delete(id)
      session.peer.close()
      session.stream?.end()
      return res.end()
    }
    if (req.method === 'GET') {
      session.stream = startStream(res).on('close', () => session.stream === res && (session.stream = undefined))
      for (const text of session.waiting.splice(0)) res.write(event(text))
      return
    }
    if (!req.message) return refuse(res, 400, 'Parse error')
    if (req.message.id === undefined || !req.message.method) {
      await session.peer.receive(req.body)
      return res.writeHead(202).end()
    }
    if (core.options.reply === 'sse') startStream(res)
    await session.peer.receive(req.body, (text, isAnswer) => {
      if (isAnswer && !res.headersSent) res.writeHead(200, { 'content-type': 'application/json' }).end(text)
      else if (!res.writableEnded) startStream(res).write(event(text))
    })
    if (!res.writableEnded) startStream(res).end()
  }
}

/** The HTTP+SSE transport of revision 2024-11-05. */
export function sseRoute(core, sessions) {
  return (req, res) => {
    if (req.method === 'GET') {
      const id = randomUUID()
      const peer = core.connect((text) => res.write(event(text)))
      sessions.set(id, { peer })
      res.on('close', () => {
        sessions.delete(id)
        peer.close()
      })
      return startStream(res).write(`event: endpoint\ndata: /messages?session=${id}\n\n`)
    }
    const url = new URL(req.url, 'http://localhost')
    if (url.pathname !== '/messages') return res.writeHead(405).end('Method Not Allowed')
    const session = sessions.get(url.searchParams.get('session'))
    if (!session) return res.writeHead(404).end('Session not found')
    if (!req.message) return res.writeHead(400).end('Parse error')
    res.writeHead(202).end('Accepted')
    session.peer.receive(req.body)
  }
}
