import { until } from '@mcpmoor/testkit/bare'
import { Agent, request } from 'node:http'
import { createClient, REVISION } from './client.js'
import { eachLine } from './lines.js'

/** Each client has sockets of its own, as a separate program would. */
function connection(url, headers) {
  if (new URL(url).hostname !== '127.0.0.1') throw new Error(`load goes only to loopback, not to ${url}`)
  const agent = new Agent({ keepAlive: true })
  return (method, path, body) =>
    new Promise((resolve, reject) => {
      request(new URL(path, url), { method, agent, headers }, (response) => {
        if (response.statusCode < 300) resolve(response)
        else reject(new Error(`HTTP ${response.resume().statusCode} from ${method} ${path}`))
      })
        .on('error', reject)
        .end(body)
    })
}

/** Every subject sends an event's data on one line. */
const eachEvent = (response, onData) =>
  eachLine(response, (line) => line.startsWith('data: ') && line.length > 7 && onData(line.slice(6)))

export function streamableClient(url, token) {
  const headers = {
    accept: 'application/json, text/event-stream',
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
  }
  const fetch = connection(url, headers)
  const client = createClient((text) => fetch('POST', url, text).then(read, client.fail))

  function read(response) {
    const session = response.headers['mcp-session-id']
    if (session) Object.assign(headers, { 'mcp-session-id': session, 'mcp-protocol-version': REVISION })
    response.on('error', client.fail)
    if (response.headers['content-type']?.startsWith('text/event-stream')) return eachEvent(response, client.receive)
    let body = ''
    response.setEncoding('utf8').on('data', (text) => (body += text))
    response.on('end', () => body && client.receive(body))
  }

  return {
    ...client,
    // Real clients hold the standing stream open, and the older transport has to.
    async initialize() {
      await client.initialize()
      eachEvent((await fetch('GET', url)).on('error', client.fail), client.receive)
    },
  }
}

/** The HTTP+SSE transport of 2024-11-05, which is all that mcp-hub speaks. */
export function sseClient(url) {
  const fetch = connection(url, { accept: 'text/event-stream', 'content-type': 'application/json' })
  let endpoint
  const client = createClient((text) => fetch('POST', endpoint, text).then((reply) => reply.resume(), client.fail))
  return {
    ...client,
    async initialize() {
      // It listens before it is ready, and answers 500 meanwhile.
      const stream = await until(() => fetch('GET', url).catch(() => undefined))
      stream.on('error', client.fail)
      await new Promise((resolve) =>
        eachEvent(stream, (data) => (endpoint ? client.receive(data) : resolve((endpoint = data)))),
      )
      await client.initialize()
    },
  }
}
