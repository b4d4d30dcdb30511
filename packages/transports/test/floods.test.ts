import { PassThrough } from 'node:stream'
import { setImmediate as turn } from 'node:timers/promises'
import { remoteServer, until } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { openStdio, streamTransport } from '../src/stdio/index.ts'
import { failure, peerOf } from './peer.ts'
import { connect, isCall, TYPES } from './remote-peer.ts'

const NOTE = '{"jsonrpc":"2.0","method":"note"}'
const DENSE = `{"jsonrpc":"2.0","method":"note","params":${'['.repeat(17e6)}`
const program = (code) =>
  peerOf((events) => openStdio({ command: process.execPath, args: ['-e', code], env: {} }, events))

test('a flood on a pipe is read a chunk a turn, and none of it is lost', async () => {
  const input = new PassThrough()
  const { messages } = peerOf((events) => streamTransport(input, new PassThrough(), events))
  for (let chunk = 0; chunk < 10; chunk++) input.write(`${NOTE}\n`.repeat(200))
  await turn()
  expect(messages.length).toBeLessThanOrEqual(400)
  await expect.poll(() => messages.length).toBe(2000)
})

test.each(TYPES)('a flood over %s arrives whole and in order', async (type) => {
  const server = await remoteServer({ type })
  const peer = await connect(server.entry).initialize()
  await peer.transport.listen?.()
  for (let n = 0; n < 20_000; n++) server.notify('note', { n })
  await until(() => peer.messages.length > 20_000)
  expect(peer.messages.slice(1).every(({ params }, n) => params.n === n)).toBe(true)
})

test.each(['stdout', 'stderr'])(
  'of a flood of lines on %s, the first and last are logged, and long ones are cut',
  async (pipe) => {
    const peer = program(`process.${pipe}.write('first\\n' + 'y\\n'.repeat(200000) + 'x'.repeat(1e6) + '\\nlast\\n')`)
    await peer.closed()
    expect([peer.logs[0], peer.logs.at(-1)]).toEqual(['first', 'last'])
    expect(peer.logs.join('\n').length).toBeLessThan(100_000)
  },
)

test('a message of too many arrays is refused unparsed on a pipe, and brackets in a string do not count', async () => {
  const input = new PassThrough()
  const peer = peerOf((events) => streamTransport(input, new PassThrough(), events))
  input.write(`{"jsonrpc":"2.0","method":"${'['.repeat(17e6)}"}\n${DENSE}\n`)
  expect((await peer.closed()).message).toContain('16 million')
  expect(peer.messages.length).toBe(1)
})

test.each([{ type: 'http' }, { type: 'http', reply: 'sse' }, { type: 'sse' }, { type: 'ws' }])(
  'and over %j',
  async (options) => {
    const server = await remoteServer({ ...options, tools: [{ name: 'dense', result: DENSE }] })
    const peer = await connect(server.entry).initialize()
    expect((await failure(peer.call('dense'))).message).toContain('16 million')
  },
)

test.each(['http', 'sse'])('requests to an %s server that does not respond are refused past 128 MB', async (type) => {
  const server = await remoteServer({ type, keepRecords: false, intercept: isCall })
  const { transport } = await connect(server.entry).initialize()
  const text = JSON.stringify({ jsonrpc: '2.0', id: 9, method: 'tools/call', params: { text: 'x'.repeat(2 ** 26) } })
  const sent = [1, 2, 3].map(() => failure(transport.send(text, { id: 9 })))
  expect(await Promise.race(sent)).toMatchObject({
    message: expect.stringContaining('128 MB'),
    details: { unsent: true },
  })
})
