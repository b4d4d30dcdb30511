import path from 'node:path'
import { type DescribeRemedy, withAdvice } from '@mcpmoor/diagnostics'
import type { Clock } from '@mcpmoor/protocol'
import { dateOf, ignore } from '@mcpmoor/protocol/internal'
import type { Plan } from '@mcpmoor/scopes'
import type { HostEvent } from './api.ts'
import { fileLogStore, type LogRecord, type LogStore } from '@mcpmoor/store'

const FLUSH_MS = 250
/** Of a flood, only the latest records of each flush are kept. */
const MAX_BATCH = 200
const MAX_TEXT = 4000

const logFolder = ({ folders }: Plan) => fileLogStore(path.join(folders.state, 'logs'))

/** A server's log in this project: the earlier file, then the one that grows. Either may be absent. */
export const logFiles = (plan: Plan, server: string): [earlier: string, current: string] =>
  logFolder(plan).files([plan.folders.root, server])

type Logged = Extract<HostEvent, { type: LogRecord['kind'] }>

const KINDS: string[] = ['call', 'stderr', 'stdout', 'log', 'state', 'warning'] satisfies LogRecord['kind'][]

const isLogged = (event: HostEvent): event is Logged => KINDS.includes(event.type)

function textOf(event: Logged, describe: DescribeRemedy | undefined): string {
  if ('line' in event) return event.line
  if (event.type === 'warning') return withAdvice(event.message, event, describe)
  if (event.type === 'state')
    return event.state.status + ('error' in event.state ? `: ${event.state.error.message}` : '')
  const { tool, ms, outcome } = event
  return `${tool} ${ms} ms ${typeof outcome === 'string' ? outcome : outcome.message}`
}

/** Writes the host's events to the log in batches, so that a call never waits for the store. */
export function openLog(plan: Plan, clock: Clock, store: LogStore = logFolder(plan), describe?: DescribeRemedy) {
  const batches = new Map<string, { skipped: number; events: [number, Logged][] }>()
  let cancel: (() => void) | undefined

  async function flush(): Promise<void> {
    cancel?.()
    cancel = undefined
    const appends = [...batches].map(async ([server, { skipped, events }]) => {
      if (skipped)
        events.unshift([events[0]?.[0] ?? 0, { type: 'warning', message: `${skipped} records were skipped` }])
      const records = events.map(([time, event]): LogRecord => {
        return { version: 1, time, kind: event.type, text: textOf(event, describe).slice(0, MAX_TEXT) }
      })
      await store.append([plan.folders.root, server], records)
    })
    batches.clear()
    await Promise.all(appends.map((append) => append.catch(ignore)))
  }

  function write(event: HostEvent): void {
    if (!isLogged(event) || !event.server) return
    let batch = batches.get(event.server)
    if (!batch) batches.set(event.server, (batch = { skipped: 0, events: [] }))
    if (batch.events.push([dateOf(clock), event]) >= 2 * MAX_BATCH)
      batch.skipped += batch.events.splice(0, MAX_BATCH).length
    cancel ??= clock.after(FLUSH_MS, () => void flush(), { background: true })
  }

  return { write, flush }
}
