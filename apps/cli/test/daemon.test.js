import { loadPlan } from '@mcpmoor/host/plan'
import { setSecret } from '@mcpmoor/host/sign-in'
import { CLI, closeAfterTest, isAlive, readPids, remoteServer, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { hasTerminal, inTerminal, KEYS } from './pseudo-terminal.js'

const posix = process.platform !== 'win32'

function project(flags = [], more = {}) {
  const box = sandbox({ git: true })
  box.env.MCPMOOR_HOME = box.at('~/own')
  const entry = { ...stdioServer('--pidfile', box.at('pids'), '--record', box.at('record'), ...flags), ...more }
  box.configure({ srv: entry })
  closeAfterTest({ close: () => box.run(['down']) })
  const folder = () => join(box.env.MCPMOOR_HOME, 'daemons')
  return {
    ...box,
    entry,
    pids: () => readPids(box.at('pids')),
    left: () => readdirSync(folder()),
    recordFile: () =>
      join(
        folder(),
        readdirSync(folder()).find((name) => name.endsWith('.json')),
      ),
    count: async (options, ...flags) => (await box.run(['call', 'srv', 'counter', ...flags], options)).stdout,
    calls: () => box.read('record').split('"tools/call"').length - 1,
    async up(options) {
      const { code, json, stderr } = await box.run(['up', '--json'], options)
      expect([code, stderr]).toEqual([0, ''])
      return json.pid
    },
  }
}

test('after up, commands reach one process, until restart or down', async () => {
  const box = project()
  const daemon = await box.up()
  expect(await box.count()).toBe('1')
  expect(await box.count({ env: { SHLVL: '3', ATUIN_SESSION: 'b', SSH_AUTH_SOCK: 'c' } })).toBe('2')
  for (const args of [
    ['tools'],
    ['tools', 'srv'],
    ['resources', 'srv'],
    ['read', 'srv', 'test://greeting'],
    ['prompt', 'srv', 'plain'],
  ]) {
    expect((await box.run(args)).code).toBe(0)
  }
  expect((await box.run(['up'])).stdout).toContain('already up')
  expect(box.pids()).toHaveLength(1)
  expect((await box.run(['status', '--json'])).json).toMatchObject({
    running: true,
    pid: daemon,
    servers: [{ name: 'srv', status: 'connected' }],
  })

  await box.run(['list'])
  expect(box.pids().map(isAlive)).toEqual([true, false])
  expect((await box.run(['restart', 'srv'])).stdout).toContain('restarted')
  expect(await box.count()).toBe('1')
  expect((await box.run(['down'])).stdout).toBe('Stopped srv\n')
  expect([box.pids().map(isAlive), box.left()]).toEqual([[false, false, false], []])
  await expect.poll(() => isAlive(daemon)).toBe(false)
  expect(await box.run(['status', '--exit-code'])).toMatchObject({ code: 1, stderr: '' })
  expect((await box.run(['down'])).code).toBe(0)
})

test('output, errors and exit codes are those of a cold command', async () => {
  const box = project([
    '--tools',
    JSON.stringify([{ name: 'asks', _meta: { 'anthropic/requiresUserInteraction': true } }]),
  ])
  const lines = [
    ['call', 'srv', 'raw_arguments', '--args', '{"n":12345678901234567890,"f":1.0}'],
    ['call', 'srv', 'raw_result', 'json={"structuredContent":{"n":98765432109876543210},"x":1e2}', '--json'],
    ['call', 'srv', 'big', 'size=2000000'],
    ['call', 'srv', 'error'],
    ['call', 'srv', 'error', 'code=-32000', '--json'],
    ['call', 'srv', 'ecoh'],
    ['call', 'srv', 'asks'],
    ['call', 'srv', 'sleep', 'ms=60000', '--timeout', '50ms'],
    ['read', 'srv', 'test://greting'],
    ['call', 'srv', 'crash'],
  ]
  async function runAll() {
    const results = []
    for (const args of lines) results.push(await box.run(args))
    return results
  }
  const cold = await runAll()
  await box.up()
  expect(await runAll()).toEqual(cold)
  expect(cold.map(({ code }) => code)).toEqual([0, 0, 0, 1, 1, 2, 4, 1, 2, 3])
  expect(box.pids()).toHaveLength(lines.length + 1)
  expect([await box.count(), await box.count()]).toEqual(['1', '2'])
  const late = await box.run(['call', 'srv', 'sleep', 'ms=60000'], { env: { MCP_TOOL_TIMEOUT: '50' } })
  expect([late.code, await box.count()]).toEqual([1, '3'])
}, 180_000)

test('racing ups make one daemon and one process', async () => {
  const box = project()
  const daemons = await Promise.all([box.up(), box.up(), box.up(), box.up()])
  expect([new Set(daemons).size, box.pids().length]).toEqual([1, 1])
})

test('an edited entry is started anew, and a denied one is stopped', async () => {
  const box = project()
  await box.up()
  await box.count()
  box.configure({ srv: { ...box.entry, env: { TIDE: 'high' } } })
  expect([await box.count(), await box.count(), box.pids().map(isAlive)]).toEqual(['1', '2', [false, true]])

  box.write('.claude/settings.json', { permissions: { deny: ['mcp__srv__counter'] } })
  expect((await box.run(['call', 'srv', 'counter'])).code).toBe(4)
  rmSync(box.at('.claude/settings.json'))
  expect(await box.count()).toBe('3')

  box.write(join(box.policy, 'managed-settings.json'), { deniedMcpServers: [{ serverName: 'srv' }] })
  expect((await box.run(['call', 'srv', 'counter'])).code).toBe(4)
  await expect.poll(() => box.pids().map(isAlive)).toEqual([false, false])
  expect((await box.run(['status', '--json'])).json.servers).toMatchObject([{ status: 'blocked' }])
})

test('a project entry needs approval before up, and again after an edit', async () => {
  const box = project()
  box.configure({})
  box.write('.mcp.json', { mcpServers: { srv: box.entry } })
  expect([(await box.run(['up', 'srv'])).code, (await box.run(['up'])).code, box.pids()]).toEqual([4, 4, []])
  await box.run(['approve', 'srv'])
  await box.up()
  box.write('.mcp.json', { mcpServers: { srv: { ...box.entry, env: { A: '1' } } } })
  expect([(await box.run(['call', 'srv', 'counter'])).code, box.calls()]).toEqual([4, 0])
  await expect.poll(() => box.pids().map(isAlive)).toEqual([false])
})

test("a caller whose variables or flags differ gets its own process, and the other's state stays", async () => {
  const box = project([], { env: { BERTH: '${BERTH:-north}' } })
  await box.up()
  await box.count()
  const other = await box.run(['call', 'srv', 'env', 'name=BERTH'], { env: { BERTH: 'south' } })
  expect([other.stdout, other.stderr]).toEqual(['south', expect.stringMatching(/was not used.*\$BERTH/)])
  expect(other.stderr).not.toMatch(/south|north/)
  expect(await box.count({ env: { AWS_PROFILE: 'production' } })).toBe('1')
  expect(await box.count({}, '--add-dir', box.home)).toBe('1')
  expect(await box.count({}, '--mcp-config', JSON.stringify({ mcpServers: { srv: stdioServer() } }))).toBe('1')
  const denying = JSON.stringify({ permissions: { deny: ['mcp__srv'] } })
  expect((await box.run(['call', 'srv', 'counter', '--settings', denying])).code).toBe(4)
  expect(await box.count()).toBe('2')

  const env = { BERTH: 'south' }
  await box.run(['restart'], { env })
  expect([await box.count({ env }), await box.count({ env })]).toEqual(['1', '2'])
})

test('a changed stored secret restarts its server', async () => {
  const box = project([], { env: { HARBOUR: '${HARBOUR_KEY}' } })
  const plan = await loadPlan({ cwd: box.project, env: box.env })
  const store = (value) => setSecret(plan, plan.servers[0], 'HARBOUR_KEY', value)
  await store('first-value')
  await box.run(['up'])
  await store('second-value')
  expect((await box.run(['call', 'srv', 'env', 'name=HARBOUR'])).stdout).toBe('second-value')
  expect([await box.count(), await box.count()]).toEqual(['1', '2'])
})

test('a remote session is kept, one server can go down alone, and one that fails is not kept', async () => {
  const box = project()
  const far = await remoteServer()
  box.configure({ srv: box.entry, far: far.entry, broken: stdioServer('--fail', 'no anchor') })
  expect(await box.run(['up'])).toMatchObject({ code: 3, stdout: expect.stringContaining('no anchor') })
  expect(await box.run(['call', 'far', 'counter'])).toMatchObject({ code: 0, stderr: '' })
  expect(far.messages.filter(({ method }) => method === 'initialize')).toHaveLength(1)
  await box.run(['down', 'srv'])
  expect(box.pids().map(isAlive)).toEqual([false])
  expect((await box.run(['status', '--json'])).json.servers).toMatchObject([{ name: 'far' }])
  await box.run(['down', 'far'])
  const { pid } = (await box.run(['up', 'broken', '--json'])).json
  await expect.poll(() => [isAlive(pid), box.left()]).toEqual([false, []])
})

describe.skipIf(!posix)('processes and sockets', () => {
  const stubborn = (box) =>
    box.configure({
      srv: { ...box.entry, args: [...box.entry.args, '--ignore-sigterm', '--linger', '--grandchild', box.at('pids')] },
    })

  test('down leaves no process, however stubborn', async () => {
    const box = project()
    stubborn(box)
    await box.up()
    await until(() => box.pids().length === 2)
    await box.run(['down'])
    expect(box.pids().map(isAlive)).toEqual([false, false])
  })

  test('kill -9 leaves no process, the call in flight is not sent again, and up works again', async () => {
    const box = project()
    stubborn(box)
    const daemon = await box.up()
    const call = box.run(['call', 'srv', 'sleep', 'ms=60000'])
    await until(() => box.calls() === 1 && box.pids().length === 2)
    process.kill(daemon, 'SIGKILL')
    expect(await call).toMatchObject({ code: 3, stderr: expect.stringContaining('may have run') })
    await expect.poll(() => box.pids().map(isAlive)).toEqual([false, false])
    expect(box.calls()).toBe(1)

    box.configure({ srv: box.entry })
    expect(await box.run(['call', 'srv', 'counter'])).toMatchObject({
      stdout: '1',
      stderr: expect.stringContaining('has died'),
    })
    expect(box.left()).toEqual([])
    expect(await box.up()).not.toBe(daemon)
  })

  test.each(['SIGINT', 'SIGKILL'])("a caller's %s cancels its call and spares the server", async (signal) => {
    const box = project()
    await box.up()
    const child = box.spawn(['call', 'srv', 'sleep', 'ms=60000'])
    await until(() => box.calls() === 1)
    child.kill(signal)
    await expect.poll(() => box.read('record')).toContain('notifications/cancelled')
    expect(box.pids().map(isAlive)).toEqual([true])
  })

  test.each([10, 150])('with a folder name of %i bytes, the socket is private and wants the secret', async (length) => {
    const box = project()
    box.env.MCPMOOR_HOME = box.at(`~/${'h'.repeat(length)}`)
    await box.up()
    const { socket } = (await box.run(['status', '--json'])).json
    const modes = [socket, dirname(socket), box.recordFile()].map((path) => statSync(path).mode & 0o777)
    expect([modes, socket.length < 104]).toEqual([[0o600, 0o700, 0o600], true])
    for (const [method, params] of [
      ['hello', { secret: 'wrong' }],
      ['stop', {}],
    ]) {
      const stranger = connect(socket)
      let heard = ''
      stranger.on('data', (text) => (heard += text)).write(`${JSON.stringify({ id: 1, method, params })}\n`)
      await once(stranger, 'close')
      expect(heard).toBe('')
    }
    expect([await box.count(), await box.count()]).toEqual(['1', '2'])
    await box.run(['down'])
    expect([existsSync(socket), existsSync(dirname(socket))]).toEqual([false, length === 10])
  })

  test('a daemon that nobody can reach any more ends', async () => {
    const box = project()
    const daemon = await box.up()
    rmSync(dirname(box.recordFile()), { recursive: true })
    await expect.poll(() => [daemon, ...box.pids()].map(isAlive)).toEqual([false, false])
  })
})

test('a daemon of another version is named, is not used, and can be stopped', async () => {
  const box = project()
  cpSync(dirname(CLI), box.at('old'), { recursive: true })
  box.write('old/mcpmoor.js', box.read('old/mcpmoor.js').replace(`"${manifest.version}"`, '"0.0.0-old"'))
  execFileSync(process.execPath, ['old/mcpmoor.js', 'up'], { cwd: box.project, env: box.env, stdio: 'pipe' })
  const stderr = expect.stringMatching(/mcpmoor 0\.0\.0-old[^]*mcpmoor down/)
  expect(await box.run(['call', 'srv', 'counter'])).toMatchObject({ code: 0, stderr })
  expect(await box.run(['up'])).toMatchObject({ code: 3, stderr })
  expect([(await box.run(['down'])).stdout, box.pids().map(isAlive)]).toEqual(['Stopped srv\n', [false, false]])
})

test('a record of a newer format is reported, and kept', async () => {
  const box = project()
  await box.up()
  const file = box.recordFile()
  await box.run(['down'])
  box.write(file, '{"version":2}')
  expect(await box.run(['up'])).toMatchObject({ code: 2, stderr: expect.stringContaining('newer mcpmoor') })
  expect(readFileSync(file, 'utf8')).toBe('{"version":2}')
})

test.skipIf(!hasTerminal)('progress, confirmation and elicitation reach the calling terminal', async () => {
  const box = project()
  box.write('~/.claude/settings.json', { permissions: { ask: ['mcp__srv__counter'] } })
  await box.up()
  for (const [key, code] of [
    ['n', 4],
    ['y', 0],
  ]) {
    const asking = inTerminal(box, ['call', 'srv', 'counter'])
    await asking.answer('Run this call?', key)
    expect([(await asking.ended).code, box.calls()]).toEqual([code, code === 0 ? 1 : 0])
  }
  const eliciting = inTerminal(box, ['call', 'srv', 'elicit'])
  await eliciting.answer('◆', `Ada${KEYS.enter}`)
  await eliciting.answer('Reply to the server?', KEYS.enter)
  expect((await eliciting.ended).screen).toContain('"content":{"name":"Ada"}')
  const slow = inTerminal(box, ['call', 'srv', 'sleep', 'ms=60000', 'steps=600'])
  await slow.answer('Calling sleep: ', KEYS.interrupt)
  expect([(await slow.ended).code, box.pids().map(isAlive)]).toEqual([130, [true]])
})

test('a damaged record stops no command, and a newer one is left alone', async () => {
  const box = sandbox()
  box.env.MCPMOOR_HOME = box.at('~/own')
  box.configure({ srv: stdioServer() })
  const { pid } = (await box.run(['up', '--json'])).json
  const file = `~/own/daemons/${readdirSync(box.at('~/own/daemons')).find((name) => name.endsWith('.json'))}`
  box.write(file, '')
  expect(await box.run(['call', 'srv', 'cwd'])).toMatchObject({ code: 0, stderr: expect.stringContaining('damaged') })
  await until(() => !isAlive(pid))
  box.write(file, { version: 2 })
  expect(await box.run(['down'])).toMatchObject({ code: 2, stderr: expect.stringContaining('newer') })
})
