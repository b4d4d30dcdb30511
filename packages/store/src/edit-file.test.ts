import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { editJson, editText, readText, stateFile, withLock } from './index.ts'
import { MAX_FILE_BYTES } from './internal.ts'

const addB = () => [{ path: ['b'], value: 2 }]
const modeOf = (file) => fs.statSync(file).mode & 0o777
const failing = (code) => () => {
  throw Object.assign(new Error(code), { code })
}
afterEach(() => vi.restoreAllMocks())

describe('an edit', () => {
  test('keeps the mode, and writes through a link, even one that leads nowhere yet', async () => {
    needsPosix('file modes')
    const box = sandbox()
    fs.chmodSync(box.write('real/a.json', '{"a":1}'), 0o664)
    for (const name of ['a.json', 'new.json']) {
      fs.symlinkSync(`real/${name}`, box.at(name))
      await editJson(box.at(name), addB)
      expect([fs.readlinkSync(box.at(name)), box.readJson(`real/${name}`).b]).toEqual([`real/${name}`, 2])
    }
    expect([modeOf(box.at('a.json')), modeOf(box.at('new.json'))]).toEqual([0o664, 0o600])
  })

  test.each([
    ['{"a": "hunter2', 'a.json:1:7'],
    ['[]', 'must be an object'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'UTF-16'],
    [Buffer.from('{}', 'utf16le'), 'UTF-16'],
    [Buffer.from('{"a":"é"}', 'latin1'), 'not UTF-8'],
  ])('never overwrites %j', async (content, words) => {
    const file = sandbox().write('a.json', content)
    await expect(editJson(file, addB)).rejects.toMatchObject({
      code: 'invalid-config',
      message: expect.stringContaining(words),
    })
    expect(fs.readFileSync(file)).toEqual(Buffer.from(content))
  })

  test('starts again when a program that takes no lock writes in between', async () => {
    const box = sandbox()
    const file = box.write('a.txt', 'one')
    await editText(file, (text) => {
      if (text === 'one') box.write(file, 'one two')
      return `${text} ours`
    })
    expect(box.read(file)).toBe('one two ours')
  })

  test('gives up on a lock that stays held, and leaves that lock', async () => {
    const box = sandbox()
    const file = box.write('a.json', '{}')
    await withLock(file, async (lock) => {
      await expect(editJson(file, addB, { waitMs: 30 })).rejects.toThrow('was not saved')
      await expect(editJson(file, addB, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'cancelled' })
      expect([lock.isHeld(), box.read(file)]).toEqual([true, '{}'])
    })
  })

  test('writes nothing once its lock has passed to another process', async () => {
    const box = sandbox()
    const file = box.write('a.txt', 'old')
    const loseLock = () => (fs.utimesSync(`${file}.lock`, 1, 1), 'new')
    await expect(editText(file, loseLock)).rejects.toMatchObject({ code: 'not-saved' })
    expect([box.read(file), fs.existsSync(`${file}.lock`)]).toEqual(['old', true])
  })

  test.each(['short', 'a text that is longer than the old one'])(
    'of a mounted file is made in place: %s',
    async (text) => {
      const box = sandbox()
      const file = box.write('a.txt', 'the old text')
      vi.spyOn(fs, 'renameSync').mockImplementation(failing('EBUSY'))
      await editText(file, () => text)
      expect([box.read(file), fs.readdirSync(box.project)]).toEqual([text, ['a.txt']])
    },
  )

  test('of a mounted file on a full disk leaves the old text', async () => {
    const box = sandbox()
    const file = box.write('a.txt', 'old')
    const { writeSync } = fs
    vi.spyOn(fs, 'renameSync').mockImplementation(() => {
      const oneByte = (descriptor, bytes, offset, _length, position) =>
        writeSync(descriptor, bytes, offset, 1, position)
      vi.spyOn(fs, 'writeSync').mockImplementation(failing('ENOSPC')).mockImplementationOnce(oneByte)
      failing('EBUSY')()
    })
    await expect(editText(file, () => 'new and longer')).rejects.toThrow('was not saved: the disk is full')
    expect(box.read(file)).toBe('old')
  })

  test('as a dry run touches nothing', async () => {
    const box = sandbox()
    expect(await editJson(box.at('x/a.json'), addB, { dryRun: true })).toMatchObject({
      changed: true,
      after: '{\n  "b": 2\n}\n',
    })
    expect(fs.readdirSync(box.project)).toEqual([])
  })
})

test.skipIf(process.platform === 'win32')(
  'a folder, a pipe, a device or a huge file is refused without being read',
  () => {
    const box = sandbox()
    execFileSync('mkfifo', [box.at('pipe')])
    fs.symlinkSync('/dev/zero', box.at('device'))
    fs.symlinkSync('loop', box.at('loop'))
    fs.truncateSync(box.write('huge', ''), MAX_FILE_BYTES + 1)
    const codes = ['.', 'pipe', 'device', 'loop', 'huge', 'absent', 'huge/below'].map(
      (name) => readText(box.at(name)).problem?.code,
    )
    expect(codes).toEqual([
      'not-a-file',
      'not-a-file',
      'not-a-file',
      'unreadable-file',
      'too-large',
      undefined,
      undefined,
    ])
  },
)

describe('a state file', () => {
  const format = { version: 2, empty: () => ({ count: 0 }), isValid: ({ count }) => typeof count === 'number' }
  const increase = ({ count }) => ({ count: count + 1 })

  test('counts every update, and is for its owner only', async () => {
    needsPosix('file modes')
    const box = sandbox()
    const state = stateFile(box.at('own/state.json'), format)
    await Promise.all(Array.from({ length: 8 }, () => state.update(increase)))
    expect([box.readJson(state.file), modeOf(state.file), modeOf(box.at('own'))]).toEqual([
      { version: 2, count: 8 },
      0o600,
      0o700,
    ])
  })

  test("passes on the caller's own error", async () => {
    const state = stateFile(sandbox().at('state.json'), format)
    await expect(state.update(failing('ECONNRESET'))).rejects.toMatchObject({ code: 'ECONNRESET' })
  })

  test.each([
    ['', 'is damaged'],
    ['{"version":2,"count":"hunter2', 'is damaged'],
    ['{"version":2,"count":"1"}', 'is damaged'],
    ['{"version":3,"count":1}', 'newer mcpmoor'],
  ])('%j is reported and kept', async (text, words) => {
    const box = sandbox()
    const state = stateFile(box.write('state.json', text), format)
    expect(() => state.read()).toThrow(words)
    await expect(state.update(increase)).rejects.toMatchObject({ code: 'damaged-state' })
    expect(box.read(state.file)).toBe(text)
  })
})
