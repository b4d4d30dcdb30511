import { setTimeout as delay } from 'node:timers/promises'
import { attempt, McpmoorError } from '@mcpmoor/diagnostics'
import { type Database, ENCRYPTED, formatCheck, META } from './format.ts'
import { keyIdOf } from './keyring.ts'
import { listReplicas } from './leases.ts'

const POLL_MS = 100

/** Leaves a value alone that was changed or deleted meanwhile. */
const REPLACE = `
if redis.call('HGET', KEYS[1], ARGV[1]) ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[3])
return 1`

export interface Rotation {
  /** How many values were encrypted anew. */
  values: number
  /** How many could not be decrypted, and were left as they are. */
  damaged: number
}

async function* encryptedKeys({ connection }: Database): AsyncGenerator<string> {
  let cursor = '0'
  do {
    const [next, keys] = await connection.run((client) => client.scan(cursor, 'MATCH', `${ENCRYPTED}*`, 'COUNT', 500))
    cursor = next
    yield* keys
  } while (cursor !== '0')
}

async function encryptAnew(database: Database): Promise<Rotation> {
  const { connection, keyring } = database
  const replace = connection.script<number>(REPLACE)
  const done = { values: 0, damaged: 0 }
  for await (const key of encryptedKeys(database)) {
    for (const field of await connection.run((client) => client.hkeys(key))) {
      const old = await connection.run((client) => client.hgetBuffer(key, field))
      if (!old || keyIdOf(old) === keyring.active) continue
      const plain = attempt(() => keyring.decrypt(key, field, old))
      if (!plain) done.damaged++
      else done.values += await replace([key], field, old, keyring.encrypt(key, field, plain))
    }
  }
  return done
}

/** Moves the store to the first key, while its replicas run. It can be run again after it was cut short. */
export async function rotateKey(database: Database): Promise<Rotation> {
  const { connection, keyring } = database
  const [wanted] = keyring.ids
  const lacking = (await listReplicas(database)).filter(({ keys }) => !keys.includes(wanted)).length
  if (lacking > 0) {
    throw new McpmoorError(
      'usage',
      `${lacking} of the running replicas ${lacking > 1 ? 'lack' : 'lacks'} the new key`,
      {
        hint: 'first restart each with MCPMOOR_STORE_KEY=NEW,OLD',
      },
    )
  }
  await connection.run((client) => client.hset(META, 'key', wanted, `uses:${wanted}`, 1))
  const retired = (await formatCheck(database)()).filter((id) => id !== wanted)
  // Each follows when it next renews its lease, or else loses that.
  while ((await listReplicas(database)).some(({ key }) => key !== wanted)) await delay(POLL_MS)
  const rotation = await encryptAnew(database)
  for (const id of retired) await connection.run((client) => client.hdel(META, `uses:${id}`))
  return rotation
}
