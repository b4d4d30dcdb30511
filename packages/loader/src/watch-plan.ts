import { type Plan, resolveLaunch, variablesOf } from '@mcpmoor/scopes'
import { lastLoaded, load, type Loaded } from './load-plan.ts'
import type { PlanOptions } from './options.ts'
import { settledStamp } from './reading.ts'

// Comparing stamps also sees files that do not exist yet, renames, links, and mounts that send no events.
const POLL_MS = 200
/** Some editors save by moving the old file away first. A file that has gone gets this long to come back. */
const RETURN_MS = 100

export interface WatchOptions {
  intervalMs?: number
  /** Hears of a reload or an `onPlan` that threw. The watch goes on. */
  onError?: (error: unknown) => void
}

export interface PlanWatcher {
  /** Looks at the files now, and resolves to the current plan after `onPlan` has had any new one. */
  refresh(): Promise<Plan>
  close(): void
}

/** Equal for two plans that a host cannot tell apart. Another program's edit higher up in a file only moves lines. */
function fingerprint(plan: Plan): string {
  const launches = plan.servers
    .filter(({ verdict }) => verdict.kind === 'ready')
    .map((server) => resolveLaunch(plan, server))
  const withoutPlaces = (key: string, value: unknown) =>
    (key === 'line' || key === 'column') && typeof value === 'number' ? undefined : value
  const folders = { ...plan.folders, config: undefined }
  return JSON.stringify([{ ...plan, folders, inputs: undefined }, variablesOf(plan), launches], withoutPlaces)
}

/**
 * Calls `onPlan` whenever the files give a different plan. It carries on from the last `loadPlan` of the same options
 * object; without one, its first call gives the current plan. A file that is broken or suddenly empty counts as it last
 * did, while the others take effect; only a broken policy blocks at once. The watch keeps no process alive.
 */
export function watchPlan(
  options: PlanOptions,
  onPlan: (plan: Plan) => unknown,
  { intervalMs = POLL_MS, onError = () => {} }: WatchOptions = {},
): PlanWatcher {
  let current: Loaded | undefined = lastLoaded.get(options)
  let told: string | undefined
  let closed = false
  let queue: Promise<unknown> = Promise.resolve()

  async function check(): Promise<Plan> {
    if (current) {
      const stamps = [...current.reading.stamps].map(([file, before]) => [before, settledStamp(file)])
      const changed = stamps.filter(([before, now]) => before !== now)
      if (changed.length === 0) return current.plan
      if (changed.some(([, now]) => now === 'absent')) await new Promise((resolve) => setTimeout(resolve, RETURN_MS))
      told ??= fingerprint(current.plan)
    }
    current = await load(options, current?.reading)
    const { plan } = current
    const print = fingerprint(plan)
    if (print !== told && !closed) {
      told = print
      // A host may take seconds to end a server, and the next change must not wait for that.
      void (async () => await onPlan(plan))().catch(onError)
    }
    return plan
  }

  const refresh = () => {
    const checked = queue.then(check)
    queue = checked.catch(() => {})
    return checked
  }
  const tick = () => {
    void refresh()
      .catch(onError)
      .finally(() => closed || timer.refresh())
  }
  const timer = setTimeout(tick, intervalMs).unref()
  if (!current) tick()
  return {
    refresh,
    close() {
      closed = true
      clearTimeout(timer)
    },
  }
}
