import type { CounterStore } from '@mcpmoor/store'
import type { Database } from './format.ts'

/** The arguments are the calls and the window of each quota in turn. */
const TAKE = `
local waits, full = {}, false
for i, key in ipairs(KEYS) do
  waits[i] = 0
  if tonumber(redis.call('GET', key) or 0) >= tonumber(ARGV[2 * i - 1]) then
    waits[i] = math.max(redis.call('PTTL', key), 1)
    full = true
  end
end
if full then return waits end
for i, key in ipairs(KEYS) do
  if redis.call('INCR', key) == 1 then redis.call('PEXPIRE', key, ARGV[2 * i]) end
end
return waits`

export function counterStore({ connection }: Database): CounterStore {
  const take = connection.script<number[]>(TAKE)
  return {
    take: (quotas) =>
      take(
        quotas.map(({ key }) => `mcpmoor:count:${key}`),
        ...quotas.flatMap(({ calls, windowMs }) => [calls, Math.ceil(windowMs)]),
      ),
  }
}
