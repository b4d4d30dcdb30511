import { sandbox, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

const env = { A_TOKEN: 'first-value', B_TOKEN: 'second-value', DATABASE_URL: 'postgres://me:tide-mark@db/app' }

function project(entry = stdioServer()) {
  const box = sandbox({ git: true })
  Object.assign(box.env, env, { MCPMOOR_HOME: box.at('~/own') })
  box.write('.mcp.json', { mcpServers: { srv: entry } })
  const sees = async (variable, server = 'srv', ...flags) =>
    (await box.run(['call', server, 'env', `name=${variable}`, ...flags])).stdout === env[variable]
  return { ...box, sees }
}

test('approve lists the variables that the entry names, and none of their values', async () => {
  const box = project({ ...stdioServer(), env: { KEY: '${A_TOKEN}', DB: '${DATABASE_URL}', DATA: '${HOME}/data' } })
  const { stdout } = await box.run(['approve', 'srv'])
  expect(stdout).toContain('Reads your variables: A_TOKEN, DATABASE_URL\n')
  expect(stdout).not.toMatch(/first-value|tide-mark/)
  expect((await box.run(['approve', 'srv', '--json'])).json.approved[0].variables).toEqual(['A_TOKEN', 'DATABASE_URL'])
})

test('a grant gives one variable, leaves the shared file alone, and can be taken back', async () => {
  const box = project()
  const shared = box.read('.mcp.json')
  expect((await box.run(['approve', 'srv', '--env', 'A_TOKEN'])).stdout).toContain('Granted by you: A_TOKEN')
  await box.run(['approve', 'srv'])
  expect(await box.sees('A_TOKEN')).toBe(true)
  expect(await box.sees('B_TOKEN')).toBe(false)
  expect(box.read('.mcp.json')).toBe(shared)
  expect(box.read('~/own/approvals.json')).not.toContain(env.A_TOKEN)

  await box.run(['approve', 'srv', '--env', 'B_TOKEN'])
  await box.run(['reject', 'srv', '--env', 'A_TOKEN'])
  expect(await box.sees('A_TOKEN')).toBe(false)
  expect(await box.sees('B_TOKEN')).toBe(true)
})

test.each([
  ['a rejection', (box) => box.run(['reject', 'srv'])],
  ['a reset', (box) => box.run(['reset-project-choices'])],
  ['an edit', (box) => box.write('.mcp.json', { mcpServers: { srv: stdioServer('--name', 'other') } })],
])('a grant ends with %s', async (_, change) => {
  const box = project()
  await box.run(['approve', 'srv', '--env', 'A_TOKEN'])
  await change(box)
  expect((await box.run(['approve', 'srv', '--json'])).json.approved[0].granted).toEqual([])
})

test.each([
  ['plugin:tools:srv', '--plugin-dir', 'tools'],
  ['helper', '--agent', 'agent.md'],
])('%s, loaded by %s, can be granted one', async (name, ...flags) => {
  const box = project()
  box.write('tools/.mcp.json', { srv: stdioServer('--name', 'plugin') })
  box.write('agent.md', `---\nmcpServers:\n  - helper: ${JSON.stringify(stdioServer())}\n---\n`)
  await box.run(['trust'])
  expect(await box.sees('A_TOKEN', name, ...flags)).toBe(false)
  await box.run(['approve', name, '--env', 'A_TOKEN', ...flags])
  expect(await box.sees('A_TOKEN', name, ...flags)).toBe(true)
})

test.each([
  [['approve', 'srv', '--env', 'A_TOKEN=typed-value'], 'give the name alone'],
  [['approve', 'srv', '--env', 'MCPMOOR_SERVE_TOKEN'], 'no server inherits'],
  [['approve', '--env', 'A_TOKEN'], 'needs the name of a server'],
  [['approve', 'mine', '--env', 'A_TOKEN'], 'no credential is kept from it'],
  [['reject', 'srv', '--env', 'A_TOKEN'], 'was not granted'],
])('%j is refused', async (args, words) => {
  const box = project()
  box.configure({ mine: stdioServer() })
  const { code, stderr } = await box.run(args)
  expect(stderr).toContain(words)
  expect(stderr).not.toContain('typed-value')
  expect(code).toBe(2)
})
