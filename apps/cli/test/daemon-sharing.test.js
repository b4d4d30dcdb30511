import { viaDaemon } from '@mcpmoor/daemon'
import { openHost, toolResultText } from '@mcpmoor/host'
import { CLI, closeAfterTest, isAlive, readPids, sandbox, stdioServer } from '@mcpmoor/testkit'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test, vi } from 'vitest'

async function withUp(servers) {
  const box = sandbox()
  box.configure({ s: stdioServer('--pidfile', box.at('pids')), ...servers })
  closeAfterTest({ close: () => box.run(['down']) })
  expect((await box.run(['up'])).code).toBe(0)
  const agent = ({ args = [], env, kind = 'v1', answers } = {}) => {
    const target = {
      command: process.execPath,
      args: [CLI, 'serve', ...args],
      cwd: box.project,
      env: { ...box.env, ...env },
    }
    return closeAfterTest(sdkClient(kind, target, answers))
  }
  const host = async (options) =>
    closeAfterTest(await openHost({ cwd: box.project, env: box.env, attach: viaDaemon(), ...options }))
  return { box, agent, host, pids: () => readPids(box.at('pids')) }
}

const call = async (client, tool, args = {}) =>
  (await client.callTool({ name: `s__${tool}`, arguments: args })).content[0].text
const hostCall = async (host, tool, args, options) => toolResultText(await host.call('s', tool, args, options))

/** What Claude Code sets for its servers, most of it anew in each session. */
const SESSION = Object.fromEntries(
  [
    'SESSION_ID',
    'CHILD_NOTES_DIR',
    'LAUNCHED_BY_SESSION_IDS',
    'MESSAGING_SOCKET',
    'MESSAGING_TOKEN',
    'PERSONS_COREDUMP_FILTER',
  ].map((name) => [`CLAUDE_CODE_${name}`, 'of-one-session']),
)

test('a shell, two agents and a program share one process, each under its own rules', async () => {
  const { box, agent, host, pids } = await withUp()
  const denying = ['--settings', JSON.stringify({ permissions: { deny: ['mcp__s__echo'] } })]
  const [first, second] = await Promise.all([
    agent({ env: { CLAUDECODE: '1', ...SESSION } }),
    agent({ args: denying, kind: 'modern' }),
  ])
  const program = await host()
  expect((await box.run(['call', 's', 'counter', ...denying])).stdout.trim()).toBe('1')
  expect([await call(first, 'counter'), await call(second, 'counter'), await hostCall(program, 'counter')]).toEqual([
    '2',
    '3',
    '4',
  ])
  expect(await call(first, 'echo', { text: 'hi' })).toBe('hi')
  await expect(call(second, 'echo', { text: 'hi' })).rejects.toThrow('no tool is named')
  await Promise.all([first.close(), second.close(), program.close()])
  expect(pids().map(isAlive)).toEqual([true])
  await box.run(['down'])
  expect((await box.run(['logs', 's'])).stdout.match(/counter \d/g)).toHaveLength(4)
})

test("the rules of the command that ran up are not a caller's", async () => {
  const { box, host } = await withUp()
  await box.run(['restart', '--settings', JSON.stringify({ permissions: { deny: ['mcp__s__counter'] } })])
  expect([await hostCall(await host(), 'counter'), await hostCall(await host(), 'counter')]).toEqual(['1', '2'])
})

test('a host that is not asked to, or whose credentials differ, gets a process of its own', async () => {
  const { box, host, pids } = await withUp()
  const warn = vi.fn()
  await hostCall(await host({ attach: undefined }), 'pid')
  await hostCall(await host({ env: { ...box.env, API_TOKEN: 'another' }, attach: viaDaemon({ warn }) }), 'pid')
  await (await host()).call('s', 'pid', {}, { principal: { id: 'ada', claims: {} } })
  expect(pids()).toHaveLength(4)
  expect(warn.mock.calls).toEqual([['the "s" that is up was not used, since this host differs from it in $API_TOKEN']])
})

test("an agent that lacks the shell's variables gets the server if they are a toolchain's, or it was handed over", async () => {
  const { box, host, pids } = await withUp()
  const pidFor = async (env) => Number(await hostCall(await host({ env: { ...box.env, ...env } }), 'pid'))
  await box.run(['restart'], { env: { NVM_DIR: '/opt/nvm' } })
  expect(await pidFor()).toBe(pids()[1])
  const shell = { env: { API_TOKEN: 'the-token-of-the-shell' } }
  await box.run(['restart'], shell)
  expect((await box.run(['call', 's', 'pid'])).stderr).toContain('mcpmoor up --share s')
  expect((await box.run(['up', '--share'], shell)).stdout).toContain('already up')
  expect(await pidFor()).toBe(pids()[2])
  expect(await pidFor({ API_TOKEN: 'another' })).toBe(pids()[4])
})

test("a caller gets its own questions and progress, and hears of everybody's changes", async () => {
  const { host } = await withUp()
  const [asked, other] = [vi.fn(async () => ({ action: 'accept', content: { name: 'Ada' } })), vi.fn()]
  const [first, second] = [await host({ audience: { elicit: asked } }), await host({ audience: { elicit: other } })]
  const [updated, onProgress] = [vi.fn(), vi.fn()]
  await second.subscribe('s', 'test://greeting', updated)
  expect(await hostCall(first, 'elicit')).toContain('Ada')
  await hostCall(first, 'sleep', { ms: 30, steps: 2 }, { onProgress })
  await hostCall(first, 'notify', { method: 'notifications/resources/updated', params: { uri: 'test://greeting' } })
  await hostCall(first, 'add_tool', { name: 'later' })
  await expect.poll(() => second.knownTools('s').some(({ definition }) => definition.value.name === 'later')).toBe(true)
  expect([asked, other, onProgress, updated].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 2, 1])
  const many = await Promise.all(Array.from({ length: 300 }, () => hostCall(second, 'sleep', { ms: 200 })))
  expect(many).toHaveLength(300)
})

test('a caller follows a crash and a restart, and goes on by itself after down', async () => {
  const { box, host, pids } = await withUp()
  const program = await host()
  await expect(hostCall(program, 'crash', { code: 7 })).rejects.toThrow(/^"s": the server process exited with code 7/)
  const isLatest = async () => expect(Number(await hostCall(program, 'pid'))).toBe(pids().at(-1))
  await isLatest()
  await box.run(['restart'])
  await isLatest()
  expect(pids().map(isAlive)).toEqual([false, false, true])
  await box.run(['down'])
  await isLatest()
  expect(pids().map(isAlive)).toEqual([false, false, false, true])
})
