import fs from 'node:fs'
import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { afterEach, expect, test, vi } from 'vitest'
import { editText, readText, withLock, writeAtomic } from '../src/index.ts'

const OLD = '{"servers":["one"],"rest":"kept"}'
const [LONGER, SHORTER] = ['{"servers":["one","two"],"rest":"kept"}', '{"servers":[],"rest":"kept"}']
afterEach(() => vi.restoreAllMocks())

const refuseRenames = () =>
  vi.spyOn(fs, 'renameSync').mockImplementation(() => {
    throw Object.assign(new Error('busy'), { code: 'EBUSY' })
  })

/** A mounted file as a writer leaves it that is killed when the file holds `content`. */
async function killedAt(next: string, content: string, pid = process.pid) {
  const box = sandbox()
  const file = box.write('a.json', OLD)
  refuseRenames()
  vi.spyOn(fs, 'rmSync').mockImplementation(() => {})
  await writeAtomic(file, next)
  vi.restoreAllMocks()
  const undo = `${file}.mcpmoor-undo`
  fs.writeFileSync(undo, box.read(undo).replace(`"pid":${process.pid}`, `"pid":${pid}`))
  fs.writeFileSync(file, content)
  return { box, file, undo }
}

test.each([
  ['grown', LONGER, OLD + LONGER.slice(OLD.length)],
  ['half overwritten', LONGER, LONGER.slice(0, 22) + OLD.slice(22) + LONGER.slice(OLD.length)],
  ['not yet cut', SHORTER, SHORTER + OLD.slice(SHORTER.length)],
])('a reader restores a file that was left %s', async (_, next, torn) => {
  const { box, file } = await killedAt(next, torn)
  expect(readText(file).text).toBe(OLD)
  expect(box.read(file)).toBe(OLD)
  expect(fs.readdirSync(box.project)).toEqual(['a.json'])
})

test.each([LONGER, OLD, '{}', '{"servers":["three"],"rest":"changed by hand"}'])(
  'the whole file %s stays',
  async (text) => {
    const { box, file } = await killedAt(LONGER, text)
    expect(readText(file).text).toBe(text)
    expect(box.read(file)).toBe(text)
    expect(fs.readdirSync(box.project)).toEqual(['a.json'])
  },
)

test('while its writer lives, a reader gets the old text and changes nothing', async () => {
  const torn = OLD + LONGER.slice(OLD.length)
  const { box, file } = await killedAt(LONGER, torn, process.ppid)
  expect(readText(file).text).toBe(OLD)
  expect(box.read(file)).toBe(torn)
})

test('an edit starts from the restored text', async () => {
  const { box, file } = await killedAt(LONGER, OLD + LONGER.slice(OLD.length))
  refuseRenames()
  await editText(file, (text) => `${text}\n`)
  expect(box.read(file)).toBe(`${OLD}\n`)
})

test('an undo file that came with a copy of the folder changes nothing', async () => {
  const torn = OLD + LONGER.slice(OLD.length)
  const { box } = await killedAt(LONGER, torn)
  fs.cpSync(box.project, box.at('../copy'), { recursive: true })
  expect(readText(box.at('../copy/a.json')).text).toBe(torn)
})

test('a file with the longest name is written', async () => {
  needsPosix('long paths')
  const box = sandbox()
  const name = 'é'.repeat(127)
  await writeAtomic(box.at(name), 'text')
  expect(fs.readdirSync(box.project)).toEqual([name])
})

test('a write that may not follow links refuses one', async () => {
  needsPosix('symbolic links')
  const box = sandbox()
  fs.symlinkSync(box.write('real', 'old'), box.at('link'))
  await expect(writeAtomic(box.at('link'), 'new', { followLinks: false })).rejects.toThrow('no regular file')
  expect(box.read('real')).toBe('old')
})

test.each([3_600_000, -3_600_000])('a step of the wall clock by %i ms frees no lock that is held', async (step) => {
  const file = sandbox().at('a.json')
  await withLock(file, async () => {
    const { now } = Date
    vi.spyOn(Date, 'now').mockImplementation(() => now() + step)
    await expect(withLock(file, () => {}, { waitMs: 2500 })).rejects.toThrow('holds its lock')
  })
})

test('where a folder finds no room, a lock that must be had is a file', async () => {
  const box = sandbox()
  const { mkdirSync } = fs
  vi.spyOn(fs, 'mkdirSync').mockImplementation((folder, options) => {
    if (fs.existsSync(folder)) return mkdirSync(folder, options)
    throw Object.assign(new Error('full'), { code: 'ENOSPC' })
  })
  const file = box.at('a.json')
  await expect(withLock(file, () => {})).rejects.toThrow('a.json was not saved: the disk is full')
  const second = () => withLock(file, () => {}, { evenIfFull: true, waitMs: 30 })
  await expect(withLock(file, second, { evenIfFull: true })).rejects.toThrow('holds its lock')
  expect(fs.readdirSync(box.project)).toEqual([])
})
