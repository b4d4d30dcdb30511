import type { SessionStore } from '@mcpmoor/store'
import { type Database, digest, ENCRYPTED } from './format.ts'

const FIELD = 'session'
const SET = `
redis.call('HSET', KEYS[1], '${FIELD}', ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])`

export function sessionStore({ connection, keyring }: Database): SessionStore {
  const set = connection.script(SET)
  const hashOf = (id: string) => `${ENCRYPTED}sessions:${digest(id)}`
  return {
    async get(id) {
      const value = await connection.run((client) => client.hgetBuffer(hashOf(id), FIELD))
      return value ? keyring.decrypt(hashOf(id), FIELD, value).toString() : undefined
    },
    set: async (id, text, keepMs) => void (await set([hashOf(id)], keyring.encrypt(hashOf(id), FIELD, text), keepMs)),
    delete: async (id) => void (await connection.run((client) => client.del(hashOf(id)))),
  }
}
