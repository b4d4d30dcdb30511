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
