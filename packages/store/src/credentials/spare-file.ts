// A provider gives a rotated token only once, so the room to save it is taken beforehand, as a file of blanks.
import fs from 'node:fs'
import { beside, overwrite, linkTarget } from '../in-place.ts'

/** Half of this will do, and is more than a sign-in takes, with tokens as long as a server accepts in a header. */
const SPARE_BYTES = 32 * 1024

const spareOf = (file: string) => beside(linkTarget(file), 'spare')

/** Throws the system's error if `file` could not be replaced now. */
export function keepSpare(file: string): void {
  const spare = spareOf(file)
  const current = fs.statSync(file, { throwIfNoEntry: false })
  if (current) fs.accessSync(file, fs.constants.W_OK)
  const size = Math.max(SPARE_BYTES, (current?.size ?? 0) * 4)
  if ((fs.statSync(spare, { throwIfNoEntry: false })?.size ?? 0) >= size) return
  const descriptor = fs.openSync(spare, 'a', 0o600)
  try {
    fs.writeFileSync(descriptor, Buffer.alloc(size - fs.fstatSync(descriptor).size, ' '))
    fs.fsyncSync(descriptor)
  } catch (error) {
    if (fs.fstatSync(descriptor).size < size / 2) throw error
  } finally {
    if (fs.fstatSync(descriptor).size === 0) fs.rmSync(spare)
    fs.closeSync(descriptor)
  }
}

/** Replaces `file` by its spare, which takes no new room. Returns false if it has none. */
export function writeThroughSpare(file: string, text: string): boolean {
  const spare = spareOf(file)
  if (!fs.existsSync(spare)) return false
  overwrite(spare, Buffer.from(text))
  fs.renameSync(spare, linkTarget(file))
  return true
}

export const removeSpare = (file: string): void => fs.rmSync(spareOf(file), { force: true })
