// A raw MCP client. It validates nothing and sets no timers, so that its own cost hides no one else's.
import { eachLine } from './lines.js'

export const REVISION = '2025-11-25'

/** An error is thrown, so a quick refusal never counts as speed. */
function succeeded(name, result) {
  if (result.isError) throw new Error(`${name} failed: ${result.content[0]?.text?.slice(0, 200)}`)
  return result
}

/** `send(text)` may return a promise. The transport reports back through `receive` and `fail`. */
export function createClient(send) {
  const waiting = new Map()
  let lastId = 0
  let failure

  const request = (method, params) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure)
      waiting.set(++lastId, { resolve, reject })
      send(JSON.stringify({ jsonrpc: '2.0', id: lastId, method, params }))
    })

  return {
    receive(text) {
      const { id, method, result, error } = JSON.parse(text)
      const waiter = method ? undefined : waiting.get(id)
      if (!waiter) return
      waiting.delete(id)
      if (error) waiter.reject(new Error(error.message))
      else waiter.resolve(result)
    },
    fail(error) {
      failure ??= error
      for (const { reject } of waiting.values()) reject(failure)
    },
    async initialize() {
      const clientInfo = { name: 'bench', version: '1.0.0' }
      await request('initialize', { protocolVersion: REVISION, capabilities: {}, clientInfo })
      await send('{"jsonrpc":"2.0","method":"notifications/initialized"}')
    },
    tools: async () => (await request('tools/list', {})).tools,
    /** The text of the result. */
    call: async (name, input) =>
      succeeded(name, await request('tools/call', { name, arguments: input })).content[0].text,
    callForResult: async (name, input) => succeeded(name, await request('tools/call', { name, arguments: input })),
  }
}

export function stdioClient(child) {
  const client = createClient((text) => void child.stdin.write(`${text}\n`))
  eachLine(child.stdout, client.receive)
  child.stdin.on('error', client.fail)
  child.on('exit', (code, signal) => client.fail(new Error(`the process ended with ${signal ?? code}`)))
  return client
}
