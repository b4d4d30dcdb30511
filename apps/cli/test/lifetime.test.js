import { isAlive, readPids, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'

/** A server that outlives its stdin and has a child of its own, so that only ending the whole tree leaves nothing. */
function lingering(...flags) {
  const box = sandbox()
  const [pidfile, record] = [box.at('pids'), box.at('record')]
  box.configure({
    srv: stdioServer('--linger', '--pidfile', pidfile, '--grandchild', pidfile, '--record', record, ...flags),
  })
  return {
    box,
    received: (text) => until(() => existsSync(record) && box.read(record).includes(text)),
    alive: () => readPids(pidfile).map(isAlive),
  }
}

test.each([
  ['success', ['call', 'srv', 'echo', 'text=hi'], 0],
  ['a failed tool', ['call', 'srv', 'error'], 1],
  ['a mistyped tool', ['call', 'srv', 'ecko'], 2],
  ['a crash', ['call', 'srv', 'crash'], 3],
  ['a time limit', ['call', 'srv', 'sleep', 'ms=60000', '--timeout', '100ms'], 1],
  ['list', ['list'], 0],
])('no process is left after %s, with stdin closed', async (_, args, code) => {
  const { box, alive } = lingering()
  expect((await box.run(args)).code).toBe(code)
  expect(alive()).toEqual([false, false])
})

test('a reader that leaves early ends the command quietly', async () => {
  const { box, alive } = lingering()
  const child = box.spawn(['call', 'srv', 'big', 'size=5000000'])
  const stderr = child.stderr.toArray()
  child.stdout.once('data', () => child.stdout.destroy())
  expect(await once(child, 'close')).toEqual([0, null])
  expect([await stderr, alive()]).toEqual([[], [false, false]])
})

describe.skipIf(process.platform === 'win32')('signals', () => {
  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ])('%s cancels the call and leaves no process', async (signal, code) => {
    const { box, received, alive } = lingering()
    const child = box.spawn(['call', 'srv', 'sleep', 'ms=60000'])
    await received('tools/call')
    child.kill(signal)
    expect(await once(child, 'close')).toEqual([code, null])
    expect(alive()).toEqual([false, false])
    expect(box.read('record')).toContain('notifications/cancelled')
  })

  test('Ctrl-C again and again, while a server that ignores SIGTERM starts, leaves no process', async () => {
    const { box, received, alive } = lingering('--ignore-sigterm', '--silent')
    const child = box.spawn(['list'])
    await received('initialize')
    const impatience = setInterval(() => child.kill('SIGINT'), 50)
    const [code] = await once(child, 'close').finally(() => clearInterval(impatience))
    expect([code, alive()]).toEqual([130, [false, false]])
  })

  test('Ctrl-C ends a command whose reader has stopped reading', async () => {
    const { box } = lingering()
    const child = box.spawn(['call', 'srv', 'big', 'size=5000000'])
    await once(child.stdout, 'readable')
    child.kill('SIGINT')
    expect(await once(child, 'exit')).toEqual([130, null])
  })
})
