import { everythingServer, filesystemServer, memoryServer, remoteServer, sandbox } from '@mcpmoor/testkit'
import { modernStdioServer } from '@mcpmoor/testkit/modern-server'
import { expect, test } from 'vitest'

const FAULTY = String.raw`
const send = (message, end = '\n') => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + end)
const tool = (name, type = 'string') => ({ name, inputSchema: { type: 'object', properties: { q: { type } } } })
console.log('Listening with ' + process.env.API_TOKEN)
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  require('fs').appendFileSync('methods', method + '\n')
  if (method === 'initialize')
    send({ id: String(id), result: { protocolVersion: '2025-07-01', capabilities: { tools: {}, prompts: {}, resources: {} } } })
  else if (method === 'tools/list' && !params.cursor)
    send({ id, result: { tools: [tool('find'), tool('find'), tool('a b', 'STRING'), tool('a_b'), {}], nextCursor: 'x' } })
  else if (method === 'tools/list') send({ id, jsonrpc: undefined, result: { tools: [], nextCursor: 'x' } })
  else if (method === 'prompts/list') send({ id, result: { prompts: [{ name: 'p', arguments: [{}] }] } }, '')
  else if (method === 'resources/list')
    process.stdout.write('\n{"jsonrpc":"2.0","id":' + id + ',"result":{"resources":[{"uri":"a.txt","size":NaN}]}}\n')
  else send({ id, error: { code: -32601, message: 'unknown' } })
})`

const codesOf = ({ findings }, wanted) =>
  [...new Set(findings.filter(({ severity }) => severity === wanted).map(({ code }) => code))].sort()

test('every planted fault is found, no tool is called, and no secret is shown', async () => {
  const box = sandbox()
  box.write('server.cjs', FAULTY)
  const words = ['check', '--stdio', 'API_TOKEN=tide-4711-moon node server.cjs']
  const [{ code, json, stdout }, plain] = await Promise.all([box.run([...words, '--json']), box.run(words)])
  expect([code, json.ok, plain.code]).toEqual([1, false, 1])
  expect(codesOf(json, 'error')).toEqual(
    expect.arrayContaining([
      ...['answer-id', 'broken-paging', 'duplicate-name', 'field-type', 'illegal-name', 'invalid-json'],
      ...['invalid-schema', 'invalid-uri', 'jsonrpc-version', 'malformed-handshake', 'missing-name'],
      ...['stdout-junk', 'unasked-answer', 'unknown-revision'],
    ]),
  )
  expect(codesOf(json, 'warning')).toEqual(
    expect.arrayContaining(['missing-annotations', 'missing-description', 'missing-method']),
  )
  expect(plain.stdout).toContain('At: tool "a b", inputSchema.properties.q.type\n  Fix: write "type": "string"')
  expect(stdout + plain.stdout).not.toContain('4711')
  expect(box.read('methods')).not.toContain('tools/call')
})

test.each([
  [
    'framing',
    `const text = JSON.stringify(answer); process.stdout.write('Content-Length: ' + text.length + '\\r\\n\\r\\n' + text)`,
  ],
  ['framing', 'console.log(JSON.stringify(answer, null, 2))'],
  ['framing', 'process.stdout.write(JSON.stringify(answer))'],
  ['second-answer', 'console.log(JSON.stringify(answer)); console.log(JSON.stringify(answer))'],
  ['connection-failed', 'throw new Error("no database")'],
])('%s is found in a server that does: %s', async (wanted, writing) => {
  const box = sandbox()
  const result = {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'a', version: '1' },
    tools: [],
  }
  box.write(
    'server.cjs',
    `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const answer = { jsonrpc: '2.0', id: JSON.parse(line).id, result: ${JSON.stringify(result)} }
      if (answer.id) { ${writing} }
    })`,
  )
  const { code, json } = await box.run(['check', '--stdio', 'node server.cjs', '--json'])
  expect([code, codesOf(json, 'error')]).toEqual([1, [wanted]])
})

test('a remote server is checked with its header, whatever the rules hide', async () => {
  const box = sandbox()
  const tools = [{ name: 'big', description: 'word '.repeat(300), inputSchema: { type: 'OBJECT' } }]
  const server = await remoteServer({ type: 'http', tools, noBuiltins: true, capabilities: {} })
  box.configure({ srv: server.entry })
  box.write('~/.claude/settings.json', { permissions: { deny: ['mcp__srv__big'] } })
  const { json } = await box.run(['check', server.url, '-H', 'X-Key: a', '--json'])
  expect(codesOf(json, 'error')).toEqual(['invalid-schema', 'undeclared-capability'])
  expect(json.tokens).toBeGreaterThan(200)
  expect(server.requests.map(({ headers }) => headers['x-key'])).not.toContain(undefined)
})

test('the published servers have no error, and a pipe gets one value from them', async () => {
  const box = sandbox()
  const memory = memoryServer(box.at('memory.jsonl'))
  const modern = modernStdioServer({ only: true })
  box.configure({ everything: everythingServer(), files: filesystemServer(box.project), memory, modern })
  const checks = ['everything', 'files', 'memory', 'modern'].map((name) => box.run(['check', name, '--json']))
  for (const { code, json } of await Promise.all(checks)) expect([code, codesOf(json, 'error')]).toEqual([0, []])
  const entity = ['name=Ann', 'entityType=person', 'observations=rows'].map((word) => `entities[0].${word}`)
  expect(await box.run(['call', 'memory__create_entities', ...entity])).toMatchObject({
    code: 0,
    json: { entities: [{ name: 'Ann', observations: ['rows'] }] },
  })
})

test('what is wrong with an HTTP response is found', async () => {
  function intercept({ message }, res) {
    if (message?.method !== 'tools/list') return false
    res.writeHead(200, { 'content-type': 'text/plain' })
    res.end(JSON.stringify({ jsonrpc: '2.0', id: String(message.id), result: { tools: [] } }))
    return true
  }
  const { url } = await remoteServer({ type: 'http', intercept })
  expect(codesOf((await sandbox().run(['check', url, '--json'])).json, 'error')).toEqual(['answer-id', 'content-type'])
})
