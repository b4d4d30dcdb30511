import { createHash } from 'node:crypto'
import path from 'node:path'
import { isObject } from '@mcpmoor/raw-json'
import { type StateFile, stateFile } from '@mcpmoor/store'

/** What `install` did to one file, so that `uninstall` can undo just that. */
export interface InstallRecord {
  client: string
  /** The file did not exist. */
  created: boolean
  /** The highest folder that was made for it. */
  createdFolder?: string
  createdWrapper: boolean
  /** While the file has this digest, putting `text` between the two offsets gives its earlier bytes. */
  undo: { digest: string; start: number; end: number; text: string }
}

export const installRecords = (state: string): StateFile<{ files: Record<string, InstallRecord> }> =>
  stateFile(path.join(state, 'installs.json'), {
    version: 1,
    empty: () => ({ files: {} }),
    isValid: ({ files }) =>
      isObject(files) && Object.values(files).every((record) => isObject(record) && isObject(record.undo)),
  })

const digestOf = (text: string) => createHash('sha256').update(text).digest('hex')

/** Keeps only the stretch that differs, since the rest of a client's file may hold secrets. */
export function undoFor(before: string, after: string): InstallRecord['undo'] {
  let [start, tail] = [0, 0]
  while (start < before.length && before[start] === after[start]) start++
  while (tail < Math.min(before.length, after.length) - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  return { digest: digestOf(after), start, end: after.length - tail, text: before.slice(start, before.length - tail) }
}

/** The earlier text, unless the file has been edited since. */
export function undone(text: string, { undo }: InstallRecord): string | undefined {
  return undo.digest === digestOf(text) ? text.slice(0, undo.start) + undo.text + text.slice(undo.end) : undefined
}
