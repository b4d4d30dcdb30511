import { randomBytes } from 'node:crypto'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { type ResultBytes, resultReader, type ResultStore } from '@mcpmoor/output-limits'
import { type Database, digest, ENCRYPTED } from './format.ts'

const DEFAULT_MAX_BYTES = 256 * 1024 * 1024
const MAX_RESULTS = 10_000
const KEEP_MS = 24 * 60 * 60_000
/** Each is encrypted alone, so a page costs the same wherever it lies. */
const CHUNK_BYTES = 256 * 1024
/** A list of `SIZE KEY`, oldest first, and the sum of those sizes. */
const INDEX = ['mcpmoor:results:order', 'mcpmoor:results:bytes']

const MAKE_ROOM = `
local total = redis.call('INCRBY', KEYS[2], ARGV[2])
while redis.call('LLEN', KEYS[1]) > 0 do
  local size, key = string.match(redis.call('LINDEX', KEYS[1], 0), '(%d+) (.+)')
  local fits = total <= tonumber(ARGV[3]) and redis.call('LLEN', KEYS[1]) < ${MAX_RESULTS}
  if fits and redis.call('EXISTS', key) == 1 then break end
  redis.call('UNLINK', key)
  redis.call('LPOP', KEYS[1])
  total = redis.call('DECRBY', KEYS[2], size)
end
redis.call('RPUSH', KEYS[1], ARGV[2] .. ' ' .. KEYS[3])
redis.call('HSET', KEYS[3], 'size', ARGV[1])
redis.call('PEXPIRE', KEYS[3], ${KEEP_MS})`
const ADD_CHUNK = `
if redis.call('EXISTS', KEYS[1]) == 0 then return 0 end
return redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])`

/** A hash for each result, with its `size` and its chunks by number. The oldest results make room. */
export function resultStore({ connection, keyring }: Database, maxBytes = DEFAULT_MAX_BYTES): ResultStore {
  const makeRoom = connection.script(MAKE_ROOM)
  const addChunk = connection.script<number>(ADD_CHUNK)
  const hashOf = (owner: string, id: string) => `${ENCRYPTED}results:${digest(owner, id)}`

  async function field(hash: string, name: string): Promise<Buffer | undefined> {
    const value = await connection.run((client) => client.hgetBuffer(hash, name))
    return value ? keyring.decrypt(hash, name, value) : undefined
  }

  async function write(hash: string, bytes: Uint8Array): Promise<void> {
    const size = bytes.length
    if (size > maxBytes) throw new Error(`its ${size} bytes exceed the ${maxBytes} that saved results may take`)
    await makeRoom([...INDEX, hash], keyring.encrypt(hash, 'size', String(size)), size, maxBytes)
    // One at a time, so that other commands do not wait behind a large result.
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const name = String(start / CHUNK_BYTES)
      const chunk = keyring.encrypt(hash, name, bytes.subarray(start, start + CHUNK_BYTES))
      if (!(await addChunk([hash], name, chunk))) throw new Error('later results took its room')
    }
  }

  function bytesOf(hash: string, size: number): ResultBytes {
    return {
      async read(buffer, offset, length, position) {
        let at = position
        for (const end = Math.min(position + length, size); at < end;) {
          const chunk = await field(hash, String(Math.floor(at / CHUNK_BYTES)))
          if (!chunk) throw new McpmoorError('invalid-arguments', 'that saved result has just expired')
          const start = at % CHUNK_BYTES
          at += chunk.copy(buffer, offset + at - position, start, start + end - at)
        }
        return { buffer, bytesRead: at - position }
      },
    }
  }

  return {
    async save(owner, content) {
      const bytes = typeof content === 'string' ? Buffer.from(content) : content.bytes
      const id = randomBytes(12).toString('hex') + (typeof content === 'string' ? '' : '.bin')
      await write(hashOf(owner, id), bytes).catch((cause: unknown) => {
        throw new McpmoorError('not-saved', messageOf(cause), { cause })
      })
      return { id, path: '', size: bytes.length }
    },
    ...resultReader(async (owner, id, use) => {
      const hash = hashOf(owner, id)
      const size = Number((await field(hash, 'size'))?.toString())
      return Number.isNaN(size) ? undefined : use(bytesOf(hash, size), size)
    }),
    // Valkey expires them.
    sweep: () => Promise.resolve(),
    close() {},
  }
}
