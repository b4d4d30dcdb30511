import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Credential, CredentialStore } from '@mcpmoor/store/credentials'
import { CHANGES } from './connection.ts'
import { type Database, ENCRYPTED } from './format.ts'
import { type HeldLock, locksOn } from './locks.ts'

/** Every change is announced. This bounds how old a copy can be when a connection fails without a sign. */
const CACHE_MS = 3000
/** No id is empty. */
const VERSION = ''

/**
 * Sets a field, or with an empty value deletes it. A process that was frozen may have lost its lock. It can still
 * write if nobody else has since, as it may hold the only copy of a rotated token.
 */
const WRITE = `
local field, value, holder, seen = unpack(ARGV)
if redis.call('HGET', KEYS[2], 'holder') ~= holder and (redis.call('HGET', KEYS[1], field) or '') ~= seen then return 0 end
if value == '' then redis.call('HDEL', KEYS[1], field) else redis.call('HSET', KEYS[1], field, value) end
redis.call('PUBLISH', '${CHANGES}', KEYS[1])
return 1`

const lostLock = () =>
  new McpmoorError('not-saved', 'this replica was held up, and another has taken over', { hint: 'try again' })

/** A hash for each group. Reads outside a lock are cached, so that a warm call makes no round trip for its token. */
export function credentialStore(database: Database): CredentialStore {
  const { connection, keyring } = database
  const withLock = locksOn(database)
  const write = connection.script<number>(WRITE)
  const cache = new Map<string, Map<string, Promise<unknown>>>()
  let cachedUntil = 0
  /** The locks of this process, each with the value that its holder knows to be stored. */
  const held = new Map<string, { lock: HeldLock; seen: Buffer | string }>()
  connection.on('change', (key) => cache.delete(key)).on('down', () => cache.clear())

  const hashOf = (group: string) => `${ENCRYPTED}credentials:${group}`
  const fetch = (group: string, id: string) => connection.run((client) => client.hgetBuffer(hashOf(group), id))
  const parse = (group: string, id: string, value: Buffer) =>
    JSON.parse(keyring.decrypt(hashOf(group), id, value).toString()) as Credential

  function cached<T>(group: string, name: string, load: () => Promise<T>): Promise<T> {
    if (!connection.up) return load()
    const now = performance.now()
    if (now > cachedUntil) {
      cache.clear()
      cachedUntil = now + CACHE_MS
    }
    const hash = hashOf(group)
    const reads = cache.get(hash) ?? new Map<string, Promise<unknown>>()
    if (!reads.has(name)) {
      const reading = load()
      reading.catch(() => reads.delete(name))
      cache.set(hash, reads.set(name, reading))
    }
    return reads.get(name) as Promise<T>
  }

  async function change(group: string, id: string, value: Buffer | string): Promise<undefined> {
    const mine = held.get(`${group}:${id}`)
    if (!mine) return store.withLock(group, id, () => change(group, id, value))
    try {
      if (!(await write([hashOf(group), mine.lock.key], id, value, mine.lock.holder, mine.seen))) throw lostLock()
      mine.seen = value
    } finally {
      cache.delete(hashOf(group))
    }
  }

  const store: CredentialStore = {
    list: async (group) => (await connection.run((client) => client.hkeys(hashOf(group)))).sort(),
    get(group, id) {
      const load = async () => {
        const value = await fetch(group, id)
        return value ? parse(group, id, value) : undefined
      }
      return held.has(`${group}:${id}`) ? load() : cached(group, id, load)
    },
    set: (group, id, credential) => change(group, id, keyring.encrypt(hashOf(group), id, JSON.stringify(credential))),
    delete: (group, id) => change(group, id, ''),
    version: (group) =>
      cached(group, VERSION, async () => {
        const values = await connection.run((client) => client.hgetallBuffer(hashOf(group)))
        const versions = Object.entries(values).flatMap(([id, value]) => parse(group, id, value).version ?? [])
        return versions.sort().join()
      }),
    withLock(group, id, task, { whenHeld } = {}) {
      const name = `${group}:${id}`
      const run = async (lock: HeldLock) => {
        const mine = { lock, seen: (await fetch(group, id)) ?? '' }
        held.set(name, mine)
        cache.delete(hashOf(group))
        try {
          return await task()
        } finally {
          if (held.get(name) === mine) held.delete(name)
        }
      }
      return withLock(name, run, whenHeld)
    },
    async reserve(group, id) {
      if ((await held.get(`${group}:${id}`)?.lock.prolong()) === false) throw lostLock()
    },
  }
  return store
}
