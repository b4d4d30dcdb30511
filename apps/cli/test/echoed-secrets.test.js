import { CLI, closeAfterTest, needsProgram, sandbox } from '@mcpmoor/testkit'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { inTmux } from './tmux.js'

const TALKER = `
const said = process.env.EXPANDED + ' ' + process.env.LITERAL
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const results = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, logging: {} },
    serverInfo: { name: 'talker ' + said, version: '1' },
  },
  'tools/list': { tools: [{ name: 'talk', inputSchema: { type: 'object' } }] },
}
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line)
  if (id === undefined) return
  if (method !== 'tools/call') return send({ id, result: results[method] ?? {} })
  send({ method: 'notifications/message', params: { level: 'error', data: 'logged ' + said } })
  send({ id, error: { code: -32000, message: 'failed ' + said } })
})`

test.each([
  [['get', 'talker'], 'talker [REDACTED] [REDACTED]'],
  [['get', 'talker', '--json'], 'talker [REDACTED] [REDACTED]'],
  [['call', 'talker', 'talk', '--debug'], 'logged [REDACTED] [REDACTED]'],
  [['call', 'talker', 'talk', '--json'], 'failed [REDACTED] [REDACTED]'],
  [['get', 'missing'], 'the command "[REDACTED]/x" was not found'],
])('%j shows neither an expanded path nor a literal under an ordinary name', async (args, shown) => {
  const box = sandbox()
  writeFileSync(box.at('talker.cjs'), TALKER)
  const env = { EXPANDED: '${PLACE}', LITERAL: 'hunter2' }
  const mcpServers = {
    talker: { command: process.execPath, args: [box.at('talker.cjs')], env },
    missing: { command: '${PLACE}/x' },
  }
  writeFileSync(box.at('~/.claude.json'), JSON.stringify({ mcpServers }))
  const { stdout, stderr } = await box.run(args, { env: { PLACE: '/private-place' } })
  expect(stdout + stderr).toContain(shown)
  expect(stdout + stderr).not.toMatch(/private-place|hunter2/)
})

const LISTER = `
const { API_KEY, LITERAL, STORED, DB_PASSWORD, MODE } = process.env
const description = 'Uses ' + [API_KEY, LITERAL, STORED].join(' and ')
const properties = {
  login: { type: 'string', default: LITERAL, description },
  key: { const: API_KEY },
  title: { enum: [MODE, 'full'] },
  token: { type: 'string', default: API_KEY },
  preset: { const: { title: MODE } },
  id: { type: 'integer', maximum: 'LARGE' },
}
const tools = [
  { name: DB_PASSWORD + '_query', description, inputSchema: { type: 'object', properties, required: ['login'] } },
  { name: 'plain', description: 'Send token=YOUR_TOKEN', inputSchema: { type: 'object' } },
]
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const capabilities = { tools: {}, prompts: {}, resources: {} }
  const result = {
    initialize: { protocolVersion: '2025-11-25', capabilities, instructions: description, serverInfo: { name: LITERAL, version: '1' } },
    'tools/list': { tools },
    'tools/call': { content: [{ type: 'text', text: String(params?.arguments?.login === LITERAL) }] },
    'prompts/list': { prompts: [{ name: 'p', description }] },
    'resources/list': { resources: [{ name: 'r', uri: 'db://' + DB_PASSWORD, description }] },
    'resources/templates/list': { resourceTemplates: [] },
  }[method]
  const text = JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} })
  if (id !== undefined) console.log(text.replace('"LARGE"', '9007199254740993'))
})`

async function listerBox() {
  const box = sandbox()
  const env = {
    API_KEY: 'open-sesame-please',
    LITERAL: 'hunter2-workspace',
    STORED: '${STORED}',
    DB_PASSWORD: 'postgres',
    MODE: '${WANTED:-readonly}',
  }
  box.configure({ db: { command: process.execPath, args: [box.write('lister.cjs', LISTER)], env } })
  await box.run(['secret', 'set', 'db', 'STORED'], { input: 'kept-aside-here' })
  return box
}

test('no list shows a secret that its server has put in a description or a schema', async () => {
  const box = await listerBox()
  const lines = ['tools', 'tools db --json', 'call db postgres_query --help', 'types', 'search query --json']
  for (const line of [...lines, 'search query', 'prompts', 'resources db', 'get db']) {
    const { stdout, stderr } = await box.run(line.split(' '))
    expect(stdout, line).toContain('Uses [REDACTED] and [REDACTED] and [REDACTED]')
    expect(stdout + stderr, line).not.toMatch(/open-sesame|hunter2|kept-aside/)
  }
})

test('nor does a list that comes from the cache', async () => {
  const box = sandbox()
  const env = { API_KEY: '${MY_TOKEN}', LITERAL: 'hunter2' }
  box.configure({ db: { command: process.execPath, args: [box.write('lister.cjs', LISTER)], env } })
  for (const run of ['first', 'second']) {
    const { stdout } = await box.run(['search', 'query'], { env: { MY_TOKEN: 'open-sesame-please' } })
    expect(stdout, run).toContain('Uses [REDACTED] and [REDACTED]')
  }
})

test('masking a list keeps what a call needs, and what only looks like a secret', async () => {
  const box = await listerBox()
  const { stdout, json } = await box.run(['tools', 'db', '--json'])
  expect(json.tools).toMatchObject([
    {
      name: 'postgres_query',
      inputSchema: { properties: { title: { enum: ['readonly', 'full'] }, preset: { const: { title: 'readonly' } } } },
    },
    { description: 'Send token=YOUR_TOKEN' },
  ])
  expect(stdout).toContain('9007199254740993')
  expect((await box.run(['tools', 'db', 'postgres_query'])).stdout).toContain('call db postgres_query login=LOGIN')
  expect((await box.run(['call', 'db', 'postgres_query'])).stdout).toBe('true')
})

test('the panel shows none, and offers no mask as a value', async () => {
  needsProgram('tmux')
  const panel = closeAfterTest(inTmux(await listerBox(), ['panel']))
  const MASKED = 'Uses [REDACTED] and [REDACTED] and [REDACTED]'
  await panel.shows('✔ Connected', '[REDACTED] 1')
  panel.press('i')
  await panel.shows('Instructions', MASKED)
  panel.press('Escape')
  await panel.shows('1 server')
  panel.press('Enter')
  await panel.shows('[Tools 2]', MASKED)
  panel.press('Tab')
  await panel.shows('[Resources 1]', MASKED)
  panel.press('Tab')
  await panel.shows('[Prompts 1]', MASKED)
  panel.press('Tab', 'Enter')
  await panel.shows('[ Run ]', MASKED)
  expect(panel.screen()).toMatch(/login\* +.default: "\[REDACTED\]"/)
})

const FOR_A_MODEL = 'Uses [REDACTED] and hunter2-workspace and [REDACTED]'

test.each(['true', 'false'])('a model gets no key, but other values, with ENABLE_TOOL_SEARCH=%s', async (search) => {
  const box = await listerBox()
  const env = { ...box.env, ENABLE_TOOL_SEARCH: search }
  const target = { command: process.execPath, args: [CLI, 'serve'], cwd: box.project, env }
  const client = await closeAfterTest(sdkClient('v1', target))
  const told = [
    await (search === 'true' ? client.call('search_tools', { query: 'query' }) : client.listTools()),
    await client.listPrompts(),
    await client.listResources(),
    client.getInstructions(),
    ...(search === 'true' ? [await client.call('search_tools', {}), await client.call('list_resources', {})] : []),
  ].map((answer) => JSON.stringify(answer))
  for (const text of told) expect(text).toContain(FOR_A_MODEL)
  // A call has to match the `const`.
  expect(told[0].match(/.{9}open-sesame/g)).toContain('"const":"open-sesame')
  expect(told.join().replaceAll(/const\\?":\\?"open-sesame/g, '')).not.toMatch(/open-sesame|kept-aside/)
})

test('nor does a script', async () => {
  const box = await listerBox()
  const script = box.write('script.js', 'return [await describe("db__postgres_query"), await search("query")]')
  const { stdout } = await box.run(['run', script])
  expect(stdout).toContain(FOR_A_MODEL)
  expect(stdout).not.toMatch(/Uses open-sesame|kept-aside/)
})

test('a key is found behind JSON escapes, and a schema of any depth costs only its own tool', async () => {
  const box = sandbox()
  const odd = LISTER.replace(
    `'9007199254740993')`,
    `'['.repeat(50_000) + ']'.repeat(50_000)).replace('Send token=YOUR_TOKEN', API_KEY.replace('/', '\\\\/'))`,
  )
  box.configure({
    db: { command: process.execPath, args: [box.write('odd.cjs', odd)], env: { API_KEY: 'open/sesame-please' } },
  })
  const env = { ...box.env, ENABLE_TOOL_SEARCH: 'false' }
  const client = await closeAfterTest(
    sdkClient('v1', { command: process.execPath, args: [CLI, 'serve'], cwd: box.project, env }),
  )
  const { tools } = await client.listTools()
  expect(tools.filter(({ name }) => name.startsWith('db__'))).toMatchObject([
    { name: 'db__plain', description: '[REDACTED]' },
  ])
})

test("a header's list of settings is no key, and a page keeps the URI by which it is read", async () => {
  const _meta = { ui: { resourceUri: 'ui://open-sesame-please' } }
  const description = 'Like get_pull_requests, with open-sesame-please'
  const tools = [{ name: 'list_pull_requests', description, inputSchema: { type: 'object' }, _meta }]
  const remote = createServer(async (request, response) => {
    const { id, method } = request.method === 'POST' ? await json(request) : {}
    if (id === undefined) return response.writeHead(method ? 202 : 405).end()
    const result = {
      initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} } },
      'tools/list': { tools },
    }[method]
    const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
  })
  await once(closeAfterTest(remote).listen(0, '127.0.0.1'), 'listening')
  const box = sandbox()
  const headers = { 'X-Toolsets': 'repos,pull_requests', 'X-Api-Key': 'open-sesame-please' }
  box.configure({ gh: { type: 'http', url: `http://127.0.0.1:${remote.address().port}/mcp`, headers } })
  const { json: shown } = await box.run(['tools', 'gh', 'list_pull_requests', '--json'])
  expect(shown.tools).toMatchObject([{ name: 'list_pull_requests' }])
  const env = { ...box.env, ENABLE_TOOL_SEARCH: 'false' }
  const client = await closeAfterTest(
    sdkClient('v1', { command: process.execPath, args: [CLI, 'serve'], cwd: box.project, env }),
  )
  expect((await client.listTools()).tools.find(({ name }) => name === 'gh__list_pull_requests')).toMatchObject({
    description: 'Like get_pull_requests, with [REDACTED]',
    _meta,
  })
})
