import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import {
  CLI,
  closeAfterTest,
  isAlive,
  needsPosix,
  needsProgram,
  readPids,
  sandbox,
  stdioServer,
  until,
} from '@mcpmoor/testkit'
import { buildSync } from 'esbuild'
import { beforeEach, describe, expect, test } from 'vitest'
import { systemClock } from '@mcpmoor/protocol'
import { openStdio } from '@mcpmoor/transports/stdio'
import { runShell } from '@mcpmoor/transports/internal'

beforeEach(() => needsPosix('signals and sessions'))

const SLEEPER = `sh -c 'echo $$ >> pids; exec sleep 60' </dev/null >/dev/null 2>&1`
/** Ways in which a server starts a process that then stays. */
const CHILDREN = {
  'in its own session': `setsid ${SLEEPER} &`,
  'forked twice': `(setsid ${SLEEPER} &);`,
  'forked twice with no variables': `(env -i ${SLEEPER} &);`,
  'in its own session with no variables': `setsid env -i ${SLEEPER} & sleep 1;`,
}

function setUp(script) {
  const box = sandbox()
  const target = { command: 'sh', args: ['-c', script], cwd: box.project, env: { PATH: process.env.PATH } }
  const ready = () => until(() => existsSync(box.at('ready')))
  return { box, target, ready }
}
const withChild = (start) => `${start} until [ -s pids ]; do sleep 0.05; done; echo $$ > ready; read line`

const open = (target) => closeAfterTest(openStdio(target, { message() {}, closed() {} }))

/** A program that opens the server, and exits without closing it on SIGUSR2. */
function owner(target) {
  const script = `
    import { openStdio } from '@mcpmoor/transports/stdio'
    openStdio(JSON.parse(process.argv[2]), { message() {}, closed() {} })
    process.on('SIGUSR2', () => process.exit())
    setImmediate(() => console.log('watching'))`
  const outfile = sandbox().at('owner.cjs')
  const stdin = { contents: script, resolveDir: import.meta.dirname }
  buildSync({ stdin, outfile, bundle: true, platform: 'node', conditions: ['@mcpmoor/source'] })
  const child = spawn(process.execPath, [outfile, JSON.stringify(target)])
  closeAfterTest({ close: () => child.kill('SIGKILL') })
  return new Promise((resolve) => child.stdout.once('data', () => resolve(child)))
}

describe.each(Object.entries(CHILDREN))("a server's child %s", (_, start) => {
  beforeEach(() => needsProgram('setsid'))

  test.each(['a close', 'a crash of the server', 'a kill of its owner'])('ends after %s', async (how) => {
    const { box, target, ready } = setUp(withChild(start))
    const opened = how === 'a kill of its owner' ? await owner(target) : open(target)
    await ready()
    const [child] = readPids(box.at('pids'))
    expect(isAlive(child)).toBe(true)
    if (how === 'a close') await opened.close()
    else if (how === 'a kill of its owner') opened.kill('SIGKILL')
    else process.kill(await until(() => readPids(box.at('ready'))[0]), 'SIGKILL')
    await until(() => !isAlive(child))
  })
})

test("a shell command's twice-forked child ends with it", async () => {
  needsProgram('setsid')
  const { box, target } = setUp(withChild(CHILDREN['forked twice']))
  const limits = { timeoutMs: 30_000, maxBytes: 1000, clock: systemClock, signal: new AbortController().signal }
  await runShell({ ...target, ...limits, command: target.args[1] })
  expect(isAlive(readPids(box.at('pids'))[0])).toBe(false)
})

test.each(['a close', 'a kill of its owner'])(
  '%s spares other servers, and a child that is marked to stay',
  async (how) => {
    needsProgram('setsid')
    const other = setUp(withChild(CHILDREN['forked twice']))
    const { box, target, ready } = setUp(withChild(`MCPMOOR_TREE=none setsid ${SLEEPER} & sleep 60 & echo $! > plain;`))
    open(other.target)
    const opened = how === 'a close' ? open(target) : await owner(target)
    await Promise.all([ready(), other.ready()])
    const [marked] = readPids(box.at('pids'))
    closeAfterTest({ close: () => process.kill(marked, 'SIGKILL') })
    await (how === 'a close' ? opened.close() : opened.kill('SIGKILL'))
    await until(() => !isAlive(readPids(box.at('plain'))[0]))
    expect(isAlive(marked)).toBe(true)
    expect(isAlive(readPids(other.box.at('pids'))[0])).toBe(true)
  },
)

describe.each([
  ['when its input closes', 'echo > ready; read line; sleep 1.2; echo note > saved'],
  ['on SIGTERM', `trap 'sleep 0.3; echo note > saved; exit' TERM; echo > ready; sleep 60 & wait`],
])('a server that saves %s', (_, script) => {
  test('has saved once it is closed', async () => {
    const { box, target, ready } = setUp(script)
    const transport = open(target)
    await ready()
    await transport.close()
    expect(box.read('saved')).toBe('note\n')
  })

  test.each(['SIGKILL', 'SIGUSR2'])('still saves when its owner ends by %s', async (signal) => {
    const { box, target, ready } = setUp(script)
    const child = await owner(target)
    await ready()
    child.kill(signal)
    await expect(until(() => existsSync(box.at('saved')))).resolves.toBe(true)
  })
})

test('a daemon that a shell command of ours starts lives on', async () => {
  const box = sandbox()
  box.configure({ kept: stdioServer('--pidfile', box.at('pid')) })
  const limits = { timeoutMs: 30_000, maxBytes: 1000, clock: systemClock, signal: new AbortController().signal }
  await runShell({ ...limits, command: `"${process.execPath}" "${CLI}" up kept`, cwd: box.project, env: box.env })
  const { stdout } = await box.run(['call', 'kept', 'pid'])
  await box.run(['down'])
  expect([Number(stdout)]).toEqual(readPids(box.at('pid')))
})

test('call prints its result while the server is still being given time', async () => {
  const box = sandbox()
  box.configure({ slow: stdioServer('--linger') })
  const child = box.spawn(['call', 'slow', 'pid'])
  const [pid] = await once(child.stdout, 'data')
  expect(isAlive(Number(pid))).toBe(true)
  await once(child, 'close')
  expect(isAlive(Number(pid))).toBe(false)
})
