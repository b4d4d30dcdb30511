import { PassThrough, Writable } from 'node:stream'
import { setImmediate as turn } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lineReader } from './line-reader.ts'
import { streamTransport } from './stream-transport.ts'

const SEEDED = { seed: 20260728, numRuns: 300 }

function open(output = new PassThrough()) {
  const input = new PassThrough()
  const seen = { messages: [], logs: [], closed: [], congested: [] }
  const transport = streamTransport(input, output, {
    message: (message) => seen.messages.push(message.text),
    log: (line) => seen.logs.push(line),
    closed: (error) => seen.closed.push(error),
    congested: (full) => seen.congested.push(full),
  })
  return { input, output, transport, ...seen }
}

function* cut(bytes, sizes) {
  for (let at = 0, n = 0; at < bytes.length; n++) yield bytes.subarray(at, (at += sizes[n % sizes.length]))
}
const sizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 })

test('the same messages come out, however the bytes are cut', async () => {
  const message = fc
    .tuple(fc.string({ unit: 'binary' }), fc.bigInt())
    .map(([text, big]) => `{"jsonrpc":"2.0","method":${JSON.stringify(text)},"params":{"n":${big}}}`)
  const line = fc.oneof(
    message.map((text) => ({ text, messages: [text] })),
    fc.array(message, { maxLength: 3 }).map((messages) => ({ text: `[${messages.join(' , ')}]`, messages })),
    fc.constantFrom('', ' ', 'ready ✓', '{"level":30}', '{"jsonrpc":', 'null').map((text) => ({ text, messages: [] })),
  )
  const property = fc.asyncProperty(fc.array(line), fc.constantFrom('\n', '\r\n'), sizes, async (lines, end, sizes) => {
    const { input, messages, closed } = open()
    for (const chunk of cut(Buffer.from(`\ufeff${lines.map(({ text }) => text).join(end)}`), sizes)) input.write(chunk)
    input.end()
    while (closed.length === 0) await turn()
    expect(messages).toEqual(lines.flatMap((line) => line.messages))
  })
  await fc.assert(property, SEEDED)
})

test('exactly the lines past the limit overflow, once each', () => {
  const property = fc.property(fc.array(fc.nat(40)), sizes, (lengths, sizes) => {
    const seen = []
    const reader = lineReader(
      20,
      (line) => seen.push(line.length),
      () => seen.push('over'),
    )
    const text = lengths.map((length) => `${'x'.repeat(length)}\n`).join('')
    for (const chunk of cut(Buffer.from(text), sizes)) reader.push(chunk)
    expect(seen).toEqual(lengths.map((length) => (length > 20 ? 'over' : length)))
  })
  fc.assert(property, SEEDED)
})

test('what is not a message is reported', async () => {
  const { input, logs } = open()
  input.write('oops\n{}\n[]\n[1,{"jsonrpc":"2.0"}]\n\n')
  await expect.poll(() => logs).toEqual(['oops', '{}', '[]', '1'])
})

test('messages of one tick share a write, and can follow the end of the input', async () => {
  const writes = []
  const { input, transport, closed } = open(
    new Writable({ write: (chunk, _, done) => done(void writes.push(`${chunk}`)) }),
  )
  input.end()
  await expect.poll(() => closed).toHaveLength(1)
  transport.send('{"a":\r\n1}')
  transport.send('{}')
  await transport.close()
  expect(writes).toEqual(['{"a":  1}\n{}\n'])
  await expect(transport.send('{}')).rejects.toMatchObject({ details: { unsent: true } })
})

test('a full output is reported, and so is its draining', async () => {
  const { output, transport, congested } = open()
  transport.send(`"${'x'.repeat(1e6)}"`)
  expect(congested).toEqual([true])
  output.resume()
  await expect.poll(() => congested).toEqual([true, false])
})

test('nothing is read while paused, or after closing', async () => {
  const { input, transport, messages, closed } = open()
  transport.pause()
  input.write('{"jsonrpc":"2.0"}\n')
  await turn()
  expect(messages).toHaveLength(0)
  transport.resume()
  await expect.poll(() => messages).toHaveLength(1)
  await transport.close()
  input.end('{"jsonrpc":"2.0"}\n')
  await turn()
  expect([messages.length, closed.length]).toEqual([1, 0])
})

test('a broken output closes the transport', async () => {
  const { output, closed } = open()
  output.destroy(Object.assign(new Error('write EPIPE'), { code: 'EPIPE' }))
  await expect.poll(() => closed.map((error) => error.message)).toEqual(['EPIPE: the connection broke'])
})
