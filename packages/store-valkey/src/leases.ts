import type { LeaseStore } from '@mcpmoor/store'
import { type Database, digest, formatCheck, pairsOf } from './format.ts'

/** A hash with what each replica says of itself, as JSON. */
const REPLICAS = 'mcpmoor:replicas'
/** With a replica's id: its encrypted contact, for as long as its lease lasts. */
const LEASE = 'mcpmoor:lease:'
/** The same, for longer than it can hold a lock after that. */
const CONTACT = 'mcpmoor:contact:'
const CONTACT_MS = 5 * 60_000
/** Clears away the claims of replicas that are gone. Confirming a claim starts it anew. */
const CLAIM_MS = 24 * 60 * 60_000

interface ReplicaNote {
  leaving: boolean
  /** The ids of its keys, and of the one that it encrypts with. */
  keys: string[]
  key: string
}

const LIST = `
for _, id in ipairs(redis.call('HKEYS', KEYS[1])) do
  if redis.call('EXISTS', '${LEASE}' .. id) == 0 then redis.call('HDEL', KEYS[1], id) end
end
local replicas = redis.call('HGETALL', KEYS[1])`
const RENEW = `
local continued = redis.call('EXISTS', KEYS[2])
redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
redis.call('SET', KEYS[3], ARGV[2], 'PX', ${CONTACT_MS})
redis.call('HSET', KEYS[1], ARGV[1], ARGV[4])
${LIST}
return { continued, replicas }`
/** A claim is the id of a replica, and counts for as long as that one's lease lasts. */
const CLAIM = `
local owner = redis.call('GET', KEYS[1])
if owner and redis.call('EXISTS', '${LEASE}' .. owner) == 1 then return owner end
if ARGV[2] == '0' or redis.call('EXISTS', '${LEASE}' .. ARGV[1]) == 0 then return false end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ${CLAIM_MS})
return ARGV[1]`
/** A claim that is missing was lost by Valkey. One that another replica has given up is empty. */
const CONFIRM = `
local kept = {}
for i, key in ipairs(KEYS) do
  kept[i] = (redis.call('GET', key) or ARGV[1]) == ARGV[1] and 1 or 0
  if kept[i] == 1 then redis.call('SET', key, ARGV[1], 'PX', ${CLAIM_MS}) end
end
return kept`
const RELEASE = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('SET', KEYS[1], '', 'KEEPTTL') end`

const notesIn = (flat: string[]) => pairsOf(flat).map(([id, note]) => ({ id, ...(JSON.parse(note) as ReplicaNote) }))

/** The replicas whose leases last. */
export async function listReplicas({ connection }: Database): Promise<ReplicaNote[]> {
  return notesIn(await connection.script<string[]>(`${LIST}\nreturn replicas`)([REPLICAS]))
}

/** `onEmpty` is called if a renewal is the first to find that Valkey has lost its data. */
export function leaseStore(database: Database, onEmpty: () => void): LeaseStore {
  const { connection, keyring } = database
  const { id } = connection
  const checkFormat = formatCheck(database, onEmpty)
  const renew = connection.script<[continued: number, replicas: string[]]>(RENEW)
  const claim = connection.script<string | null>(CLAIM)
  const confirm = connection.script<number[]>(CONFIRM)
  const release = connection.script(RELEASE)
  const claimOf = (name: string) => `mcpmoor:claim:${digest(name)}`
  const end = async (replica: string) => void (await connection.run((client) => client.del(LEASE + replica)))

  async function contactIn(prefix: string, replica: string): Promise<string | undefined> {
    const value = await connection.run((client) => client.getBuffer(prefix + replica))
    return value ? keyring.decrypt(LEASE + replica, '', value).toString() : undefined
  }

  return {
    id,
    async renew({ contact, ms, leaving }) {
      await checkFormat()
      const note: ReplicaNote = { leaving, keys: keyring.ids, key: keyring.active }
      const encrypted = keyring.encrypt(LEASE + id, '', contact)
      const [continued, replicas] = await renew(
        [REPLICAS, LEASE + id, CONTACT + id],
        id,
        encrypted,
        ms,
        JSON.stringify(note),
      )
      return { continued: continued === 1, replicas: notesIn(replicas) }
    },
    contact: (replica) => contactIn(LEASE, replica),
    owner: async (name, { take }) => (await claim([claimOf(name)], id, Number(take))) ?? undefined,
    async confirm(names) {
      const kept = await confirm(names.map(claimOf), id)
      return names.filter((_, index) => !kept[index])
    },
    release: async (name) => void (await release([claimOf(name)], id)),
    resign: () => end(id),
    async endIfGone(replica) {
      if (!(await connection.isPresent(replica))) await end(replica)
    },
    probeWith(answers) {
      database.answers = async (replica) => {
        const contact = await contactIn(CONTACT, replica)
        return contact !== undefined && answers(contact)
      }
    },
  }
}
