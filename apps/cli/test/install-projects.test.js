import { sandbox, stdioServer } from '@mcpmoor/testkit'
import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { connect, serversOf } from './installed-entries.js'

const [CURSOR, CODEX] = ['~/.cursor/mcp.json', '~/.codex/config.toml']
const { command, args } = stdioServer()
const DENIAL = { permissions: { deny: ['Mcp(notes:env)'] } }

function withNotes() {
  const box = sandbox()
  box.configure({ notes: stdioServer() })
  return box
}

test("install sees the guards of the current project, though Cursor's gateway is tied to the home folder", async () => {
  const box = withNotes()
  box.write('.cursor/cli.json', DENIAL)
  expect((await box.run(['install', 'cursor'])).stdout).toContain('notes: its own entry')
})

test.for([
  ['is started in', (box) => ({ cwd: box.project })],
  ['is told of', (box) => ({ env: { WORKSPACE_FOLDER_PATHS: `${box.root},${box.project}` } })],
])('a gateway that is tied to one folder heeds the guards of another that it %s', async ([, how]) => {
  const box = withNotes()
  await box.run(['install', 'cursor'])
  box.write('.cursor/cli.json', DENIAL)
  const request = await connect(box, box.readJson(CURSOR).mcpServers.mcpmoor, how(box))
  expect((await request('tools/call', { name: 'notes__env', arguments: { name: 'HOME' } })).isError).toBe(true)
})

test("the user's servers outlast a move of the project that the gateway is tied to", async () => {
  const box = withNotes()
  box.write('~/site/file', '')
  await box.run(['install', 'cursor', '--project', box.at('~/site')])
  renameSync(box.at('~/site'), box.at('~/moved'))
  expect(await serversOf(box, box.readJson(CURSOR).mcpServers.mcpmoor)).toEqual(['notes'])
})

test('an entry that was imported into one project comes back when the gateway is tied to another', async () => {
  const box = sandbox()
  box.write(CURSOR, { mcpServers: { notes: { command, args }, removed: { command: 'x' } } })
  box.write('~/other/file', '')
  await box.run(['import', 'cursor', '-s', 'local'])
  await box.run(['install', 'cursor'])
  await box.run(['remove', 'removed'])
  expect(Object.keys(box.readJson(CURSOR).mcpServers)).toEqual(['mcpmoor'])
  await box.run(['install', 'cursor', '--project', box.at('~/other')])
  expect(Object.keys(box.readJson(CURSOR).mcpServers)).toEqual(['mcpmoor', 'notes'])
})

test('remove takes the entry out of Codex after its project has moved', async () => {
  const box = sandbox()
  box.write('~/site/file', '')
  await box.run(['install', 'codex'])
  await box.run(['add', '--project', box.at('~/site'), '-s', 'project', 'team', '--', 'true'])
  expect(box.read(CODEX)).toContain('team')
  renameSync(box.at('~/site'), box.at('~/moved'))
  await box.run(['remove', '--project', box.at('~/moved'), 'team'])
  expect(box.read(CODEX)).not.toContain('team')
})

test('servers that are added at the same time all reach Codex', async () => {
  const box = sandbox()
  await box.run(['install', 'codex'])
  const names = ['a', 'b', 'c', 'd', 'e']
  await Promise.all(names.map((name) => box.run(['add', '-s', 'user', name, '--', name])))
  for (const name of names) expect(box.read(CODEX)).toContain(`[mcp_servers.${name}]`)
})
