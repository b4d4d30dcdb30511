import { createHash } from 'node:crypto'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { type StateFile, stateFile } from '@mcpmoor/store'

/** How the entries of one client start the gateway. */
export interface Setup {
  command: string
  script: string
  /** The folder that the gateway is tied to. */
  project?: string
  serveArgs: string[]
}

/** What became of one entry of a client. */
export interface EntryRecord {
  server: string
  /** The client's own entry of this name, as JSON or as the lines of its TOML table. */
  original?: string
  /** Whether an entry of ours has the name. If not, the gateway serves the server or it was removed. */
  own: boolean
  /** Fields of the client's that `install` set, with their values. */
  added?: Record<string, number>
  /** The projects that define the server, for one that not every project has. */
  projects?: string[]
  /** Whether the server's definition switched it off. */
  off?: boolean
}

/** What `install` did to one file, so that `uninstall` can undo just that. */
export interface InstallRecord {
  client: string
  /** The file did not exist. */
  created: boolean
  /** The highest folder that was made for it. */
  createdFolder?: string
  createdWrapper: boolean
  /** Both are absent if an earlier release wrote the record. It added the one gateway entry and changed no other. */
  setup?: Setup
  entries?: Record<string, EntryRecord>
  /** Whether the entry `mcpmoor` was written. */
  hasGateway?: boolean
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

/** For those who only look something up, and must go on working while the file is damaged. */
export function readableRecords(state: string): Record<string, InstallRecord> {
  try {
    return installRecords(state).read().files
  } catch (error) {
    if (error instanceof McpmoorError) return {}
    throw error
  }
}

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
