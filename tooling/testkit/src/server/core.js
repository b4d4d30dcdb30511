import { setTimeout as delay } from 'node:timers/promises'
import { METHODS } from './methods.js'
import { toolTable } from './tools.js'

/** One server's state, shared by all its connections. It knows nothing of transports. */
export function createCore(options = {}) {
  const peers = new Set()
  const core = {
    options,
    tools: toolTable(options),
    count: 0,
    cancelled: [],
    /** Sends a notification to every connected client. */
    notify(method, params) {
      for (const peer of peers) peer.send(JSON.stringify({ jsonrpc: '2.0', method, params }))
    },
    /** `send` carries the messages that belong to no request. */
    connect(send) {
      const peer = { send, running: new Map(), asked: new Map(), subscriptions: new Set(), nextId: 1 }
      peers.add(peer)
      return {
        /** Resolves when the message is dealt with. `reply` carries what belongs to it, and `true` with the answer. */
        receive: (text, reply = send) => receive(core, peer, text, reply),
        close() {
          peers.delete(peer)
          for (const call of peer.running.values()) call.abort()
        },
      }
    },
  }
  return core
}

async function receive(core, peer, text, reply) {
  const message = JSON.parse(text)
  const { id, method, params = {} } = message
  core.options.onMessage?.(message, text)
  if (core.options.silent) return new Promise(() => {})
  if (method === undefined) return peer.asked.get(id)?.(message)
  if (method === 'notifications/cancelled') {
    core.cancelled.push(params.requestId)
    peer.running.get(params.requestId)?.abort()
  }
  if (id === undefined) return

  const call = new AbortController()
  peer.running.set(id, call)
  const context = {
    ...{ core, peer, id, text, params, signal: call.signal, send: reply },
    notify: (method, params) => reply(JSON.stringify({ jsonrpc: '2.0', method, params })),
    ask: (method, params) => ask(peer, reply, method, params),
  }
  let answer
  try {
    if (method === 'initialize' && core.options.delay) await delay(core.options.delay)
    const hidden = core.options.toolsOnly && /^(resources|prompts|completion)\//.test(method)
    const handler = core.options.methods?.[method] ?? (hidden ? undefined : METHODS[method])
    if (!handler) throw { code: -32601, message: `Method not found: ${method}` }
    const result = await handler(params, context)
    answer = `"result":${typeof result === 'string' ? result : JSON.stringify(result)}`
  } catch ({ code, message, data }) {
    answer = `"error":${JSON.stringify({ code: typeof code === 'number' ? code : -32603, message, data })}`
  }
  peer.running.delete(id)
  if (!call.signal.aborted) reply(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}`, true)
}

function ask(peer, reply, method, params) {
  const id = `server-${peer.nextId++}`
  return new Promise((resolve) => {
    peer.asked.set(id, resolve)
    reply(JSON.stringify({ jsonrpc: '2.0', id, method, params }))
  }).finally(() => peer.asked.delete(id))
}
