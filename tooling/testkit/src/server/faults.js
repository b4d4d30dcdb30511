// The tools of a server started with `--faults`: ways to fail and to flood, on request.
import { appendFileSync } from 'node:fs'
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises'

/** A relay in front of a remote server breaks the connection where this stands. */
export const CUT_MARK = '<cut here>'
/** Longer than the least `timeout` that an entry can have. */
const STALL_MS = 1200
const FLOOD_BATCH = 500

const say = (text) => ({ content: [{ type: 'text', text }] })
const rpc = (members) => JSON.stringify({ jsonrpc: '2.0', ...members })
const drained = (stream) => new Promise((resolve) => stream.write('', resolve))
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)

/** JSON values that break code which trusts a field's type: `String` and `Number` throw on the last two. */
export const ODD_VALUES = ['null', 'true', '-1.5', '""', '[]', '{}', '{"toString":0,"valueOf":0}', nested(20_000)]

/** What a server should not send, with `$` for an odd value. None of it answers a call. */
export const RUBBISH = [
  'plain text \u0000\u001b[2J',
  '{"jsonrpc":"2.0","id":',
  '$',
  '[$,{"jsonrpc":"2.0"}]',
  '{"jsonrpc":"2.0","id":[$],"result":{}}',
  '{"jsonrpc":"2.0","id":{"a":$,"toString":0},"error":$}',
  '{"jsonrpc":"2.0","id":987654321,"result":$}',
  '{"jsonrpc":"2.0","method":$,"params":$}',
  ...['progress', 'cancelled', 'message', 'resources/updated', 'tasks/status', 'elicitation/complete'].flatMap(
    (name) => [
      `{"jsonrpc":"2.0","method":"notifications/${name}","params":$}`,
      `{"jsonrpc":"2.0","method":"notifications/${name}","params":{"progressToken":[$],"requestId":$,"level":$,"uri":$,"taskId":$,"elicitationId":$,"_meta":$}}`,
    ],
  ),
  ...['ping', 'roots/list', 'elicitation/create', 'sampling/createMessage', 'tasks/get', 'unknown'].flatMap((name) => [
    `{"jsonrpc":"2.0","id":$,"method":"${name}","params":$}`,
    `{"jsonrpc":"2.0","id":"odd","method":"${name}","params":{"mode":$,"url":$,"message":$,"_meta":$}}`,
  ]),
].flatMap((shape) => (shape.includes('$') ? ODD_VALUES.map((value) => shape.replaceAll('$', value)) : shape))

/** Each gives the result, or nothing for the usual one. */
const FAULTS = {
  kill: () => void process.kill(process.pid, 'SIGKILL'),
  freeze: () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, STALL_MS),
  cut({ token }, { core, id }) {
    if (core.options.type) return say(token + CUT_MARK)
    process.stdout.write(rpc({ id, result: say(token) }).slice(0, -10), () => process.exit(0))
    return new Promise(() => {})
  },
  expire: (_, { core }) => void setImmediate(() => core.options.expire?.()),
  twice({ token }, { id, send }) {
    send(rpc({ id, result: say(token) }))
    return say('a second answer')
  },
  async late({ token }, { id, send }) {
    await delay(STALL_MS)
    send(rpc({ id, result: say(token) }))
  },
  rubbish({ pick }, { send }) {
    for (let offset = 0; offset < 5; offset++) send(RUBBISH[(pick + offset * 53) % RUBBISH.length])
  },
}

async function work(input, context) {
  const { ledger } = context.core.options
  if (ledger) appendFileSync(ledger, `${input.token} ${input.fault ?? 'none'}\n`)
  return (await FAULTS[input.fault]?.(input, context)) ?? say(input.token)
}

const FLOODS = {
  stderr: () => process.stderr.write('a line of noise, with token=abcdefgh12345678\n'.repeat(20)),
  text: ({ send }) => send('a line that is no message'),
  logs: ({ notify }) => notify('notifications/message', { level: 'info', data: 'x'.repeat(200) }),
  progress: ({ notify, params }, progress) =>
    notify('notifications/progress', { progressToken: params._meta?.progressToken, progress }),
  pings: ({ send }, id) => send(rpc({ id, method: 'ping' })),
  lists({ core, notify }, count) {
    core.tools.at(-1).description = `Changed ${count} times`
    notify('notifications/tools/list_changed')
  },
}

async function flood({ kind, count }, context) {
  for (let sent = 1; sent <= count && !context.signal.aborted; sent++) {
    FLOODS[kind](context, sent)
    if (sent % FLOOD_BATCH === 0) await Promise.all([drained(process.stdout), drained(process.stderr), nextTurn()])
  }
  return say('flooded')
}

/** Writes to stdout as it goes, so that a size past what a string can hold costs this process nothing. */
async function pour({ start = '', fill, times, end = '' }, { id }) {
  const write = (text) => new Promise((resolve) => process.stdout.write(text, resolve))
  const step = Math.ceil(2 ** 20 / fill.length)
  await write(start.replace('$ID', id))
  for (let left = times; left > 0; left -= step) await write(fill.repeat(Math.min(left, step)))
  await write(end)
  return new Promise(() => {})
}

export const FAULT_TOOLS = Object.entries({ work, flood, pour }).map(([name, run]) => ({
  name,
  inputSchema: { type: 'object' },
  run,
}))
