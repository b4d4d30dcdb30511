import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { type Media, readMedia } from '@mcpmoor/output-limits/media'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const MAX_STEM_LENGTH = 60

/** Writes base64 data to a new file, and returns its path; `undefined` when the data is no base64. */
export type SaveMedia = (base64: string, mimeType: unknown) => string | undefined

/**
 * Saves as `<stem>-1.png` and so on, never over a file. `folder` is made at once, so that a bad one is known before a
 * tool runs; without it, a private temporary folder is made on first use.
 */
export function mediaSaver(stem: string, folder?: string, warn?: (message: string) => void): SaveMedia {
  if (folder !== undefined) saving(() => mkdirSync(folder ?? '', { recursive: true }))
  const name = stem.replace(/[^\w-]/g, '_').slice(0, MAX_STEM_LENGTH)
  let count = 0

  function write({ bytes, extension }: Media): string {
    folder ??= mkdtempSync(join(tmpdir(), 'mcpmoor-'))
    for (;;) {
      const file = join(folder, `${name}-${++count}.${extension}`)
      if (writeNew(file, bytes)) return file
    }
  }

  return (base64, mimeType) => {
    const media = readMedia(base64, mimeType)
    if (!media) return void warn?.('a file of the result was not saved: its data is not base64')
    if (media.damage && media.bytes.length === 0)
      return void warn?.('an image of the result was not saved: it is empty')
    const file = saving(() => write(media))
    if (media.damage) warn?.(`${file} is not a usable image: ${media.damage}`)
    return file
  }
}

/** Gives false when the name is taken. A write that fails leaves no part of the file. */
function writeNew(file: string, bytes: Buffer): boolean {
  try {
    writeFileSync(file, bytes, { flag: 'wx' })
    return true
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException
    if (code === 'EEXIST') return false
    if (syscall !== 'open') rmSync(file, { force: true })
    throw error
  }
}

function saving<T>(write: () => T): T {
  try {
    return write()
  } catch (error) {
    throw new McpmoorError('not-saved', `cannot save the result's files: ${messageOf(error)}`, { cause: error })
  }
}
