import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import path from 'node:path'
import { pathOfKey, prune } from './key-value.ts'

const MAX_FILE_BYTES = 1024 * 1024
const MAX_TOTAL_BYTES = 200 * 1024 * 1024
/** Pruning looks at every file, so it does not follow each new one. */
const PRUNE_SECONDS = 60

/** One line of a log. A call is logged without its arguments or result. */
export interface LogRecord {
  version: 1
  /** Milliseconds since 1970. */
  time: number
  /** `stdout` is output that is not protocol, and `log` an MCP log message. */
  kind: 'stderr' | 'stdout' | 'log' | 'call' | 'state' | 'warning'
  text: string
}

export interface LogStore {
  /** `key` is the project's folder and the server's name. A failure costs these records, and nothing else. */
  append(key: string[], records: LogRecord[]): void | Promise<void>
}

/** Keeps two files of JSON lines for each key. `files` gives the earlier one, then the one that grows. */
export function fileLogStore(folder: string): LogStore & { files(key: string[]): [earlier: string, current: string] } {
  const files = (key: string[]): [string, string] => [
    `${pathOfKey(folder, key)}.1.jsonl`,
    `${pathOfKey(folder, key)}.jsonl`,
  ]
  let prunedAt = -Infinity
  return {
    files,
    append(key, records) {
      const [earlier, current] = files(key)
      const size = statSync(current, { throwIfNoEntry: false })?.size
      if (size === undefined) mkdirSync(path.dirname(current), { recursive: true, mode: 0o700 })
      else if (size > MAX_FILE_BYTES) renameSync(current, earlier)
      appendFileSync(current, records.map((record) => `${JSON.stringify(record)}\n`).join(''), { mode: 0o600 })
      if ((size === undefined || size > MAX_FILE_BYTES) && process.uptime() - prunedAt >= PRUNE_SECONDS) {
        prunedAt = process.uptime()
        void prune(folder, MAX_TOTAL_BYTES, Date.now())
      }
    },
  }
}
