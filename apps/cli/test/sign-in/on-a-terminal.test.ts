import { spawn } from 'node:child_process'
import { CLI, closeAfterTest } from '@mcpmoor/testkit'
import { browse, CLIENTS, oidcServer } from '@mcpmoor/testkit/oauth'
import { describe, expect, test } from 'vitest'
import { follow, person } from './person.ts'

/** Runs the CLI on a pseudo-terminal, through `script` of util-linux. */
function onTerminal({ box }, args) {
  const command = ['stty cols 100 rows 30;', 'exec', ...[process.execPath, CLI, ...args].map((word) => `'${word}'`)]
  const child = spawn('script', ['-qec', command.join(' '), '/dev/null'], { cwd: box.project, env: box.env })
  closeAfterTest({ close: () => child.kill() })
  return { ...follow(child), type: (keys) => child.stdin.write(keys) }
}

describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test('add asks for the client secret without showing it, and login takes a pasted redirect', async () => {
    const provider = await oidcServer()
    const me = person()
    const { id, secret } = CLIENTS.app
    const add = onTerminal(me, ['add', '--client-id', id, '--client-secret', 'notes', provider.url])
    await add.said(/OAuth client secret/)
    add.type(`${secret}\r`)
    expect(await add.ended).toMatchObject({ code: 0, stdout: expect.not.stringContaining(secret) })

    const login = onTerminal(me, ['login', 'notes'])
    await login.said(/Redirect address:/)
    login.type('oops\r')
    await login.said(/holds no code/)
    login.type(`${(await browse(await login.address(), { stopAtCallback: true })).url}\r`)
    expect((await login.ended).code).toBe(0)
    expect(await me.whoami('notes')).toBe('alice')
  })

  test('the prompt of login gives way to the browser, and to Ctrl-C', async () => {
    const provider = await oidcServer()
    const me = person()
    me.box.configure({ notes: provider.mcp.entry })
    const cancelled = onTerminal(me, ['login', 'notes'])
    await cancelled.said(/Redirect address:/)
    cancelled.type('\x03')
    expect(await cancelled.ended).toMatchObject({ code: 1, stdout: expect.stringContaining('cancelled') })

    const login = onTerminal(me, ['login', 'notes'])
    await login.said(/Redirect address:/)
    await browse(await login.address())
    expect((await login.ended).code).toBe(0)
  })

  test('add offers the secret store in place of a literal secret', async () => {
    const me = person()
    const add = onTerminal(me, ['add', '-e', 'API_KEY=tok-4f9a1c77e2', 'db', 'node'])
    await add.said(/Where should it go/)
    add.type('\r')
    expect((await add.ended).stdout).toContain('Stored as secrets: MCP_DB_API_KEY')
    expect(me.leaked(['tok-4f9a1c77e2'])).toEqual([])
  })
})
