import { existsSync, symlinkSync } from 'node:fs'
import { resolveLaunch } from '@mcpmoor/scopes'
import { sandbox } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { loadPlan, shownServer, trust } from './index.ts'

const run = (command) => ({ command })
const optionsOf = (box, more?) => ({ cwd: box.project, env: box.env, policyDir: box.policy, ...more })
const load = (box, more?) => loadPlan(optionsOf(box, more))
const summary = async (box, more?) =>
  (await load(box, more)).servers.map(({ name, scope, verdict }) => `${name} ${scope} ${verdict.kind}`)

describe('scopes', () => {
  test('from a linked subfolder, every .mcp.json upward and the local servers load', async () => {
    const box = sandbox({ git: true })
    box.configure(
      { u: run('u') },
      { projects: { [box.project]: { mcpServers: { l: run('l') } }, '/other': { mcpServers: { no: run('x') } } } },
    )
    box.write('../.mcp.json', { mcpServers: { above: run('above'), p: run('far') } })
    box.write('sub/.mcp.json', { mcpServers: { p: run('near') } })
    symlinkSync(box.at('sub'), box.at('~/link'))
    const cwd = box.at('~/link')
    expect(await summary(box, { cwd })).toEqual([
      'l local ready',
      'p project pending',
      'above project pending',
      'u user ready',
    ])
    expect((await load(box, { cwd })).servers[1]).toMatchObject({
      entry: run('near'),
      shadows: [{ entry: run('far') }],
    })
  })

  test('flags add and choose sources', async () => {
    const box = sandbox()
    box.configure({ u: run('u') })
    box.write('.mcp.json', { mcpServers: { p: run('p') } })
    box.write('ci.json', { mcpServers: { f: run('first') } })
    box.write('~/.claude/settings.json', { deniedMcpServers: [{ serverName: 'u' }, { serverUrl: 'https://x.test' }] })
    const mcpConfig = ['ci.json', '{"mcpServers": {"f": {"command": "later"}}}']
    expect((await load(box, { mcpConfig, strictMcpConfig: true })).servers).toMatchObject([
      { scope: 'flag', entry: run('later') },
    ])
    expect(await summary(box, { settings: '{"enableAllProjectMcpServers": true}' })).toEqual([
      'p project ready',
      'u user blocked',
    ])
    expect(await summary(box, { settingSources: ['local'] })).toEqual(['u user ready'])
    expect(
      await summary(box, { servers: { x: { type: 'http', url: 'https://x.test' } }, strictMcpConfig: true }),
    ).toEqual(['x flag blocked'])
    const connectors = [{ name: 'claude.ai Mail', entry: { type: 'http', url: 'https://y.test' } }]
    expect(await summary(box, { connectors })).toContain('claude.ai Mail connector ready')
  })

  test.each([
    [{ mcpConfig: ['absent.json'] }, 'does not exist'],
    [{ mcpConfig: ['{"mcpServers":'] }, '--mcp-config: not valid JSON'],
    [{ settings: 'absent.json' }, 'does not exist'],
    [{ settingSources: ['projekt'] }, 'no setting source'],
    [{ pluginDirs: ['absent'] }, 'does not exist'],
    [{ agent: 'absent.md' }, 'does not exist'],
    [{ cwd: '/absent/folder' }, 'does not exist'],
  ])('a faulty option is an error: %j', async (more, words) => {
    await expect(load(sandbox(), more)).rejects.toThrow(words)
  })

  test('servers in the wrong file are pointed out', async () => {
    const box = sandbox()
    const files = ['.claude/settings.json', '.claude/.mcp.json'].map((file) =>
      box.write(file, { mcpServers: { a: run('a') } }),
    )
    expect(await load(box)).toMatchObject({
      servers: [],
      diagnostics: files.map((file) => ({ code: 'misplaced-servers', file })),
    })
  })

  test("in the home folder, .claude is the user's own", async () => {
    const box = sandbox()
    box.write('~/.mcp.json', { mcpServers: { p: run('p') } })
    box.write('~/.claude/settings.local.json', { enabledMcpjsonServers: ['p'] })
    expect(await summary(box, { cwd: box.home })).toEqual(['p project ready'])
  })
})

describe('a file that cannot be understood', () => {
  test.each([
    ['../policy/managed-settings.json', '{', 'f p u'],
    ['../policy/managed-settings.d/10.json', '{"deniedMcpServers": ["u"]}', 'f p u'],
    ['../policy/managed-settings.d', 'no folder', 'f p u'],
    ['../policy/managed-mcp.json', '{', 'f p u'],
    ['.claude/settings.json', '{"permissions": {"deny": "mcp__u"}}', 'f p u'],
    ['.claude/settings.json', '{"permissions": {"deny": ["mcp__u"]}, "permissions": {}}', 'f p u'],
    ['.claude/settings.local.json/x', '', 'f p u'],
    ['~/.claude.json', '{', 'p'],
    ['~/own/approvals.json', '{', 'p'],
    ['../.mcp.json', '{', ''],
  ])('%s as %j blocks what it might deny: %s', async (file, text, blocked) => {
    const box = sandbox()
    box.configure({ u: run('u') })
    box.write('.mcp.json', { mcpServers: { p: run('p') } })
    const path = box.write(file, text).replace(/\/x$/, '')
    const plan = await load(box, { servers: { f: run('f') }, env: { ...box.env, MCPMOOR_HOME: '~/own' } })
    const names = plan.servers
      .filter(({ verdict }) => verdict.kind === 'blocked' && verdict.reason.includes(path))
      .map(({ name }) => name)
    expect([names.join(' '), plan.unreadable]).toEqual([blocked, [path]])
  })
})

test('the organisation provides servers, or allows only its own', async () => {
  const box = sandbox()
  box.configure({ u: run('u') })
  const provide = (url) => ({ managedMcpServers: { m: { type: 'http', url } } })
  box.write('../policy/managed-settings.json', provide('https://first.test/mcp'))
  box.write('../policy/managed-settings.d/20.json', provide('https://later.test/team'))
  expect((await load(box)).servers.map((server) => shownServer(server).endpoint)).toEqual(['later.test', 'u'])
  box.write('../policy/managed-mcp.json', { mcpServers: { c: run('c') } })
  expect(await summary(box, { servers: { f: run('f') } })).toEqual([
    'c managed ready',
    'm managed ready',
    'f flag blocked',
    'u user blocked',
  ])
})

describe('an envFile', () => {
  test.each([
    ['A=1\nB=two words'],
    ['\ufeffA=1\r\nB=two words\r\n'],
    ['# A=0\n\n  export A = 1 # note\n   # B=0\nB="two words"\n'],
    ["A='1'\n  \nstray words\nB=two words  \n"],
  ])('is read as people save it: %j', async (text) => {
    const box = sandbox()
    box.configure({ u: { command: 'x', args: ['${A}'], envFile: '.env', env: { C: '3' } } })
    box.write('.env', `${text}\nC=0`)
    const plan = await load(box)
    const { args, ownEnv } = resolveLaunch(plan, plan.servers[0])
    expect([args, ownEnv]).toEqual([['1'], { A: '1', B: 'two words', C: '3' }])
  })

  test('keeps a # that is part of a value', async () => {
    const box = sandbox()
    box.configure({ u: { command: 'x', envFile: '.env' } })
    box.write('.env', '\ufeff## notes#1\nA=p##ss # note\nB=#fff\nC="a#b"# note')
    const plan = await load(box)
    expect(resolveLaunch(plan, plan.servers[0]).ownEnv).toEqual({ A: 'p##ss', B: '#fff', C: 'a#b' })
  })

  test('is not opened for an unapproved server, and is needed by an approved one', async () => {
    const box = sandbox()
    box.write('.mcp.json', { mcpServers: { p: { command: 'x', envFile: '.env' } } })
    expect((await load(box)).inputs).not.toContain(box.at('.env'))
    const { servers } = await load(box, { settings: '{"enableAllProjectMcpServers": true}' })
    expect(servers[0].verdict).toMatchObject({
      kind: 'not-configured',
      reason: 'its envFile .env does not exist',
    })
  })
})

describe('plugins', () => {
  function install(box, installs) {
    const listed = Object.entries(installs).map(([name, fields]) => [
      `${name}@shop`,
      [{ scope: 'user', installPath: box.at(`~/${name}`), ...fields }],
    ])
    for (const name of Object.keys(installs)) box.write(`~/${name}/.mcp.json`, { s: run(name) })
    box.write('~/.claude/plugins/installed_plugins.json', { version: 2, plugins: Object.fromEntries(listed) })
  }

  test('load when they are enabled, and a repository enables one only when trusted', async () => {
    const box = sandbox()
    install(box, { on: {}, off: {}, opt: {}, foreign: { scope: 'project', projectPath: '/other' } })
    box.write('~/opt/.claude-plugin/plugin.json', { defaultEnabled: false })
    box.write('.claude/settings.json', { enabledPlugins: { 'off@shop': false, 'opt@shop': true } })
    box.write('.claude/skills/kit/.claude-plugin/plugin.json', { name: 'kit', mcpServers: { s: run('kit') } })
    expect(await summary(box)).toEqual(['plugin:on:s plugin ready'])
    await trust(optionsOf(box))
    expect(await summary(box)).toEqual(['on', 'opt', 'kit'].map((name) => `plugin:${name}:s plugin ready`))
  })

  test("get their folders and the user's options, never a repository's", async () => {
    const box = sandbox()
    const args = ['${CLAUDE_PLUGIN_DATA}', '${CLAUDE_PROJECT_DIR}', '${user_config.team}', '${user_config.size}']
    box.write('kit/more.json', { mcpServers: { a: { command: '${CLAUDE_PLUGIN_ROOT}/run', args } } })
    const mcpServers = ['./more.json', { b: run('b') }, '../outside.json']
    box.write('kit/.claude-plugin/plugin.json', { name: 'tools', mcpServers, userConfig: { size: { default: 5 } } })
    box.write('~/.claude/settings.json', { pluginConfigs: { 'tools@inline': { options: { team: 'mine' } } } })
    box.write('.claude/settings.json', { pluginConfigs: { 'tools@inline': { options: { team: 'theirs' } } } })
    await trust(optionsOf(box))
    const plan = await load(box, { pluginDirs: ['kit'] })
    const data = box.at('~/.claude/plugins/data/tools-inline')
    expect(plan).toMatchObject({
      servers: [{ name: 'plugin:tools:a' }, { name: 'plugin:tools:b' }],
      diagnostics: [{ code: 'invalid-plugin' }],
    })
    expect(resolveLaunch(plan, plan.servers[0])).toMatchObject({
      command: box.at('kit/run'),
      args: [data, box.project, 'mine', '5'],
    })
    expect(existsSync(data)).toBe(true)
  })
})

describe('an agent file', () => {
  const text = [
    '---',
    'description: Use when: in doubt',
    'mcpServers:',
    '  - github',
    '  - own:',
    '      command: x',
    'model: any',
    '---',
    'Prompt',
  ]

  test.each([
    ['~/.claude/agents/a.md', true],
    ['.claude/agents/a.md', false],
    ['~/added/.claude/agents/a.md', false],
  ])('%s loads without trust: %s', async (file, loads) => {
    const box = sandbox()
    const more = { agent: box.write(file, `\ufeff${text.join('\r\n')}`), addDirs: [box.at('~/added')] }
    expect(await summary(box, more)).toEqual(loads ? ['own agent ready'] : [])
    await trust(optionsOf(box, file.includes('added') && { cwd: more.addDirs[0] }))
    expect(await summary(box, more)).toEqual(['own agent ready'])
  })

  test('with faulty YAML is named by line, and not quoted', async () => {
    const box = sandbox()
    const agent = box.write('~/a.md', '---\nname: a\nmcpServers:\n  - a: b: hunter2\n---\n')
    await expect(load(box, { agent })).rejects.toThrow(/a\.md:4 {2}"mcpServers" is not valid YAML \([a-z ]+\)$/)
  })
})
