import { everythingServer, isAlive, needsPosix, readPids, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { describe, expect, test } from 'vitest'
import { openStdio } from '../src/index.ts'
import { deferredTransport } from '../src/stdio/deferred-transport.ts'
import { failure, peerOf } from './peer.ts'

function start(entry, box = sandbox()) {
  return peerOf((events) => openStdio({ args: [], env: box.env, cwd: box.project, ...entry }, events))
}
const script = (source, more?) => ({ command: process.execPath, args: ['-e', source], ...more })

describe('talking', () => {
  test('the published server-everything answers', async () => {
    const peer = await start(everythingServer()).initialize()
    expect(await peer.call('echo', { message: 'héllo 🌍' })).toBe('Echo: héllo 🌍')
  })

  test('the child gets exactly the given folder and environment', async () => {
    const box = sandbox()
    const peer = start({ ...stdioServer(), env: { ONLY: 'this' } }, box)
    expect(await peer.call('cwd')).toBe(box.project)
    expect(JSON.parse(await peer.call('env'))).toMatchObject({ ONLY: 'this' })
    expect(await peer.call('env', { name: 'PATH' })).toBe('unset')
  })

  test('banners are logged and skipped', async () => {
    const peer = start(stdioServer('--banner'))
    expect(await peer.call('echo', { text: 'hi' })).toBe('hi')
    expect(peer.logs).toEqual(['Test server 1.0 is starting...', '{ not json', '[info] ready', '42'])
  })

  test('a result of 30 MB passes', async () => {
    expect(await start(stdioServer()).call('big', { size: 15e6, fill: 'é' })).toHaveLength(15e6)
  })

  test('a transport that is still being made takes messages in order', async () => {
    const target = { ...stdioServer(), env: {}, cwd: sandbox().project }
    const peer = peerOf((events) => deferredTransport(Promise.resolve().then(() => openStdio(target, events))))
    expect(await Promise.all([peer.call('counter'), peer.call('counter')])).toEqual(['1', '2'])
  })
})

describe('failing', () => {
  test.each([
    [{ command: 'no-such-program' }, 'ENOENT: the command "no-such-program" was not found', /install it/],
    [{ command: 'node server.js' }, 'was not found', /"args"/],
    [{ ...stdioServer(), cwd: '/no/such/folder' }, 'the working folder "/no/such/folder" does not exist', /cwd/],
    [{ ...stdioServer(), cwd: process.execPath }, 'the working folder', /cwd/],
    [{ command: './plain' }, 'EACCES: "./plain" is not executable', /interpreter/],
    [{ command: './crlf' }, 'the interpreter of "./crlf" was not found', /line ending/],
    [{ command: 'hunter22', secrets: ['hunter22'] }, '"[REDACTED]" was not found', /install/],
    [{ ...stdioServer(), env: { A: 'hunter22\0' } }, 'holds a NUL', /^$/],
  ])('%j cannot start', async (entry, words, hint) => {
    if (entry.command.startsWith('./')) needsPosix('execute bit or #! line')
    const box = sandbox()
    box.write('plain', 'text')
    box.write('crlf', '#!/bin/sh\r\n', { mode: 0o755 })
    const peer = start(entry, box)
    const error = await failure(peer.request('ping'))
    expect(error).toMatchObject({ failure: 'unusable', details: { unsent: true } })
    expect(error.message).toContain(words)
    expect(error.message).not.toContain('hunter22')
    expect(error.hint ?? '').toMatch(hint)
    expect(peer.closings).toEqual([error])
  })

  test('a flood of stderr is drained, and its masked tail explains the exit', async () => {
    const source = `for (let n = 0; n < 20000; n++) console.error('noise ' + n)
      console.error('x'.repeat(1e6)); process.stderr.write('\\x1b[31mbad key hunter22'); process.exitCode = 3`
    const { message } = await start(script(source, { secrets: ['hunter22'] })).closed()
    expect(message).toMatch(/^the server process exited with code 3: noise 19990\n[^]*x…\nbad key \[REDACTED\]$/)
    expect(message.length).toBeLessThan(1000)
  })

  test('an error is not pushed out of the tail by its stack', async () => {
    expect((await start(script('require("no-such-module")')).closed()).message).toContain('Cannot find module')
  })

  test('stdout explains an exit when stderr is empty', async () => {
    expect((await start(script('console.log("Usage: server DIR")')).closed()).message).toMatch(/code 0: Usage/)
  })

  test('a call in flight may have run, and a later one has not', async () => {
    const peer = start(stdioServer())
    const error = await failure(peer.call('crash', { code: 7 }))
    expect(error.message).toBe('the server process exited with code 7: crashed on purpose')
    expect(error.details.unsent).toBeUndefined()
    expect(await failure(peer.request('ping'))).toMatchObject({ failure: 'exited', details: { unsent: true } })
    expect(peer.closings).toHaveLength(1)
  })

  test('an answer written just before the exit arrives, even while paused', async () => {
    const peer = start(script('process.stdout.write(`{"jsonrpc":"2.0","id":1,"result":{}}`)'))
    peer.transport.pause()
    await peer.closed()
    expect(peer.messages).toMatchObject([{ id: 1 }])
  })

  test('a child that closes its stdout and stays is ended', async () => {
    needsPosix('POSIX shell')
    const error = await start({ command: 'sh', args: ['-c', 'exec sleep 60 >&-'] }).closed()
    expect(error.message).toBe('the server process was ended by SIGTERM')
  })

  test('an endless line is refused at the limit', async () => {
    needsPosix('/dev/zero')
    const error = await start({ command: 'head', args: ['-c', '300000000', '/dev/zero'] }).closed()
    expect(error).toMatchObject({ failure: 'too-large', message: expect.stringContaining('256 MB') })
  })

  test('messages for a child that does not read are refused past a bound', async () => {
    needsPosix('`sleep`')
    const { transport } = start({ command: 'sleep', args: ['60'] })
    const text = JSON.stringify('x'.repeat(50e6))
    const sent = [1, 2, 3, 4].map(() => transport.send(text))
    expect(sent.slice(0, 3)).toEqual([undefined, undefined, undefined])
    expect(await failure(sent[3])).toMatchObject({ message: /not reading/, details: { unsent: true } })
  })
})

describe('closing', () => {
  test('a child that ends with its stdin gets what was sent, and no signal', async () => {
    needsPosix('POSIX shell')
    const box = sandbox()
    const peer = start({ command: 'sh', args: ['-c', 'echo up; cat > got; echo done >> got'] }, box)
    await until(() => peer.logs.length)
    peer.transport.send('{\n}')
    await Promise.all([peer.transport.close(), peer.transport.close()])
    expect(box.read('got')).toBe('{ }\ndone\n')
    expect(peer.closings).toEqual([])
  })

  test.each([[[]], [['--linger']], [['--ignore-sigterm']]])('%j: child and grandchild end', async (flags) => {
    const box = sandbox()
    const peer = start(stdioServer('--pidfile', box.at('pids'), '--grandchild', box.at('pids'), ...flags), box)
    await until(() => readPids(box.at('pids')).length === 2)
    await peer.transport.close()
    expect(readPids(box.at('pids')).map(isAlive)).toEqual([false, false])
  })

  test('a grandchild in a process group of its own ends too', async () => {
    needsPosix('process groups')
    const peer = start(
      script(`const child = child_process.spawn('sleep', ['60'], { detached: true, stdio: 'ignore' })
        child.unref(); console.log(child.pid); process.stdin.resume()`),
    )
    const pid = await until(() => peer.logs[0])
    await peer.transport.close()
    expect(isAlive(pid)).toBe(false)
  })

  test.runIf(process.platform === 'linux')(
    'a grandchild that leaves the group during the shutdown ends too',
    async () => {
      const source = `(while kill -0 $$; do sleep 0.01; done; exec setsid sleep 60) & echo $!; cat`
      const peer = start({ command: 'sh', args: ['-c', `trap "" TERM; ${source}`] })
      const pid = await until(() => peer.logs[0])
      await peer.transport.close()
      expect(isAlive(pid)).toBe(false)
    },
  )

  test('a crash is reported although a grandchild holds the pipes, and takes it along', async () => {
    const box = sandbox()
    const peer = start(stdioServer('--grandchild', box.at('pid')), box)
    const pid = await until(() => readPids(box.at('pid'))[0])
    expect((await failure(peer.call('crash'))).message).toContain('crashed on purpose')
    expect(isAlive(pid)).toBe(false)
  })

  test('a process that exits without closing kills its servers, and leaves no listener otherwise', async () => {
    needsPosix('POSIX shell')
    const listeners = process.listenerCount('exit')
    const peer = start({ command: 'sh', args: ['-c', 'trap "" TERM; sleep 60 & echo $!; wait'] })
    const pid = await until(() => peer.logs[0])
    process.listeners('exit').at(-1)(0)
    await expect.poll(() => isAlive(pid)).toBe(false)
    await peer.transport.close()
    expect(process.listenerCount('exit')).toBe(listeners)
  })
})
