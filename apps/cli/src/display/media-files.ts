import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** A server names the type, so only types that a viewer shows, and does not run, get their extension. */
const EXTENSIONS = new Map([
  ['image/png', 'png'],
  ['image/jpeg', 'jpg'],
  ['image/gif', 'gif'],
  ['image/webp', 'webp'],
  ['image/svg+xml', 'svg'],
  ['audio/wav', 'wav'],
  ['audio/mpeg', 'mp3'],
  ['audio/ogg', 'ogg'],
  ['application/pdf', 'pdf'],
  ['application/zip', 'zip'],
  ['application/gzip', 'gz'],
  ['text/plain', 'txt'],
])
const MAX_STEM_LENGTH = 60

/** Writes base64 data to a new file, and returns its path. */
export type SaveMedia = (base64: string, mimeType: unknown) => string

/**
 * Saves as `<stem>-1.png` and so on, never over a file. `folder` is made at once, so that a bad one is known before a
 * tool runs; without it, a private temporary folder is made on first use.
 */
export function mediaSaver(stem: string, folder?: string): SaveMedia {
  if (folder !== undefined) saving(() => mkdirSync(folder ?? '', { recursive: true }))
  const name = stem.replace(/[^\w-]/g, '_').slice(0, MAX_STEM_LENGTH)
  let count = 0
  return (base64, mimeType) =>
    saving(() => {
      folder ??= mkdtempSync(join(tmpdir(), 'mcpmoor-'))
      const extension = EXTENSIONS.get(String(mimeType).replace(/;.*/s, '').toLowerCase()) ?? 'bin'
      for (;;) {
        const file = join(folder, `${name}-${++count}.${extension}`)
        try {
          writeFileSync(file, Buffer.from(base64, 'base64'), { flag: 'wx' })
          return file
        } catch (error) {
          if (systemCode(error) !== 'EEXIST') throw error
        }
      }
    })
}

function saving<T>(write: () => T): T {
  try {
    return write()
  } catch (error) {
    throw new McpmoorError('not-saved', `cannot save the result's files: ${messageOf(error)}`)
  }
}
