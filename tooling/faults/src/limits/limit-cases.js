// Each case goes past one limit, expects its refusal, and checks that the gateway still serves.
import assert from 'node:assert/strict'
import { readdirSync, statSync, truncateSync } from 'node:fs'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import { remoteServer, stdioServer, until } from '@mcpmoor/testkit/bare'
import { failed, httpClient, textOf } from '../clients.js'
import { RESULT_CASES } from './growth-cases.js'
import { faultyServer, MB } from './trial.js'

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)))
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)
const DEEP = 1_000_000
const ANSWER = '{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":{"a":['

/** `provoke` gives the text in which the refusal must stand. */
const served = (kind, entry, provoke, expected) => async (tools) => {
  const s = typeof entry === 'function' ? await entry(tools) : entry
  const client = await tools.serve(kind, { s, quiet: stdioServer() })
  assert.match((await provoke(client, tools)).slice(0, 5000), expected)
  assert.equal(textOf(await client.call('quiet__echo', { text: 'hi' })), 'hi')
}
const calling = (tool, args, options) => async (client) => textOf(await client.call(tool, args, options))
const refusals = (answers) => answers.filter(failed).map(textOf).join('\n')

function storedMb(box, pattern) {
  const files = readdirSync(box.home, { recursive: true }).filter((file) => pattern.test(file))
  const sizeOf = (file) => statSync(box.at(`~/${file}`), { throwIfNoEntry: false })?.size ?? 0
  return Math.ceil(files.reduce((sum, file) => sum + sizeOf(file), 0) / MB)
}

async function post(client, body) {
  const response = await client.open('POST', client.gateway.url, {}, body)
  return `${response.statusCode} ${await readText(response)}`
}

/** Asks for 600 MB of answers, and reads none until the gateway has stopped working on them. */
async function readLate(client, hold, release) {
  hold()
  const read = () =>
    client.request('resources/read', { uri: 'mcpmoor:s:test://greeting' }).catch((error) => ({ error }))
  const answers = times(600, read)
  for (let before = -Infinity, now; (now = (await client.gateway.measure()).cpuMs) - before > 20; before = now)
    await delay(1500)
  release()
  const results = (await answers).filter((answer) => !failed(answer)).length
  return `${results} results, and a peak of ${(await client.gateway.measure()).peakMb.toFixed(0)} MB`
}
async function bigResources({ own }) {
  const result = JSON.stringify({ contents: [{ uri: 'test://greeting', text: 'x'.repeat(MB) }] })
  return own(await remoteServer({ type: 'sse', methods: { 'resources/read': () => result } })).entry
}

const notReading = (entry) =>
  served(
    'stdio',
    entry,
    async (client) => {
      const text = 'x'.repeat(20 * MB)
      const calls = Array.from({ length: 10 }, () => client.call('s__echo', { text }))
      return textOf(await Promise.race(calls))
    },
    /"s".*128 MB/,
  )

export const LIMIT_CASES = {
  ...Object.fromEntries(
    Object.entries(RESULT_CASES).map(([name, run]) => [`a 100 MB ${name}`, (tools) => run(tools, 100)]),
  ),
  async 'a config file of 1 GB'({ box, cli }) {
    truncateSync(box.write('~/.claude.json', '{}'), 1024 * MB)
    assert.match((await cli('list')).text, /128 MB/)
  },
  async 'a config file a million deep'({ box, cli }) {
    box.write('.mcp.json', `{"mcpServers":{"s":{"command":"x","more":${nested(DEEP)}}}}`)
    assert.match((await cli('list')).text, /deep|nest/)
  },
  'a line with no end': served(
    'stdio',
    faultyServer(),
    calling('s__pour', { fill: 'x', times: 1024 * MB }),
    /"s".*256 MB/,
  ),
  'a message of 60 million objects': served(
    'stdio',
    faultyServer(),
    calling('s__pour', { start: ANSWER, fill: '{},', times: 60e6, end: '0]}}}\n' }),
    /"s".*million/,
  ),
  'an error of 100 MB': served(
    'stdio',
    faultyServer(),
    async (client) => {
      const start = '{"jsonrpc":"2.0","id":$ID,"error":{"code":1,"message":"'
      return `${textOf(await client.call('s__pour', { start, fill: 'words ', times: ((100 * MB) / 6) | 0, end: '"}}\n' })).length}`
    },
    /^\d{1,5}$/,
  ),
  'a result a million deep': served(
    'stdio',
    stdioServer(),
    calling('s__raw_result', { json: `{"structuredContent":{"a":${nested(DEEP)}}}` }),
    /read_result/,
  ),
  'arguments a million deep': served(
    'stdio',
    stdioServer(),
    calling('s__echo', { text: 'ran', a: 'DEEP' }, { rewrite: (text) => text.replace('"DEEP"', nested(DEEP)) }),
    /^ran$/,
  ),
  'pages with no end': served(
    'stdio',
    stdioServer('--cursor', 'endless', '--page-size', 1),
    calling('wait_for_servers'),
    /20000 pages|timed out/,
  ),
  '150,000 tools': served('stdio', stdioServer('--many-tools', 150_000), calling('wait_for_servers'), /100000 items/),
  'a schema 2,000 deep': served(
    'stdio',
    ({ box }) =>
      stdioServer('--tools', `@${box.write('tools', `[{"name":"deep","inputSchema":{"default":${nested(2000)}}}]`)}`),
    calling('wait_for_servers'),
    /s__deep is left out/,
  ),
  '10,100 calls in flight': served(
    'stdio',
    stdioServer(),
    (client) => {
      const calls = Array.from({ length: 10_100 }, () => client.call('s__sleep', { ms: 10_000 }))
      return Promise.all(calls).then(refusals)
    },
    /10000 requests/,
  ),
  '1,100 subscriptions': served(
    'stdio',
    stdioServer(),
    async (client) =>
      refusals(await times(1100, (n) => client.request('resources/subscribe', { uri: `mcpmoor:s:test://items/${n}` }))),
    /1000 /,
  ),
  'an HTTP body of 129 MB': served(
    'session',
    stdioServer(),
    async (client) => {
      const response = await client.open('POST', client.gateway.url, { 'content-length': 129 * MB }, '')
      return readText(response)
    },
    /128 MB/,
  ),
  'a batch of a million': served(
    'session',
    stdioServer(),
    (client) => post(client, `[${'{"id":1,"method":"ping"},'.repeat(DEEP)}{"method":"x"}]`),
    /^413 /,
  ),
  '20 HTTP bodies of 100 MB at once': served(
    'session',
    stdioServer(),
    async (client) => {
      const body = Buffer.from(
        JSON.stringify({ jsonrpc: '2.0', method: 'notifications/x', params: { text: 'x'.repeat(100 * MB) } }),
      )
      return (await times(20, () => post(client, body))).join('')
    },
    /^(202 ){20}$/,
  ),
  '2,100 sessions': served(
    'modern',
    stdioServer(),
    async ({ gateway }) => {
      const client = Object.assign(await httpClient(gateway, 'modern'), { gateway })
      const sessions = []
      client.onResponse = ({ headers }) => sessions.push(headers['mcp-session-id'])
      for (let n = 0; n < 2100; n++) await post(client, '{"id":1,"method":"initialize"}')
      return readText(await client.open('DELETE', gateway.url, { 'mcp-session-id': sessions[0] }))
    },
    /has expired/,
  ),
  'a client on stdio that does not read': served(
    'stdio',
    bigResources,
    (client) =>
      readLate(
        client,
        () => client.gateway.child.stdout.pause(),
        () => client.gateway.child.stdout.resume(),
      ),
    /^600 results, and a peak of [1-3]?\d\d MB/,
  ),
  'a client on HTTP that does not read': served(
    'sse',
    bigResources,
    (client) => {
      const stream = client.stream
      return Promise.race([
        readLate(
          client,
          () => stream.socket.pause(),
          () => stream.socket.resume(),
        ),
        new Promise((resolve) => stream.on('close', () => resolve('cut off'))),
      ]).then(async (outcome) => {
        Object.assign(client, await httpClient(client.gateway, 'session'))
        return outcome
      })
    },
    /cut off|results/,
  ),
  'a server on stdio that does not read': notReading(({ box }) => ({
    command: 'sh',
    args: [
      '-c',
      'sed -u 3q | sh "$0" "$1"; sleep 120',
      `${import.meta.dirname}/light-server.sh`,
      box.write('tools', '{"tools":[{"name":"echo"}]}'),
    ],
  })),
  'a server on HTTP that does not answer': notReading(
    async ({ own }) =>
      own(await remoteServer({ keepRecords: false, intercept: ({ message }) => message?.method === 'tools/call' }))
        .entry,
  ),
  '200 MB of stderr': served(
    'stdio',
    faultyServer(),
    async (client, { box }) => {
      await client.call('s__flood', { kind: 'stderr', count: 240_000 })
      return `${storedMb(box, /\.jsonl$/)} MB of logs`
    },
    /^[1-3] MB/,
  ),
  '1.2 GB of saved results': served(
    'stdio',
    faultyServer(),
    async (client, { box }) => {
      for (let turn = 0; turn < 24; turn++) await client.call('s__big', { size: 50 * MB })
      return `${storedMb(box, /results.*\.txt$/)} MB of results`
    },
    /^1000 MB/,
  ),
  'a discovery cache of 2 GB': served(
    'stdio',
    ({ box }) => {
      for (let old = 0; old < 20; old++)
        truncateSync(box.write(`~/.cache/mcpmoor/discovery/old/${old}.json`, ''), 99 * MB)
      return stdioServer()
    },
    (_, { box }) => until(() => storedMb(box, /discovery.old./) === 495 && 'pruned'),
    /pruned/,
  ),
}
