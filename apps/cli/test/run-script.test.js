import { CLI, closeAfterTest, memoryServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { CLIENT_KINDS, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test, vi } from 'vitest'

const CODE = `
  const add = (name: string) => tools.memory.create_entities({ entities: [{ name, entityType: 't', observations: [] }] })
  await Promise.all([add('a'), tools.other.echo({ text: 'x' }), tools.other.counter(), tools.other.counter()])
  await add('b')
  return (await tools.memory.read_graph()).entities.map(({ name }) => name)`

async function connect(kind, answers) {
  const box = sandbox()
  box.configure({ memory: memoryServer(box.at('memory.jsonl')), other: stdioServer() })
  box.write('~/.claude/settings.json', { permissions: { allow: ['mcp__other__echo'] } })
  const target = { command: process.execPath, args: [CLI, 'serve'], env: box.env, cwd: box.project }
  return closeAfterTest(await sdkClient(kind, target, answers))
}

test.each(CLIENT_KINDS)('a %s client is asked once for each tool that a script writes with', async (kind) => {
  const ask = vi.fn(() => ({ action: 'accept', content: {} }))
  const client = await connect(kind, { 'elicitation/create': ask })
  expect((await client.call('run_script', { code: CODE })).content).toEqual([{ type: 'text', text: '["a","b"]' }])
  const asked = ask.mock.calls.map(([{ message }]) => /"(\w+)"/.exec(message)[1])
  expect(asked.sort()).toEqual(['counter', 'create_entities'])
})

test('a client that cannot ask its user gets a refusal', async () => {
  const { isError, content } = await (await connect('v1')).call('run_script', { code: CODE })
  expect(content[0].text).toContain('nobody to ask')
  expect(isError).toBe(true)
})
