import { sandbox } from '@mcpmoor/testkit'
import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'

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
    initialize: { protocolVersion: '2025-11-25', capabilities, instructions: description },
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
    LITERAL: 'hunter2',
    STORED: '${STORED}',
    DB_PASSWORD: 'postgres',
    MODE: '${WANTED:-readonly}',
  }
  box.configure({ db: { command: process.execPath, args: [box.write('lister.cjs', LISTER)], env } })
  await box.run(['secret', 'set', 'db', 'STORED'], { input: 'kept-aside' })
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
