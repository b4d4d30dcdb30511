import { closeAfterTest, until } from '@mcpmoor/testkit'

const INITIALIZE = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'test', version: '1' },
}

/** Just enough of a client to drive a transport, and a record of its events. */
export function peerOf(open) {
  const [messages, logs, closings] = [[], [], []]
  const transport = closeAfterTest(
    open({
      message: (message, during) => messages.push({ ...message.value, text: message.text, during }),
      log: (line) => logs.push(line),
      closed: (error) => closings.push(error),
    }),
  )
  let nextId = 1
  async function request(method, params?, options?) {
    const id = nextId++
    await transport.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }), { id, ...options })
    const found = await until(() => messages.find((message) => message.id === id && !message.method) ?? closings[0])
    if (found instanceof Error) throw found
    return found
  }
  return {
    ...{ transport, messages, logs, closings, request },
    closed: () => until(() => closings[0]),
    call: async (name, input = {}, options?) =>
      (await request('tools/call', { name, arguments: input }, options)).result.content[0].text,
    async initialize() {
      const { result } = await request('initialize', INITIALIZE)
      transport.negotiated?.(result.protocolVersion)
      await transport.send('{"jsonrpc":"2.0","method":"notifications/initialized"}')
      return this
    },
  }
}

/** What a promise rejects with. */
export const failure = (promise) =>
  promise.then(
    () => Promise.reject(new Error('it did not fail')),
    (error) => error,
  )

/** A clock that moves only when told to. */
export function manualClock() {
  const timers = new Set()
  let now = 0
  return {
    now: () => now,
    after(ms, task) {
      const timer = { at: now + ms, ms, task }
      timers.add(timer)
      return () => timers.delete(timer)
    },
    advance(ms) {
      now += ms
      for (const timer of [...timers]) if (timer.at <= now && timers.delete(timer)) timer.task()
    },
    /** Waits until a timer of exactly this length is set, then lets it run. */
    async pass(ms) {
      await until(() => [...timers].some((timer) => timer.ms === ms))
      this.advance(ms)
    },
  }
}
