import { createHash } from 'node:crypto'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { ValkeyConnection } from './connection.ts'
import type { Keyring } from './keyring.ts'

const FORMAT = 1

/** A hash with the `format`, the id of the `key` to encrypt with, and a field `uses:ID` for each key that data is under. */
export const META = 'mcpmoor:meta'
/** Every key with this prefix is a hash whose values are all encrypted. */
export const ENCRYPTED = 'mcpmoor:data:'

/** What each of the stores is built on. */
export interface Database {
  connection: ValkeyConnection
  keyring: Keyring
  /** Whether the replica with this id answers when it is asked directly. */
  answers?: (replica: string) => Promise<boolean>
}

/** A name for `parts` that does not give them away. */
export const digest = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64url')

const READ_META = `
local found = redis.call('EXISTS', KEYS[1])
if found == 0 then
  redis.call('HSET', KEYS[1], 'format', ARGV[1], 'key', ARGV[2], 'uses:' .. ARGV[2], 1)
end
return { found, redis.call('HGETALL', KEYS[1]) }`

/** The pairs of a flat list, as HGETALL gives it in a script. */
export const pairsOf = (flat: string[]): [string, string][] =>
  flat.flatMap((name, index) => (index % 2 === 0 ? [[name, flat[index + 1] ?? '']] : []))

/**
 * Gives a function that marks an empty store as ours, refuses one that we cannot read, and follows a change of the key.
 * It resolves to the ids of the keys in use.
 */
export function formatCheck({ connection, keyring }: Database, onEmpty?: () => void): () => Promise<string[]> {
  const read = connection.script<[found: number, meta: string[]]>(READ_META)
  return async () => {
    const [found, flat] = await read([META], FORMAT, keyring.active)
    if (!found) onEmpty?.()
    const meta = new Map(pairsOf(flat))
    const refuse = (problem: string, hint: string) =>
      new McpmoorError('damaged-state', `the store (Valkey at ${connection.name}) ${problem}`, { hint })
    const [format, active] = [Number(meta.get('format')), meta.get('key')]
    if (format > FORMAT)
      throw refuse(`was written by a newer mcpmoor (format ${format}; this one reads ${FORMAT})`, 'upgrade mcpmoor')
    if (format !== FORMAT || !active) throw refuse(`has a damaged ${META}`, 'restore it from a backup')
    const used = [...meta.keys()].flatMap((name) => /^uses:(.+)/.exec(name)?.[1] ?? [])
    if (!used.every((id) => keyring.ids.includes(id))) {
      const hint = 'give the key that it was written with; until a rotation is finished, give both, as NEW,OLD'
      throw refuse('is encrypted with a key that is not in MCPMOOR_STORE_KEY', hint)
    }
    keyring.active = active
    return used
  }
}
