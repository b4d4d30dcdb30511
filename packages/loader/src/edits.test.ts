import { existsSync, mkdirSync, statSync, symlinkSync } from 'node:fs'
import { sandbox } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { addServer, approve, loadPlan, reject, removeServer, resetProjectChoices, setEnabled, trust } from './index.ts'

const entry = { type: 'stdio', command: 'x' }

function project() {
  const box = sandbox()
  mkdirSync(box.at('.git'))
  mkdirSync(box.at('sub'))
  const options = { cwd: box.at('sub'), env: box.env, policyDir: box.policy }
  const kinds = async (more?) =>
    (await loadPlan({ ...options, ...more })).servers.map(({ verdict }) => verdict.kind).join()
  return { box, options, kinds }
}

describe('adding', () => {
  test('writes each scope to its place, and says what hides it', async () => {
    const { box, options } = project()
    expect(await addServer(options, { name: '__proto__', entry })).toMatchObject({
      scope: 'local',
      verdict: { kind: 'ready' },
    })
    expect(await addServer(options, { name: '__proto__', entry, scope: 'user' })).toMatchObject({ hiddenBy: 'local' })
    const mcpServers = { ['__proto__']: entry }
    expect(box.read('~/.claude.json')).toBe(
      `${JSON.stringify({ projects: { [box.project]: { mcpServers } }, mcpServers }, null, 2)}\n`,
    )
    if (process.platform !== 'win32') expect(statSync(box.at('~/.claude.json')).mode & 0o777).toBe(0o600)
  })

  test('to a project writes inside the checkout, and approves only that server', async () => {
    const { box, options, kinds } = project()
    box.write('../.mcp.json', { mcpServers: { above: entry } })
    expect(await addServer(options, { name: 'a', entry, scope: 'project' })).toMatchObject({
      file: box.at('.mcp.json'),
    })
    expect(await kinds()).toBe('ready,pending')
  })

  test('replaces only when asked', async () => {
    const { options } = project()
    await addServer(options, { name: 'a', entry })
    const again = { name: 'a', entry: { ...entry, command: 'y' } }
    await expect(addServer(options, again)).rejects.toMatchObject({ code: 'already-exists' })
    expect(await addServer(options, { ...again, replace: true })).toMatchObject({ replaced: true, previous: entry })
  })

  test('keeps a literal secret out of the shared file unless allowed', async () => {
    const { box, options } = project()
    const request = { name: 'a', scope: 'project', entry: { ...entry, env: { TOKEN: 'hunter2' } } }
    await expect(addServer(options, request)).rejects.toThrow(/^env.TOKEN holds a secret/)
    expect(existsSync(box.at('.mcp.json'))).toBe(false)
    await addServer(options, { ...request, allowSecrets: true })
    expect(box.read('.mcp.json')).toContain('hunter2')
  })

  test.each([
    ['../policy/managed-mcp.json', '{}', 'blocked'],
    ['../policy/managed-settings.json', '{', 'blocked'],
    ['../policy/managed-settings.json', '{"deniedMcpServers": [{"serverCommand": ["x"]}]}', 'blocked'],
    ['~/own/approvals.json', '{', 'damaged-state'],
    ['sub/.mcp.json', '{"mcpServers": []}', 'invalid-config'],
  ])('is refused when %s is %s', async (file, text, code) => {
    const { box, options } = project()
    box.write(file, text)
    const env = { ...box.env, MCPMOOR_HOME: '~/own' }
    await expect(addServer({ ...options, env }, { name: 'a', entry, scope: 'project' })).rejects.toMatchObject({ code })
    expect([existsSync(box.at('.mcp.json')), box.read(file)]).toEqual([false, text])
  })
})

describe('removing', () => {
  test('needs a scope when two hold the name, and takes a bad entry too', async () => {
    const { box, options } = project()
    box.configure({ a: entry, b: entry })
    box.write('.mcp.json', '{"mcpServers": {"a": {"url": 1} /* why */}}')
    await expect(removeServer(options, { name: 'a' })).rejects.toMatchObject({
      remedy: { action: 'remove', server: 'a', scopes: ['project', 'user'] },
    })
    await expect(removeServer(options, { name: 'b', scope: 'local' })).rejects.toMatchObject({
      remedy: { action: 'remove', server: 'b', scopes: ['user'] },
    })
    await removeServer(options, { name: 'a', scope: 'project' })
    expect(await removeServer(options, { name: 'a' })).toMatchObject({ scope: 'user', entry })
    expect([box.read('.mcp.json'), box.readJson('~/.claude.json')]).toEqual([
      '{"mcpServers": { /* why */}}',
      { mcpServers: { b: entry } },
    ])
    await expect(removeServer(options, { name: 'constructor' })).rejects.toMatchObject({ code: 'unknown-server' })
  })

  test('a project server ends its approval', async () => {
    const { box, options, kinds } = project()
    await addServer(options, { name: 'a', entry, scope: 'project' })
    await removeServer(options, { name: 'a' })
    box.write('.mcp.json', { mcpServers: { a: entry } })
    expect(await kinds()).toBe('pending')
  })
})

describe('an approval', () => {
  test('holds for that content in that file', async () => {
    const { box, options, kinds } = project()
    box.write('.mcp.json', { mcpServers: { a: entry } })
    await approve(options, ['a'])
    box.write('.mcp.json', '// laid out anew\n{"mcpServers": {"a": {"command": "x"}}}')
    symlinkSync(box.at('.mcp.json'), box.at('~/.mcp.json'))
    expect([await kinds(), await kinds({ cwd: box.home })]).toEqual(['ready', 'pending'])
    box.write('.mcp.json', { mcpServers: { a: { ...entry, env: { NODE_OPTIONS: '-r x' } } } })
    expect(await kinds()).toBe('pending')
    expect(existsSync(box.at('~/.claude.json'))).toBe(false)
  })

  test('of what was shown does not cover an edit made since', async () => {
    const { box, options, kinds } = project()
    box.write('.mcp.json', { mcpServers: { a: entry } })
    const { servers } = await loadPlan(options)
    box.write('.mcp.json', { mcpServers: { a: { command: 'other' } } })
    await approve(options, servers)
    expect(await kinds()).toBe('pending')
  })

  test('is all or nothing, and cannot lift a listed rejection', async () => {
    const { box, options, kinds } = project()
    box.write('.mcp.json', { mcpServers: { docs: entry, b: entry } })
    box.write('.claude/settings.local.json', { disabledMcpjsonServers: ['b'] })
    await expect(approve(options, ['docs', 'dosc'])).rejects.toMatchObject({ hint: 'did you mean "docs"?' })
    await expect(approve(options, ['docs', 'b'])).rejects.toThrow('settings.local.json')
    expect(await kinds()).toBe('pending,rejected')
  })

  test("is undone by reject, and a reset also empties Claude Code's lists but keeps trust", async () => {
    const { box, options, kinds } = project()
    box.write('.mcp.json', { mcpServers: { a: entry, b: entry, c: entry } })
    box.configure(
      {},
      { projects: { [box.project]: { enabledMcpjsonServers: ['a', 'b'], hasTrustDialogAccepted: true } } },
    )
    box.write('.claude/settings.local.json', { enabledMcpjsonServers: ['c'], model: 'kept' })
    await reject(options, ['a'])
    expect(await kinds()).toBe('rejected,ready,ready')
    expect((await resetProjectChoices(options)).files).toHaveLength(3)
    expect(await kinds()).toBe('pending,pending,pending')
    expect([(await loadPlan(options)).trusted, box.readJson('.claude/settings.local.json')]).toEqual([
      true,
      { model: 'kept' },
    ])
  })
})

test("trust is kept in our own state, and can be taken back unless it is Claude Code's", async () => {
  const { box, options, kinds } = project()
  box.write('.mcp.json', { mcpServers: { a: entry } })
  box.write('.claude/settings.json', { enableAllProjectMcpServers: true })
  expect(await trust(options)).toMatchObject({ folder: box.project, changed: true })
  expect([await kinds(), existsSync(box.at('~/.claude.json'))]).toEqual(['ready', false])
  await trust(options, false)
  expect(await kinds()).toBe('pending')
  const file = box.configure({}, { projects: { [box.project]: { hasTrustDialogAccepted: true } } })
  expect(await trust(options, false)).toMatchObject({ changed: false, trusted: true, alsoTrustedIn: file })
})

test('each server is switched in its one list, for this project', async () => {
  const { box, options, kinds } = project()
  box.configure({ a: entry, b: { ...entry, disabled: true } })
  await setEnabled(options, 'a', false)
  await setEnabled(options, 'b', true)
  await setEnabled(options, 'workspace', true)
  expect(await setEnabled(options, 'a', false)).toMatchObject({ changed: false })
  expect([await kinds(), await kinds({ cwd: box.home })]).toEqual(['disabled,ready', 'ready,ready'])
  expect(box.readJson('~/.claude.json').projects).toEqual({
    [box.project]: { disabledMcpServers: ['a'], enabledMcpServers: ['workspace'] },
  })
  await expect(setEnabled(options, 'nobody', false)).rejects.toMatchObject({ code: 'unknown-server' })
})
