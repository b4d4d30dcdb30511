import { randomUUID } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Database } from './format.ts'

const RENEW_MS = 400
const POLL_MS = 25
/** A lock is taken from its holder only after Valkey has been seen for this long without a renewal. */
const OBSERVE_MS = 2000
/** How long a holder that still runs may go without renewing, and how long once it has asked for more. */
const [HOLD_MS, LONG_HOLD_MS] = [10_000, 120_000]
const WAIT_MS = 15_000
/** Only clears away what a killed process left. A lock must not expire while Valkey is away. */
const KEEP_MS = 24 * 60 * 60_000

/** A lock is a hash of its `holder` and the time `until` which it is theirs. */
const HOLD = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function hold()
  redis.call('HSET', KEYS[1], 'holder', ARGV[1], 'until', string.format('%.0f', now + ARGV[2]))
  redis.call('PEXPIRE', KEYS[1], ${KEEP_MS})
end
local holder, till = unpack(redis.call('HMGET', KEYS[1], 'holder', 'until'))`

/** Takes a lock that is free, or that is still in the state ARGV[3]. Otherwise it gives that state, and the time left. */
const ACQUIRE = `${HOLD}
local state = holder and holder .. ' ' .. till
if holder and state ~= ARGV[3] then return { state, till - now } end
hold()
return false`
const RENEW = `${HOLD}
if holder ~= ARGV[1] then return 0 end
hold()
return 1`
const RELEASE = `if redis.call('HGET', KEYS[1], 'holder') == ARGV[1] then redis.call('DEL', KEYS[1]) end`

export interface HeldLock {
  readonly key: string
  readonly holder: string
  /** Keeps the lock for long, should this process freeze. Says whether it is still ours. */
  prolong(): Promise<boolean>
}

type WithLock = <T>(name: string, task: (lock: HeldLock) => Promise<T>, whenHeld?: () => Error) => Promise<T>

/** Locks between processes, which their holders keep through an outage of Valkey of any length. */
export function locksOn(database: Database): WithLock {
  const { connection } = database
  const tryAcquire = connection.script<[state: string, leftMs: number] | null>(ACQUIRE)
  const renew = connection.script<number>(RENEW)
  const tryRelease = connection.script(RELEASE)

  async function acquire(key: string, holder: string, whenHeld?: () => Error): Promise<void> {
    const began = performance.now()
    let seen: { state: string; since: number } | undefined
    let abandoned = ''
    for (;;) {
      const held = await tryAcquire([key], holder, HOLD_MS, abandoned)
      if (!held) return
      const [state, leftMs] = held
      const now = performance.now()
      if (state !== seen?.state) {
        if (whenHeld && (seen || state.startsWith(connection.id))) throw whenHeld()
        seen = { state, since: now }
      } else if (now - seen.since > OBSERVE_MS) {
        const id = state.slice(0, state.indexOf('/'))
        if (leftMs > 0 && ((await connection.isPresent(id)) || (await database.answers?.(id)))) seen.since = now
        else abandoned = state
      }
      if (now - began > WAIT_MS) {
        throw new McpmoorError('timeout', 'another replica is still changing this credential', {
          hint: 'try again in a moment',
        })
      }
      await delay(POLL_MS)
    }
  }

  function release(key: string, holder: string): Promise<unknown> {
    return tryRelease([key], holder).catch(() => {
      if (!connection.closed) setTimeout(() => void release(key, holder), RENEW_MS).unref()
    })
  }

  return async (name, task, whenHeld) => {
    const [key, holder] = [`mcpmoor:lock:${name}`, `${connection.id}/${randomUUID()}`]
    let holdMs = HOLD_MS
    let renewing: NodeJS.Timeout | undefined
    const prolong = async () => (await renew([key], holder, (holdMs = LONG_HOLD_MS))) === 1
    // Nothing is sent while Valkey is away, so then nothing has to be released.
    await connection.run(() => Promise.resolve())
    try {
      await acquire(key, holder, whenHeld)
      renewing = setInterval(() => void renew([key], holder, holdMs).catch(() => {}), RENEW_MS).unref()
      return await task({ key, holder, prolong })
    } finally {
      clearInterval(renewing)
      // An attempt whose answer was lost may have taken it too.
      await release(key, holder)
    }
  }
}
