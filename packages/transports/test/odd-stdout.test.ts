import { PassThrough } from 'node:stream'
import { Session, systemClock } from '@mcpmoor/protocol'
import { closeAfterTest, until } from '@mcpmoor/testkit'
import { describe, expect, test, vi } from 'vitest'
import { streamTransport } from '../src/index.ts'
import { failure, manualClock } from './peer.ts'

const RESULT = { content: [{ type: 'text', text: 'a {"b"} \\ é' }] }
const answer = (id = 1, result: object = RESULT) => JSON.stringify({ jsonrpc: '2.0', id, result })
const ANSWER = answer()
const PRETTY = JSON.stringify(JSON.parse(ANSWER), null, 2)
const NOTE = '{"jsonrpc":"2.0","method":"notifications/message"}'

/** A session with request 1 in flight, whose server's output the test writes. */
function calling(clock = systemClock) {
  const [stdout, stdin] = [new PassThrough(), new PassThrough()]
  const handlers = { question: vi.fn(async () => ({})), notification: vi.fn(), closed() {}, log: vi.fn() }
  const session = closeAfterTest(new Session((events) => streamTransport(stdout, stdin, events), handlers, clock))
  return { session, stdout, stdin, handlers, call: session.request('tools/call', {}) }
}

test.each([
  ['junk before it', `Loading {50%} "a... ${ANSWER}\n`],
  ['colours around it', `\x1b[0m${ANSWER}\x1b[0m\n`],
  ['junk after it', `${ANSWER}done\n`],
  ['a log record before it', `{"level":30}${ANSWER}\n`],
  ['another message before it', `${NOTE}${ANSWER}\n`],
  ['no line feed', ANSWER],
  ['a Content-Length header', `Content-Length: 99\r\n\r\n${NOTE}Content-Length: 99\r\n\r\n${ANSWER}`],
  ['indentation', `${PRETTY}\n`],
  ['indentation and no line feed', PRETTY],
  ['an open brace in a line before it', `config {\n{"cut": "off\n${ANSWER}\n`],
  ['a shortened copy logged first', `sending ${answer(1, { content: [] })}\n${ANSWER}\n`],
  ['a Python copy logged first', `{'jsonrpc': '2.0', 'id': 1, 'result': None}\n${ANSWER}\n`],
])('an answer with %s is read, however it is cut', async (_, output) => {
  for (const size of [1, 7, Infinity]) {
    const { stdout, call } = calling()
    const bytes = Buffer.from(output)
    for (let at = 0; at < bytes.length; at += size) stdout.write(bytes.subarray(at, at + size))
    expect((await call).value).toEqual(RESULT)
  }
})

test.each([
  ['[NaN, -Infinity, "NaN"]', [null, null, 'NaN']],
  ['"a\tb\x1b"', 'a\tb\x1b'],
  ['"a \r\n\nb"', 'a \r\n\nb'],
])('the bare %j is read as JSON would write it', async (text, content) => {
  const { stdout, call } = calling()
  stdout.write(`{"jsonrpc":"2.0","id":1,"result":{"content":${text}}}\n`)
  expect((await call).value).toEqual({ content })
})

test.each([
  '{"jsonrpc":"2.0","id":1,"result":{"content":undefined}}',
  '{"result":{"id":7,"content":[,]},"jsonrpc":"2.0","id":1}',
  '{"jsonrpc":"2.0","id":1,"result":{"content":"cut o',
  "{'jsonrpc': '2.0', 'id': 1, 'result': {}}",
])('the answer %s fails its request', async (text) => {
  const { stdout, call } = calling()
  stdout.write(`${text}\n`)
  expect((await failure(call)).message).toMatch(/not valid JSON/)
})

test('an answer that the end of the output cuts off is a lost connection', async () => {
  const { stdout, call } = calling()
  stdout.end(ANSWER.slice(0, -10))
  expect((await failure(call)).failure).toBe('dropped')
})

test("a server's log of our messages, and of its other traffic, is only a log", async () => {
  const { stdout, stdin, handlers, call } = calling()
  stdin.on('data', (chunk) => stdout.write(`${chunk}`.replace(/^(?=.)/gm, 'received: ')))
  stdout.write('{"jsonrpc":"2.0","id":1,"method":"roots/list"}\nnode said {"jsonrpc":"2.0","id":1,"result":"0x1"}\n')
  await until(() => handlers.log.mock.calls.length === 3)
  stdout.write(`${ANSWER}\n`)
  expect((await call).value).toEqual(RESULT)
  expect(handlers.question).toHaveBeenCalledTimes(1)
})

describe('an error that names no request', () => {
  const error = (id, code = -32603) => `${JSON.stringify({ jsonrpc: '2.0', id, error: { code, message: 'Broken' } })}\n`

  test.each([null, undefined, 'unknown', '1'])('fails the only request, with the id %j', async (id) => {
    const { stdout, call } = calling()
    stdout.write(error(id))
    expect((await failure(call)).serverMessage).toBe('Broken')
  })

  test('fails the one of several that stays unanswered', async () => {
    const clock = manualClock()
    const { session, stdout, call } = calling(clock)
    const failed = failure(session.request('tools/call', {}))
    stdout.write(error(null))
    await clock.pass(250)
    stdout.write(`${ANSWER}\n`)
    expect((await call).value).toEqual(RESULT)
    expect((await failed).serverMessage).toBe('Broken')
  })

  test('spares a slow request when it refuses a notification', async () => {
    const clock = manualClock()
    const { session, stdout, handlers, call } = calling(clock)
    await session.notify('notifications/initialized')
    stdout.write(`${error(null, -32601)}${NOTE}\n`)
    await until(() => handlers.notification.mock.calls.length > 0)
    clock.advance(60_000)
    stdout.write(`${ANSWER}\n`)
    expect((await call).value).toEqual(RESULT)
  })
})
