import { mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { needsPosix, remoteServer, sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { openAuditLog } from '../src/audit.ts'
import { post } from './modern.js'
import { overStdio, textOf } from './serving.js'
import { withJwts } from './with-jwts.js'

const call = (client, name, args = {}) => client.callTool({ name, arguments: args })

async function audited(settings, options) {
  const [box, server] = [sandbox(), await remoteServer()]
  const file = box.at('logs/audit.jsonl')
  const audit = openAuditLog(file, options)
  const text = () => (audit.flush(), readFileSync(file, 'utf8'))
  const lines = () =>
    text()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  const served = { box, settings, observers: [audit.observer], isReady: audit.flush }
  return { server, file, text, lines, served, ...(await withJwts({ s: server.entry }, served)) }
}

test('each operation and refusal has one line, with its user and without its data', async () => {
  const { as, gateway, text, lines } = await audited({
    permissions: { allow: ['mcp__s__echo'], deny: ['mcp__s__pid'] },
    rateLimits: [{ tools: 'mcp__s__counter', calls: 1, seconds: 60 }],
  })
  const client = await as({ sub: 'ada', client_id: 'agent' })
  await client.listTools()
  await call(client, 'search_tools', { query: 'hush-hush' })
  await call(client, 'call_tool', { name: 's__echo', arguments: { text: 'hush-hush' } })
  await call(client, 'call_tool', { name: 's__pid' })
  await call(client, 's__error', { message: 'hush-hush' })
  await call(client, 's__error', { message: 'hush-hush', code: -32050 }).catch(() => {})
  await call(client, 's__counter')
  await call(client, 's__counter')
  await call(client, 'run_script', { code: 'return await tools.s.echo({ text: "hush-hush" })' })
  await client.getPrompt({ name: 's__plain' })
  await client.readResource({ uri: 'test://greeting' })
  await post({ ...gateway, token: 'hush-hush' }, 'tools/list')

  const words = ({ user, method, server, tool, prompt, name, outcome, status }) =>
    [user, method, server, tool ?? prompt ?? name, outcome, status].filter(Boolean).join(' ')
  expect(lines().map(words)).toEqual([
    'ada initialize ok',
    'ada tools/list ok',
    'ada tools/call search_tools ok',
    'ada tools/call s echo ok',
    'ada tools/call s pid denied',
    'ada tools/call s error tool-error',
    'ada tools/call s error error',
    'ada tools/call s counter ok',
    'ada tools/call s counter rate-limited',
    'ada tools/call s echo ok',
    'ada tools/call run_script ok',
    'ada prompts/get s plain ok',
    'ada resources/read s test://greeting ok',
    'denied 401',
  ])
  const { name } = client._clientInfo
  for (const line of lines().slice(0, -1)) {
    expect(line).toMatchObject({ version: 1, client: name, clientId: 'agent', durationMs: expect.any(Number) })
    expect(Date.now() - Date.parse(line.time)).toBeGreaterThanOrEqual(0)
  }
  expect(text()).not.toContain('hush-hush')
})

test('payloads are recorded when asked for, exactly and on one line', async () => {
  const { server, served, text } = await audited({}, { payloads: true })
  const { request } = await overStdio({ s: server.entry }, served)
  await request('tools/call', '{"name":"s__raw_arguments","arguments":{"id":\r 9007199254740993,"text":"a\\nb"}}')
  await request('tools/call', { name: 's__big', arguments: { size: 100_000 } })
  const [, exact, large] = text().split(/[\r\n]/)
  expect(exact).toContain('"arguments":{"id":  9007199254740993,"text":"a\\nb"},"result":{')
  expect(JSON.parse(large).resultStart).toHaveLength(65_536)
})

test('nothing runs while the file cannot be written, and no line is lost', async () => {
  needsPosix('file modes')
  const { as, gateway, server, file, lines } = await audited({})
  const client = await as({ sub: 'ada' })
  const ready = async () => (await fetch(new URL('/readyz', gateway.url))).status
  expect([await ready(), statSync(file).mode & 0o777]).toEqual([200, 0o600])
  renameSync(file, `${file}.1`)
  mkdirSync(file)
  expect(textOf(await call(client, 's__counter'))).toBe('1')
  expect(await ready()).toBe(503)
  await expect(call(client, 's__counter')).rejects.toThrow('the audit log cannot be written (EISDIR)')
  rmSync(file, { recursive: true })
  expect(textOf(await call(client, 's__counter'))).toBe('2')
  expect(lines().map(({ tool }) => tool)).toEqual(['counter', 'counter'])
  expect(server.messages.filter(({ method }) => method === 'tools/call')).toHaveLength(2)
})

test('a file that cannot be opened is an error at once', () => {
  expect(() => openAuditLog(sandbox().project)).toThrow(/the audit log .* cannot be written/)
})
