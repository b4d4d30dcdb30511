import { sandbox, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { connect, serversOf } from './installed-entries.js'

const SETTINGS = '~/.gemini/settings.json'
const POLICY = '[[rule]]\nmcpName = "notes"\ntoolName = "env"\ndecision = "deny"\n'

function withServers() {
  const box = sandbox()
  box.configure({ notes: stdioServer(), other: { ...stdioServer(), env: { A: '1' } } })
  return box
}

test('a guarded server keeps its own entry, and the gateway does not offer it', async () => {
  const box = withServers()
  const policy = box.write('~/.gemini/policies/mine.toml', POLICY)
  expect((await box.run(['install', 'gemini'])).stdout).toContain(`notes: its own entry (a rule in ${policy}`)
  const { mcpmoor, ...own } = box.readJson(SETTINGS).mcpServers
  expect(Object.keys(own)).toEqual(['notes'])
  expect(await serversOf(box, mcpmoor)).toEqual(['other'])
})

test('a guard that is written later stops every route to its tool, and says what to run', async () => {
  const box = withServers()
  await box.run(['install', 'gemini'])
  const { mcpmoor } = box.readJson(SETTINGS).mcpServers
  const request = await connect(box, mcpmoor, { cwd: box.project, env: { ENABLE_TOOL_SEARCH: 'true' } })
  const direct = (name) => request('tools/call', { name, arguments: { name: 'HOME' } })
  const through = (name) =>
    request('tools/call', { name: 'call_tool', arguments: { name, arguments: { name: 'HOME' } } })
  expect((await through('notes__env')).isError).toBeFalsy()

  box.write('.gemini/policies/later.toml', POLICY)
  for (const route of [through, direct]) {
    expect(await route('notes__env')).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('mcpmoor install gemini --own-entry notes') }],
    })
  }
  const script = await request('tools/call', {
    name: 'run_script',
    arguments: { code: "return await tools.notes.env({ name: 'HOME' })" },
  })
  expect(script.content[0].text).toContain('cannot apply it to a call through the gateway')
  expect((await through('other__env')).isError).toBeFalsy()
})

test('--own-entry lasts through later installs', async () => {
  const box = withServers()
  await box.run(['install', 'gemini', '--own-entry', 'notes'])
  await box.run(['install', 'gemini'])
  expect(Object.keys(box.readJson(SETTINGS).mcpServers)).toEqual(['notes', 'mcpmoor'])
})

test('a damaged record of the install stops no call', async () => {
  const box = withServers()
  await box.run(['install', 'gemini'], { env: { MCPMOOR_HOME: box.at('state') } })
  box.write('state/installs.json', '{')
  const request = await connect(box, box.readJson(SETTINGS).mcpServers.mcpmoor)
  expect((await request('tools/call', { name: 'notes__env', arguments: { name: 'HOME' } })).isError).toBeFalsy()
})
