import { isUtf8 } from 'node:buffer'
import { closeSync, constants, fstatSync, openSync, readFileSync, statSync } from 'node:fs'
import { type Diagnostic, systemCode } from '@mcpmoor/diagnostics'
import { restoreTornFile } from './in-place.ts'
import { isAbsent, reasonOf } from './system-error.ts'

/** The largest configuration or state file. `~/.claude.json` reaches tens of megabytes in daily use. */
export const MAX_FILE_BYTES = 128 * 1024 * 1024

/** Neither `text` nor `problem` is set for a file that does not exist. */
export interface FileText {
  /** With its byte-order mark, if it has one. */
  text?: string
  problem?: Diagnostic
}

/**
 * Reads a regular UTF-8 file. A pipe, a device, a folder or a huge file is a problem, found without waiting. A mounted
 * file whose write was killed is restored first.
 */
export function readText(file: string, { maxBytes = MAX_FILE_BYTES } = {}): FileText {
  const refuse = (code: string, reason: string, hint?: string): FileText => ({
    problem: { severity: 'error', code, message: `cannot be read: ${reason}`, hint, file },
  })
  let descriptor: number | undefined
  try {
    const found = statSync(file, { throwIfNoEntry: false })
    if (!found) return {}
    const restored = restoreTornFile(file)
    // Opening a device can act on it, and opening a pipe waits for a writer.
    if (found.isFile()) descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
    const stats = descriptor === undefined ? found : fstatSync(descriptor)
    if (descriptor === undefined || !stats.isFile()) {
      return refuse('not-a-file', stats.isDirectory() ? 'it is a folder' : 'it is a pipe, socket or device')
    }
    if (stats.size > maxBytes) return refuse('too-large', `it is larger than the limit of ${maxBytes / 2 ** 20} MB`)
    const bytes = restored ?? readFileSync(descriptor)
    if (isUtf8(bytes) && !bytes.subarray(0, 4).includes(0)) return { text: bytes.toString() }
    return refuse('not-utf8', 'it is not UTF-8 text (it may be UTF-16 or a Windows code page)', 'save it as UTF-8')
  } catch (error) {
    return isAbsent(error) ? {} : refuse('unreadable-file', reasonOf(error))
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

/** Changes whenever the file that `file` leads to is written, replaced, made or removed. */
export function stampOf(file: string): { id: string; changedAt?: number } {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats) return { id: 'absent' }
    return { id: [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(), changedAt: stats.ctimeMs }
  } catch (error) {
    return { id: isAbsent(error) ? 'absent' : (systemCode(error) ?? 'unreadable') }
  }
}
