import type { KeyValueStore } from '@mcpmoor/store'
import { type Database, digest, ENCRYPTED } from './format.ts'

const MAX_NAME = 200

const SET = `
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
if ARGV[3] ~= '0' then redis.call('PEXPIRE', KEYS[1], ARGV[3]) end`

/** Names are spelt as the file store spells them, which cannot be undone, so that its files can be copied in. */
const spelt = (name: string) =>
  name.replace(/[^\w-]/g, (char) => `%${char.charCodeAt(0).toString(16)}`).slice(-MAX_NAME)

/**
 * A hash for each prefix. With `keepMs`, a prefix is forgotten that long after it was last written.
 * `spell` is the identity for keys that come from file names.
 */
export function keyValueStore(
  { connection, keyring }: Database,
  kind: string,
  { keepMs = 0, spell = spelt } = {},
): KeyValueStore {
  const set = connection.script(SET)
  const hashOf = (prefix: string[]) => `${ENCRYPTED}${kind}:${digest(...prefix.map(spell))}`
  const placeOf = (key: string[]) => [hashOf(key.slice(0, -1)), spell(key.at(-1) ?? '')] as const
  return {
    async get(key) {
      const place = placeOf(key)
      const value = await connection.run((client) => client.hgetBuffer(...place))
      return value ? keyring.decrypt(...place, value).toString() : undefined
    },
    async set(key, text) {
      const [hash, field] = placeOf(key)
      await set([hash], field, keyring.encrypt(hash, field, text), keepMs)
    },
    delete: async (key) => void (await connection.run((client) => client.hdel(...placeOf(key)))),
    list: (prefix) => connection.run((client) => client.hkeys(hashOf(prefix))),
  }
}
