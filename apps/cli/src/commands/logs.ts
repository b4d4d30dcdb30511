import { redact } from '@mcpmoor/diagnostics'
import { logFiles, type LogRecord } from '@mcpmoor/host'
import { loadPlan, type Plan, watchPlan } from '@mcpmoor/loader'
import { stringify } from '@mcpmoor/raw-json'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { logLine } from '../display/log-line.ts'
import { logReader } from '../display/log-reader.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { planOptions } from '../servers/plan-options.ts'
import { findServer } from '../servers/use-server.ts'

const DEFAULT_RECORDS = 100
const POLL_MS = 200

type Entry = LogRecord & { server: string }

export async function run(cli: Invocation): Promise<void> {
  const count = recordCount(cli.value('lines'))
  const options = planOptions(cli)
  const plan = await loadPlan(options)
  const [target] = cli.args
  const readers = new Map<string, () => LogRecord[]>()
  const watch = (server: string) => {
    if (!readers.has(server)) readers.set(server, logReader(logFiles(plan, server), cli.out.warn))
  }
  const watchAll = ({ servers }: Plan) => servers.forEach(({ name }) => watch(name))

  if (target === undefined) watchAll(plan)
  // A log outlives its server's entry.
  else if (logFiles(plan, target).some((file) => existsSync(file))) watch(target)
  else watch((await findServer(cli, target, plan)).server.name)

  function latest(limit: number): Entry[] {
    const last = <T>(items: T[]) => items.slice(Math.max(0, items.length - limit))
    const entries = [...readers].flatMap(([server, read]) => last(read()).map((record) => ({ ...record, server })))
    return last(readers.size > 1 ? entries.sort((a, b) => a.time - b.time) : entries)
  }
  function print(entries: Entry[]) {
    for (const entry of entries) {
      if (cli.flag('json')) cli.out.data(`${jsonLine(entry)}\n`)
      else cli.out.print(logLine(entry, target === undefined ? entry.server : undefined))
    }
  }

  const first = latest(count)
  print(first)
  if (!cli.flag('follow')) {
    if (first.length === 0 && count > 0) cli.out.note('Nothing has been logged in this project yet.')
    return
  }
  const watcher = target === undefined ? watchPlan(options, watchAll) : undefined
  cli.onExit(() => watcher?.close())
  cli.out.debug('following')
  for (;;) {
    await delay(POLL_MS, undefined, { signal: cli.signal })
    if (cli.stdout.writableNeedDrain) await once(cli.stdout, 'drain', { signal: cli.signal })
    print(latest(Infinity))
  }
}

const jsonLine = ({ time, server, kind, text }: Entry) =>
  stringify({ time: new Date(time), server, kind, text: redact(text) })

function recordCount(text: string | undefined): number {
  if (text === undefined) return DEFAULT_RECORDS
  if (/^\d+$/.test(text)) return Number(text)
  throw usage(`--lines must be a whole number, not "${text}"`)
}
