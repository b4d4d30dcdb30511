// Each case runs at its usual size and at ten times that.
import assert from 'node:assert/strict'
import { stdioServer } from '@mcpmoor/testkit/bare'
import { failed, textOf } from '../clients.js'
import { faultyServer, MB } from './trial.js'

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const tools = (count) =>
  times(count, (n) => ({
    name: `tool_${n}`,
    description: `Reads record ${n} of the archive, and gives the fields that match the filter, newest first.`,
    inputSchema: { type: 'object', properties: { filter: { type: 'string' }, limit: { type: 'integer' } } },
  }))

function writeUserFile(box, megabytes) {
  const project = (n) => [
    `/projects/${n}`,
    { history: times(20, (line) => ({ display: `prompt ${line} `.repeat(9) })) },
  ]
  box.write('~/.claude.json', JSON.stringify({ projects: Object.fromEntries(times(megabytes * 505, project)) }))
}

const servedResult =
  (kind) =>
  async ({ serve }, megabytes) => {
    const client = await serve(kind, { s: stdioServer() })
    assert.match(textOf(await client.call('s__big', { size: megabytes * MB, fill: 'some words\n' })), /read_result/)
  }

async function calledResult({ box, cli }, megabytes) {
  box.configure({ s: stdioServer() })
  const { code, bytes } = await cli('call', 's', 'big', `size=${megabytes * MB}`, 'fill=some words\n')
  assert.deepEqual([code, bytes >= megabytes * MB], [0, true])
}

const inFlight =
  (kind) =>
  async ({ serve }, count) => {
    const client = await serve(kind, { s: stdioServer() })
    const answers = await Promise.all(times(count, () => client.call('s__sleep', { ms: 3000 })))
    assert.deepEqual(answers.filter(failed).slice(0, 1), [])
  }

/** Meanwhile another server, with many tools, is called again and again. */
const flood =
  (kind) =>
  async ({ serve }, count) => {
    const client = await serve('stdio', { noisy: faultyServer(), quiet: stdioServer('--many-tools', 5000) })
    let [ended, slowest] = [false, 0]
    const flooding = client.call('noisy__flood', { kind, count }).finally(() => (ended = true))
    while (!ended) {
      const began = performance.now()
      assert.equal(textOf(await client.call('quiet__echo', { text: 'hi' })), 'hi')
      slowest = Math.max(slowest, performance.now() - began)
      await new Promise((resolve) => setTimeout(resolve, 20))
    }
    assert.equal(textOf(await flooding), 'flooded')
    return `the slowest call to another server took ${slowest.toFixed(0)} ms`
  }

export const RESULT_CASES = {
  'result through call': calledResult,
  'result through serve': servedResult('stdio'),
  'result through serve --http': servedResult('modern'),
}

/** By name: the usual size, and the case. */
export const GROWTH_CASES = {
  'servers of 50 tools': [
    20,
    async ({ box, serve }, count) => {
      const entry = {
        command: 'sh',
        args: [`${import.meta.dirname}/light-server.sh`, box.write('tools', JSON.stringify({ tools: tools(50) }))],
      }
      const client = await serve('stdio', Object.fromEntries(times(count, (n) => [`s${n}`, entry])))
      await client.request('tools/list')
      assert.match(textOf(await client.call('wait_for_servers')), new RegExp(`^${count * 50} tools`))
      assert.match(textOf(await client.call('search_tools', { query: `s${count - 1}__tool_7` })), /__tool_7/)
    },
  ],
  'tools of one server, listed and searched': [
    1000,
    async ({ box, serve }, count) => {
      const server = stdioServer('--tools', `@${box.write('tools', tools(count))}`, '--page-size', 100)
      const client = await serve('stdio', { s: server }, { ENABLE_TOOL_SEARCH: 'false' })
      assert((await client.request('tools/list')).result.tools.length > count)
      assert.match(textOf(await client.call('search_tools', { query: 'archive record 7' })), /s__tool_7/)
    },
  ],
  'MB of ~/.claude.json, list': [
    5,
    async ({ box, cli }, size) => (writeUserFile(box, size), assert.equal((await cli('list')).code, 0)),
  ],
  'MB of ~/.claude.json, add': [
    5,
    async ({ box, cli }, size) => (writeUserFile(box, size), assert.equal((await cli('add', 's', '--', 'x')).code, 0)),
  ],
  ...Object.fromEntries(Object.entries(RESULT_CASES).map(([name, run]) => [`MB of ${name}`, [5, run]])),
  'resources, a tenth of them read': [
    1000,
    async ({ serve }, count) => {
      const client = await serve('stdio', { a: stdioServer('--many-resources', count), b: stdioServer('--tools-only') })
      for (let n = 0; n < count; n += 10)
        assert(!failed(await client.request('resources/read', { uri: `test://items/${n}` })))
    },
  ],
  'calls in flight on stdio': [1000, inFlight('stdio')],
  'calls in flight on HTTP': [400, inFlight('modern')],
  'lines of stderr, by the 20': [5000, flood('stderr')],
  'lines of text on stdout': [100_000, flood('text')],
  'log messages': [20_000, flood('logs')],
  'progress reports': [20_000, flood('progress')],
  'pings from a server': [20_000, flood('pings')],
  'list changes': [50_000, flood('lists')],
}
