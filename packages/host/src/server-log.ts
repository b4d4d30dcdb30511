import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import path from 'node:path'
import { type Clock, dateOf } from '@mcpmoor/protocol'
import type { Plan } from '@mcpmoor/scopes'
import type { HostEvent } from './api.ts'
import { prune, serverFile } from './server-files.ts'

const FORMAT = 1
const FLUSH_MS = 250
/** Of a flood, only the latest records of each flush are kept. */
const MAX_BATCH = 200
const MAX_TEXT = 4000
const MAX_FILE_BYTES = 1024 * 1024
const MAX_TOTAL_BYTES = 200 * 1024 * 1024
/** Pruning looks at every file, so it does not follow each new one. */
const PRUNE_MS = 60_000

/** One line of a log file, as JSON. A call is logged without its arguments or result. */
export interface LogRecord {
  version: typeof FORMAT
  time: number
  kind: 'stderr' | 'call' | 'state' | 'warning'
  text: string
}

const logFolder = (plan: Plan) => path.join(plan.folders.state, 'logs')

/** A server's log in this project: the earlier file, then the one that grows. Either may be absent. */
export function logFiles(plan: Plan, server: string): [earlier: string, current: string] {
  return [serverFile(logFolder(plan), plan, server, '.1.jsonl'), serverFile(logFolder(plan), plan, server, '.jsonl')]
}

type Logged = Extract<HostEvent, { type: LogRecord['kind'] }>

const isLogged = (event: HostEvent): event is Logged => ['call', 'stderr', 'state', 'warning'].includes(event.type)

function textOf(event: Logged): string {
  if (event.type === 'stderr') return event.line
  if (event.type === 'warning') return event.message
  if (event.type === 'state')
    return event.state.status + ('error' in event.state ? `: ${event.state.error.message}` : '')
  const { tool, ms, outcome } = event
  return `${tool} ${ms} ms ${typeof outcome === 'string' ? outcome : outcome.message}`
}

/** Writes the host's events to the log files, in batches, so that a call never waits for the disk. */
export function openLog(plan: Plan, clock: Clock) {
  const batches = new Map<string, { skipped: number; records: [number, Logged][] }>()
  let cancel: (() => void) | undefined
  let prunedAt = -Infinity

  function append(server: string, text: string): void {
    const [earlier, current] = logFiles(plan, server)
    const size = statSync(current, { throwIfNoEntry: false })?.size
    if (size === undefined) mkdirSync(path.dirname(current), { recursive: true, mode: 0o700 })
    else if (size > MAX_FILE_BYTES) renameSync(current, earlier)
    appendFileSync(current, text, { mode: 0o600 })
    if ((size === undefined || size > MAX_FILE_BYTES) && clock.now() - prunedAt >= PRUNE_MS) {
      prunedAt = clock.now()
      void prune(logFolder(plan), MAX_TOTAL_BYTES, dateOf(clock))
    }
  }

  function flush(): void {
    cancel?.()
    cancel = undefined
    for (const [server, { skipped, records }] of batches) {
      if (skipped)
        records.unshift([records[0]?.[0] ?? 0, { type: 'warning', message: `${skipped} records were skipped` }])
      const lines = records.map(([time, event]) => {
        const record: LogRecord = { version: FORMAT, time, kind: event.type, text: textOf(event).slice(0, MAX_TEXT) }
        return `${JSON.stringify(record)}\n`
      })
      try {
        append(server, lines.join(''))
      } catch {
        // A full or read-only disk costs the log, never a call.
      }
    }
    batches.clear()
  }

  function write(event: HostEvent): void {
    if (!isLogged(event) || !event.server) return
    let batch = batches.get(event.server)
    if (!batch) batches.set(event.server, (batch = { skipped: 0, records: [] }))
    if (batch.records.push([dateOf(clock), event]) >= 2 * MAX_BATCH)
      batch.skipped += batch.records.splice(0, MAX_BATCH).length
    cancel ??= clock.after(FLUSH_MS, flush, { background: true })
  }

  return { write, flush }
}
