// Clients with no SDK, which would hide a second answer. Each counts those in `strays`.
import { once } from 'node:events'
import http from 'node:http'
import { createInterface } from 'node:readline'
import { TOKEN } from './gateway-process.js'

const MODERN = '2026-07-28'
const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientCapabilities': {},
}
const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'faults', version: '1' } }

/** The text of an answer, be it a result or an error. */
export const textOf = ({ result, error }) => error?.message ?? result.content?.[0]?.text ?? ''
export const failed = ({ result, error }) => Boolean(error ?? result.isError)

/** `send(message, text)` may reject when the message cannot be answered any more. */
function rpcClient(send, strays) {
  const waiting = new Map()
  let nextId = 1
  const client = {
    notifications: 0,
    receive(text) {
      const message = JSON.parse(text)
      if (message.method) return void client.notifications++
      if (!waiting.has(message.id)) return void strays.push(text.slice(0, 200))
      waiting.get(message.id)(message)
      waiting.delete(message.id)
    },
    /** `rewrite` may change the request's text, to send what `JSON.stringify` cannot write. */
    request(method, params = {}, { modern = client.modern, rewrite = (text) => text } = {}) {
      const id = nextId++
      const message = { jsonrpc: '2.0', id, method, params }
      if (modern) message.params = { ...params, _meta: { ...params._meta, ...ENVELOPE } }
      return new Promise((resolve, reject) => {
        waiting.set(id, resolve)
        send(message, rewrite(JSON.stringify(message)))?.catch(reject)
      })
    },
    call: (name, args = {}, options) =>
      client.request('tools/call', { name, arguments: args, _meta: { progressToken: 1 } }, options),
    /** Starts a call, and gives a function that cancels it. Where hanging up does that, it is left to `close`. */
    abandon(name, args) {
      const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: nextId } }
      client.call(name, args).catch(() => {})
      return () => client.modern || send(cancel, JSON.stringify(cancel))
    },
    async greet() {
      await client.request('initialize', HELLO)
      const done = { jsonrpc: '2.0', method: 'notifications/initialized' }
      await send(done, JSON.stringify(done))
      return client
    },
  }
  return client
}

export function stdioClient({ child }, strays = []) {
  const client = rpcClient((_, text) => void child.stdin.write(`${text}\n`), strays)
  createInterface(child.stdout).on('line', client.receive)
  return Object.assign(client, { close() {} }).greet()
}

/** `kind` is `session`, `modern` (revision 2026-07-28) or `sse` (revision 2024-11-05). */
export async function httpClient({ url }, kind, strays = []) {
  const agent = new http.Agent({ keepAlive: true })
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' }
  let endpoint = url
  let named

  async function open(method, target, more, body) {
    const request = http.request(target, { method, agent, headers: { ...headers, ...more } })
    const [response] = await once(request.on('error', () => {}).end(body), 'response')
    if (response.headers['mcp-session-id']) headers['mcp-session-id'] = response.headers['mcp-session-id']
    client.onResponse?.(response)
    return response
  }

  async function read(response) {
    for await (const line of createInterface(response)) {
      if (response.statusCode >= 400 && line.includes('"id":null'))
        throw new Error(`HTTP ${response.statusCode}: ${line}`)
      if (line.startsWith('data: /')) named(new URL(line.slice(6), url))
      else if (/^(data: )?\{/.test(line)) client.receive(line.slice(line.indexOf('{')))
    }
  }

  const client = rpcClient(async ({ method, params }, text) => {
    const name = params?.name ?? params?.uri
    const mirrored = { 'mcp-protocol-version': MODERN, 'mcp-method': method, ...(name && { 'mcp-name': name }) }
    await read(await open('POST', endpoint, kind === 'modern' ? mirrored : {}, text))
  }, strays)
  const listen = async (target) => void read((client.stream = await open('GET', target))).catch(() => {})

  client.modern = kind === 'modern'
  client.open = open
  client.close = async () => {
    if (kind === 'session') await read(await open('DELETE', url))
    agent.destroy()
  }
  if (kind === 'sse') endpoint = await new Promise((resolve) => ((named = resolve), listen(new URL('/sse', url))))
  if (kind !== 'modern') await client.greet()
  if (kind === 'session') await listen(url)
  return client
}
