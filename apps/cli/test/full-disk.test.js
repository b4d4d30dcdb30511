import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { CLI, closeAfterTest, sandbox, stdioServer } from '@mcpmoor/testkit'
import { browse, scriptedProvider } from '@mcpmoor/testkit/oauth'
import { describe, expect, test } from 'vitest'
import { follow } from './sign-in/person.ts'

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0

/** A sandbox whose home is a small disk, in a mount namespace that only this test's commands enter. */
async function smallHome() {
  const box = sandbox()
  const env = { ...box.env, PATH: `${box.env.PATH}:/usr/bin:/bin` }
  const mount = 'mount -t tmpfs -o size=512k tmpfs "$HOME" && echo mounted && read line'
  const holder = spawn('unshare', ['-rm', 'sh', '-c', mount], { env })
  closeAfterTest({ close: () => holder.kill() })
  await once(holder.stdout, 'data')
  const enter = ['-t', String(holder.pid), '-U', '-m', '--preserve-credentials', `--wd=${box.project}`]
  const start = (...args) => follow(spawn('nsenter', [...enter, process.execPath, CLI, ...args], { env }))
  const shell = (line) => spawnSync('nsenter', [...enter, 'sh', '-c', line], { env, encoding: 'utf8' }).stdout
  function run(...args) {
    const { child, ended } = start(...args)
    child.stdin.on('error', () => {}).end('a-value\n')
    return ended
  }
  async function login() {
    const { address, ended } = start('login', 'notes')
    await browse(await address())
    return ended
  }
  const provider = await scriptedProvider()
  const servers = { notes: provider.mcp.entry, local: { ...stdioServer(), env: { KEY: '${KEY:-none}' } } }
  shell(`cp ${box.write('../claude.json', { mcpServers: servers })} ~/.claude.json`)
  await login()
  const files = () => shell('cd ~ && find . -type f -exec cksum {} + | sort; find . -name "*.lock"')
  return { box, provider, run, login, shell, files }
}

const FILL = 'cat /dev/zero >> ~/filler'
const READ_ONLY = 'mount -o remount,bind,ro ~'
const refreshTokensSent = ({ seen }) => seen.token.flatMap((params) => params.refresh_token ?? [])

describe.skipIf(!canMount)('a rotated token', () => {
  test('is saved on a full disk, by one of several commands, time after time', async () => {
    const { provider, run, shell } = await smallHome()
    for (let round = 0; round < 2; round++) {
      shell(FILL)
      provider.expireAccessTokens()
      const calls = await Promise.all([1, 2].map(() => run('call', 'notes', 'whoami')))
      expect(calls.map(({ stdout }) => stdout)).toEqual(['alice', 'alice'])
    }
    expect(refreshTokensSent(provider)).toEqual(['refresh-1', 'refresh-2'])
  })

  test.each([
    ['the disk is full', `find ~ -name '*spare' -delete; ${FILL}`, 'rm ~/filler'],
    ['the file system is read-only', READ_ONLY, 'mount -o remount,bind,rw ~'],
  ])('is not asked for when %s and no room was set aside', async (cause, spoil, mend) => {
    const { provider, run, shell } = await smallHome()
    shell(spoil)
    provider.expireAccessTokens()
    expect((await run('call', 'notes', 'whoami')).stderr).toContain(cause)
    shell(mend)
    expect((await run('call', 'notes', 'whoami')).stdout).toBe('alice')
    expect(refreshTokensSent(provider)).toEqual(['refresh-1'])
  })
})

describe.skipIf(!canMount).each([
  ['the disk is full', FILL],
  ['the file system is read-only', READ_ONLY],
])('when %s', (cause, spoil) => {
  test('a command that writes names the file and the cause, and changes nothing', async () => {
    const { box, run, shell, files } = await smallHome()
    box.write('.mcp.json', { mcpServers: { shared: stdioServer() } })
    const other = box.write('other.json', { mcpServers: { other: stdioServer() } })
    shell(spoil)
    const before = files()
    for (const args of [
      ['add', 'more', '--', 'true'],
      ['remove', 'local'],
      ['disable', 'local'],
      ['approve', 'shared'],
      ['reject', 'shared'],
      ['trust'],
      ['secret', 'set', 'local', 'KEY'],
      ['import', other, '--yes'],
      ['install', 'cursor'],
      ['up', 'local'],
    ]) {
      const { code, stdout, stderr } = await run(...args)
      expect.soft(stdout + stderr, args[0]).toMatch(new RegExp(`${box.home}/.*: ${cause}`))
      expect.soft(stderr, args[0]).not.toMatch(/--debug|\n\s+at /)
      expect.soft(code, args[0]).not.toBe(0)
    }
    expect(files()).toBe(before)
  })

  test('a command that only reads works', async () => {
    const { run, shell } = await smallHome()
    shell(spoil)
    for (const args of [['list'], ['tools'], ['search', 'echo'], ['status'], ['call', 'notes', 'whoami']]) {
      expect(await run(...args), args[0]).toMatchObject({ code: 0 })
    }
  })
})
