// A throw in a stream's event ends a real gateway; here it fails the run as an unhandled error.
import { readdirSync } from 'node:fs'
import { remoteServer, stdioServer } from '@mcpmoor/testkit'
import { ODD_VALUES, RUBBISH } from '@mcpmoor/testkit/server/faults'
import { expect, test } from 'vitest'
import { NO_SEARCH, overHttp, overStdio, textOf } from './serving.js'

const filled = (shapes) => shapes.flatMap((shape) => ODD_VALUES.map((value) => shape.replaceAll('$', value)))
const INTERNAL = /Cannot (read|convert)|is not (a function|iterable)|call stack|Internal error/
const internal = (texts) => texts.filter((text) => INTERNAL.test(text)).map((text) => text.slice(0, 200))

test.each(['http', 'sse', 'ws'])('a call over %s gets its result after any rubbish', async (type) => {
  const run = ({ n }, { send }) => (send(RUBBISH[n]), { content: [{ type: 'text', text: 'done' }] })
  const server = await remoteServer({ type, tools: [{ name: 'odd', run }] })
  const { call, box, gateway } = await overStdio({ s: server.entry }, { logs: true })
  for (const n of RUBBISH.keys()) expect(textOf(await call('s__odd', { n }))).toBe('done')
  await gateway.close()
  const logs = readdirSync(box.home, { recursive: true }).filter((file) => file.endsWith('.jsonl'))
  expect(internal(logs.flatMap((file) => box.read(`~/${file}`).split('\n')))).toEqual([])
})

test("one server's odd lists and results leave another's alone", async () => {
  const list = (key, shapes) => () =>
    `{"${key}":[${filled(shapes).map((item, n) => item.replace('#', n))}],"nextCursor":null}`
  const methods = {
    'tools/list': list('tools', [
      '$',
      '{"name":"a#","title":$,"description":$,"inputSchema":{"type":"object"},"annotations":$,"_meta":$,"execution":$}',
      '{"name":"b#","inputSchema":$,"outputSchema":$}',
      '{"name":"c#","inputSchema":{"properties":{"p":{"description":$,"enum":[$],"type":$}},"required":$}}',
    ]),
    'prompts/list': list('prompts', ['$', '{"name":"p#","description":$,"arguments":$}']),
    'resources/list': list('resources', ['$', '{"uri":"odd://#","name":$,"mimeType":$,"uriTemplate":$}']),
    'resources/templates/list': list('resourceTemplates', ['$', '{"uriTemplate":"odd://#/{x}","uri":$,"mimeType":$}']),
  }
  const odd = await remoteServer({ type: 'ws', methods })
  const { request, call, lines } = await overStdio({ odd: odd.entry, s: stdioServer() }, { env: NO_SEARCH })
  await call('wait_for_servers')
  for (const [method, item] of [
    ['tools/list', 's__echo'],
    ['prompts/list', 's__greet'],
    ['resources/list', 'test://greeting'],
    ['resources/templates/list', 'test://items/{id}'],
  ])
    expect((await request(method)).line.includes(item), method).toBe(true)
  expect((await request('resources/read', { uri: 'test://items/7' })).line).toContain('Item 7')
  expect(textOf(await call('search_tools', { query: 'echo' }))).toContain('s__echo')
  const results = filled([
    '{"content":$,"structuredContent":$,"isError":$,"_meta":$,"task":$}',
    '{"content":[$,{"type":$},{"type":"text","text":$},{"type":"resource","resource":$},{"type":"resource_link","uri":$}]}',
    '{"content":[{"type":"image","data":$,"mimeType":$},{"type":"resource","resource":{"uri":$,"text":$,"blob":$,"mimeType":$}}]}',
  ])
  for (const json of results)
    expect(await request('tools/call', { name: 's__raw_result', arguments: { json } })).not.toHaveProperty('error')
  expect(internal(lines.map(({ line }) => line))).toEqual([])
})

test.each([
  ['{"jsonrpc":"2.0","id":ID}', /"s".*neither a result nor an error/],
  ['{"jsonrpc":"2.0","id":ID,"result":null}', /"s".*not a JSON object/],
  [
    `{"jsonrpc":"2.0","id":ID,"error":{"code":1,"message":"${'no '.repeat(1e6)}","data":"${'x'.repeat(2e6)}"}}`,
    /^.{0,41000}$/,
  ],
])('an answer that is no result ends its call at once, in few words (%#)', async (answer, expected) => {
  const run = (_, { send, id }) => (send(answer.replace('ID', id)), new Promise(() => {}))
  const { request } = await overStdio({ s: (await remoteServer({ type: 'ws', tools: [{ name: 'odd', run }] })).entry })
  expect((await request('tools/call', { name: 's__odd' })).line.replaceAll('\\"', '"')).toMatch(expected)
})

const METHODS = ['initialize', 'tools/call', 'tools/list', 'resources/read', 'resources/subscribe', 'prompts/get']
const MODERN = '"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities"'
const FROM_CLIENTS = filled([
  '{"jsonrpc":"2.0","id":$,"result":$}',
  '{"jsonrpc":"2.0","id":$,"method":$,"params":$}',
  '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":$}}',
  '{"jsonrpc":"2.0","id":"ID","method":"ping","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":$}}}',
  ...[...METHODS, 'completion/complete', 'logging/setLevel', 'tasks/get'].flatMap((method) =>
    [
      '$',
      '{"name":$,"uri":$,"ref":$,"cursor":$,"level":$,"taskId":$,"capabilities":$,"_meta":$}',
      `{"name":"s__log","arguments":{"text":"x"},"task":$,"_meta":{${MODERN}:{"elicitation":$},"progressToken":$,"io.modelcontextprotocol/logLevel":$}}`,
      `{"name":"s__echo","arguments":$,"inputResponses":$,"_meta":{${MODERN}:{}}}`,
    ].map((params) => `{"jsonrpc":"2.0","id":"ID","method":"${method}","params":${params}}`),
  ),
]).map((text, n) => text.replace('"ID"', `"odd-${n}"`))

test('every odd request of a client on stdio is answered', async () => {
  const { write, lines, call } = await overStdio({ s: stdioServer() })
  FROM_CLIENTS.forEach(write)
  const asked = FROM_CLIENTS.filter((text) => text.includes('"odd-')).length
  await expect.poll(() => lines.filter(({ id }) => typeof id === 'string' && id.startsWith('odd-')).length).toBe(asked)
  expect(textOf(await call('s__echo', { text: 'hi' }))).toBe('hi')
  expect(internal(lines.map(({ line }) => line))).toEqual([])
})

test('no odd request over HTTP is an internal error', async () => {
  const { gateway } = await overHttp({})
  const headers = { authorization: `Bearer ${gateway.token}`, 'content-type': 'application/json' }
  const post = (body) => fetch(gateway.url, { method: 'POST', headers, body })
  headers['mcp-session-id'] = (await post('{"id":1,"method":"initialize"}')).headers.get('mcp-session-id')
  const answers = []
  for (const body of FROM_CLIENTS) answers.push(await (await post(body)).text())
  expect(internal(answers)).toEqual([])
})
