// A server may list a tool only in mid-session, or only to some clients. A fresh start would never show it, so a running
// host leaves what it holds in a file for as long as it runs. That is how such a tool can be accepted.
import path from 'node:path'
import { systemCode } from '@mcpmoor/diagnostics'
import type { Sighting } from '@mcpmoor/lock/edit'
import { ignore } from '@mcpmoor/protocol/internal'
import type { Plan, ServerLock } from '@mcpmoor/scopes'
import { fileStore } from '@mcpmoor/store'

const FORMAT = 1
let files = 0

const storeOf = ({ folders }: Plan) => fileStore(path.join(folders.state, 'held'))

export class SightingsFile {
  readonly #write: (sightings: Sighting[]) => Promise<void>
  #saved: Promise<unknown> = Promise.resolve()
  #latest = '[]'
  #closed = false

  constructor(plan: Plan, { file, pin }: ServerLock, server: string) {
    const [store, key] = [storeOf(plan), [file, server, `${process.pid}-${++files}`]]
    this.#write = (sightings) =>
      sightings.length > 0 ? store.set(key, JSON.stringify({ version: FORMAT, pin, sightings })) : store.delete(key)
  }

  save(sightings: Sighting[]): void {
    const text = JSON.stringify(sightings)
    if (this.#closed || text === this.#latest) return
    this.#latest = text
    this.#saved = this.#saved.then(() => (text === this.#latest ? this.#write(sightings) : undefined)).catch(ignore)
  }

  async close(): Promise<void> {
    this.save([])
    this.#closed = true
    await this.#saved
  }
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return systemCode(error) === 'EPERM'
  }
}

/** What the running hosts hold of a server. The files of hosts that were killed are deleted. */
export async function readSightings(plan: Plan, { file, pin }: ServerLock, server: string): Promise<Sighting[]> {
  const store = storeOf(plan)
  const read = async (name: string): Promise<Sighting[]> => {
    const key = [file, server, name]
    if (!isRunning(parseInt(name))) return store.delete(key).then(() => [])
    const saved = JSON.parse((await store.get(key)) ?? '{}') as {
      version?: number
      pin?: string
      sightings: Sighting[]
    }
    return saved.version === FORMAT && saved.pin === pin ? saved.sightings : []
  }
  const names = await store.list([file, server])
  return (await Promise.all(names.map((name) => read(name).catch(() => [])))).flat()
}
