import { spawnSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { CLI, sandbox, stdioServer } from '@mcpmoor/testkit'
import * as bare from '@mcpmoor/testkit/bare'
import { beforeAll, beforeEach, describe, expect, test } from 'vitest'

const KILLER = path.join(import.meta.dirname, 'kill-at-step.cjs')
const WRITES = [
  ['add -s user new -- x'],
  ['add -s project new -- x'],
  ['remove mine'],
  ['approve other'],
  ['secret set mine KEY', 'a new value'],
]

const pathsIn = (box) => readdirSync(box.root, { recursive: true }).map((name) => path.join(box.root, name))

/** The JSON files of the home and the project, by path, less the random mark of each write to a secret. */
const stored = (box) =>
  Object.fromEntries(
    pathsIn(box)
      .filter((file) => file.endsWith('.json') && !file.includes('.cache'))
      .map((file) => [file, readFileSync(file, 'utf8').replace(/"stamp": ".*"/, '')]),
  )

const [box, copy] = [bare.sandbox(), bare.sandbox()]
let before

/** Brings back a home with a server, an approval and a secret. */
function reset() {
  rmSync(box.root, { recursive: true })
  cpSync(copy.root, box.root, { recursive: true })
}

beforeAll(async () => {
  box.configure({ mine: { ...stdioServer(), env: { KEY: '${KEY}' } } }, { history: 'x'.repeat(20_000) })
  box.write('.mcp.json', { mcpServers: { repo: stdioServer(), other: stdioServer() } })
  await box.run(['approve', 'repo'])
  await box.run(['secret', 'set', 'mine', 'KEY'], { input: 'the old value' })
  cpSync(box.root, copy.root, { recursive: true })
  before = stored(box)
  return () => Promise.all([box.close(), copy.close()])
})
beforeEach(reset)

const inShell = (box, launcher, script, args, input) =>
  spawnSync(launcher[0], [...launcher.slice(1), '-c', script, 'sh', process.execPath, CLI, ...args], {
    cwd: box.project,
    env: box.env,
    input,
    encoding: 'utf8',
  })

describe.skipIf(process.platform === 'win32')('stored files', () => {
  test.each(WRITES)('stay whole when "%s" is killed at any step', { timeout: 180_000 }, async (command, input) => {
    const args = command.split(' ')
    const left = []
    for (let run = { signal: true }; run.signal; left.push(stored(box))) {
      reset()
      run = await box.run(args, {
        input,
        env: { NODE_OPTIONS: `--require "${KILLER}"`, KILL_AT_STEP: left.length + 1 },
      })
    }
    const after = left.pop()
    expect(left.length).toBeGreaterThan(3)
    expect(after).not.toEqual(before)
    for (const files of left)
      for (const file of Object.keys({ ...before, ...after }))
        expect([before[file], after[file]]).toContain(files[file])

    reset()
    await box.run(args, { input, env: { NODE_OPTIONS: `--require "${KILLER}"`, KILL_AT_STEP: 1 } })
    for (const lock of pathsIn(box).filter((file) => file.endsWith('.lock'))) utimesSync(lock, 0, 0)
    expect(await box.run(args, { input })).toMatchObject({ code: 0 })
    expect(pathsIn(box).filter((file) => /\.lock|-tmp\./.test(file))).toEqual([])
  })

  test.each(WRITES)('stay as they were when "%s" has no room', async (command, input) => {
    const { status, stderr } = inShell(box, ['sh'], 'ulimit -f 0; exec "$@"', command.split(' '), input)
    expect([status, stderr]).toEqual([1, expect.stringContaining('was not saved')])
    expect(stored(box)).toEqual(before)
  })

  test.each(['', '{"version":1,"serv', '\0\0\0\0', '{"version":2}'])(
    'that hold %j are reported and kept',
    async (text) => {
      const own = Object.keys(before).filter((file) => /approvals|secret-/.test(file))
      for (const file of own) writeFileSync(file, text)
      for (const command of ['approve other', 'call repo pid', 'secret set mine KEY', 'call mine pid']) {
        const { code, stderr } = await box.run(command.split(' '), { input: 'a new value' })
        expect([code > 0, stderr], command).toEqual([
          true,
          expect.stringMatching(/is damaged|cannot be read|newer mcpmoor/),
        ])
      }
      expect(own.map((file) => readFileSync(file, 'utf8'))).toEqual([text, text])
    },
  )

  test('of the cache are rebuilt when cut short', async () => {
    const box = sandbox()
    box.configure({ s: stdioServer() })
    const found = async () => (await box.run(['search', 's__echo', '--json'])).json.tools[0].name
    await found()
    const file = pathsIn(box).find((file) => file.includes('discovery') && statSync(file).isFile())
    writeFileSync(file, readFileSync(file).subarray(0, 500))
    expect(await found()).toBe('s__echo')
    expect(box.readJson(file).lists.tools.length).toBeGreaterThan(0)
  })
})

// A small file system that only the command itself sees, which needs Linux with user namespaces.
const PRIVATE = ['unshare', '-Urm', 'sh']
const FILL_HOME = `cp "$HOME/.claude.json" . && mount -t tmpfs -o size=64k tmpfs "$HOME" && cp .claude.json "$HOME" || exit 99
  cat /dev/zero >"$HOME/filler" 2>/dev/null`
const canMount = spawnSync(PRIVATE[0], [PRIVATE[1], 'true']).status === 0

describe.skipIf(!canMount)('on a full disk', () => {
  test('a change is refused and the file stays', () => {
    const box = sandbox()
    box.configure({ s: stdioServer() })
    const script = `${FILL_HOME}; "$@"; echo $?; cmp .claude.json "$HOME/.claude.json"; ls -A "$HOME"`
    const { stdout, stderr } = inShell(box, PRIVATE, script, ['add', 'new', '--', 'x'])
    expect([stdout, stderr]).toEqual(['1\n.claude.json\nfiller\n', expect.stringContaining('was not saved')])
  })

  test('a call gets its result, with no log, cache or saved copy', () => {
    const box = sandbox()
    box.configure({ s: stdioServer() })
    expect(inShell(box, PRIVATE, `${FILL_HOME}; "$@"`, ['call', 's', 'echo', 'text=hi'])).toMatchObject({
      status: 0,
      stdout: 'hi',
    })
    const request =
      '{"id":1,"method":"tools/call","params":{"name":"s__big","arguments":{"size":1000000,"fill":"word "}}}'
    // The gateway's input stays open until its answer is out.
    const script = `${FILL_HOME}; mkfifo wait; { cat; cat wait; } | "$@" | { head -n 1; : >wait; }`
    const { result } = JSON.parse(inShell(box, PRIVATE, script, ['serve'], `${request}\n`).stdout)
    expect(JSON.stringify(result)).toMatch(/word word/)
    expect(JSON.stringify(result)).toMatch(/could NOT be saved: the disk is full/)
  })
})
