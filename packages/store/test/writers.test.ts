import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, rmSync, utimesSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { sandbox } from '@mcpmoor/testkit'
import { build } from 'esbuild'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { editJson } from '../src/index.ts'

const folder = mkdtempSync(join(tmpdir(), 'mcpmoor-writer-'))
const writer = join(folder, 'writer.cjs')
const onWindows = process.platform === 'win32'

beforeAll(() => {
  const resolving = { conditions: ['@mcpmoor/source'], mainFields: ['module', 'main'] }
  return build({
    entryPoints: [join(import.meta.dirname, 'writer.js')],
    outfile: writer,
    bundle: true,
    platform: 'node',
    ...resolving,
  })
})
afterAll(() => rmSync(folder, { recursive: true }))

async function run(command, ...args) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'inherit'], env: {} })
  let output = ''
  child.stdout.on('data', (data) => (output += data))
  const [code, signal] = await once(child, 'close')
  return { code, signal, output }
}

const age = (file) => utimesSync(`${file}.lock`, new Date(0), new Date(0))

test('20 processes that start on a stale lock lose nothing of a 10 MB file', async () => {
  const box = sandbox()
  const history = Array.from({ length: 10_000 }, (_, n) => `${n} ${'x'.repeat(1000)}`)
  const before = `{\n  "big": 12345678901234567890,\n  "history": ${JSON.stringify(history)}`
  const file = box.write('a.json', `${before}\n}`)
  rmSync(box.write('a.json.lock/x', ''))
  age(file)
  const keys = Array.from({ length: 20 }, (_, n) => `k${n}`)
  const runs = await Promise.all(keys.map((key) => run(process.execPath, writer, file, key)))
  expect(runs).toEqual(keys.map(() => ({ code: 0, signal: null, output: '' })))
  expect(Object.keys(box.readJson(file).added).sort()).toEqual(keys.sort())
  expect(box.read(file).startsWith(before)).toBe(true)
  expect(readdirSync(box.project)).toEqual(['a.json'])
})

test.skipIf(onWindows).each([1, 2, 3, 4, 5])(
  'a kill at step %i leaves a whole file, and the next writer tidies up',
  async (step) => {
    const box = sandbox()
    const file = box.write('a.json', '{"old":1}')
    expect(await run(process.execPath, writer, file, 'k', step)).toMatchObject({ signal: 'SIGKILL' })
    expect(box.read(file)).toBe(step <= 4 ? '{"old":1}' : '{"old":1,"added":{"k":true}}')
    age(file)
    await editJson(file, () => [{ path: ['next'], value: 1 }])
    expect(readdirSync(box.project)).toEqual(['a.json'])
  },
)

test.skipIf(onWindows)('a write that runs out of room says so, and leaves the old file', async () => {
  const box = sandbox()
  const before = JSON.stringify({ old: 'x'.repeat(100_000) })
  const file = box.write('a.json', before)
  const result = await run('/bin/sh', '-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, writer, file, 'k')
  expect(result).toMatchObject({ code: 1, output: expect.stringContaining('was not saved') })
  expect([box.read(file), readdirSync(box.project)]).toEqual([before, ['a.json']])
})
