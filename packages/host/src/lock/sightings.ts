// A server may list a tool only in mid-session, or only to some clients. A fresh start would never show it, so a host
// leaves what it holds in a file. That is how such a tool can be accepted.
import { createHash } from 'node:crypto'
import path from 'node:path'
import type { Sighting } from '@mcpmoor/lock/edit'
import { ignore } from '@mcpmoor/protocol/internal'
import type { Plan, ServerLock } from '@mcpmoor/scopes'
import { fileStore, type KeyValueStore } from '@mcpmoor/store'
import { isRunning } from '@mcpmoor/store/internal'

const FORMAT = 1
/** What was seen in mid-session can be accepted for this long after its host has ended. */
const KEPT_MS = 7 * 24 * 60 * 60_000
let files = 0

interface Saved {
  version: number
  /** The digest of the lock that held them. An update has dealt with them, one way or the other. */
  lock: string
  at: number
  sightings: Sighting[]
}

const storeOf = ({ folders }: Plan) => fileStore(path.join(folders.state, 'held'))
const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 32)
const isLate = ({ late }: Sighting) => late

export class SightingsFile {
  readonly #store: KeyValueStore
  readonly #folder: string[]
  readonly #name = `${process.pid}-${++files}`
  #saved: Promise<unknown> = Promise.resolve()
  #latest: { lock: string; sightings: Sighting[] } = { lock: '', sightings: [] }
  #closed = false

  constructor(plan: Plan, lockFile: string, server: string) {
    this.#store = storeOf(plan)
    this.#folder = [lockFile, server]
  }

  save(lockText: string, sightings: Sighting[]): void {
    const next = { lock: sightings.length > 0 ? digest(lockText) : '', sightings }
    if (this.#closed || JSON.stringify(next) === JSON.stringify(this.#latest)) return
    this.#latest = next
    const write = () => (next === this.#latest ? this.#write(this.#name, next.lock, sightings) : undefined)
    this.#saved = this.#saved.then(write).catch(ignore)
  }

  /** What a fresh start would not show stays, in one file for all hosts that saw the same. */
  async close(): Promise<void> {
    const { lock, sightings } = this.#latest
    const late = sightings.filter(isLate)
    const keep = () => this.#write(`ended-${digest(JSON.stringify(late))}`, lock, late)
    if (late.length > 0) this.#saved = this.#saved.then(keep).catch(ignore)
    this.save('', [])
    this.#closed = true
    await this.#saved
  }

  #write(name: string, lock: string, sightings: Sighting[]): Promise<void> {
    const key = [...this.#folder, name]
    const saved: Saved = { version: FORMAT, lock, at: Date.now(), sightings }
    return sightings.length > 0 ? this.#store.set(key, JSON.stringify(saved)) : this.#store.delete(key)
  }
}

/** What running hosts hold of a server, and what earlier ones saw in mid-session. Outdated files are deleted. */
export async function readSightings(plan: Plan, { file, text }: ServerLock, server: string): Promise<Sighting[]> {
  const store = storeOf(plan)
  const read = async (name: string): Promise<Sighting[]> => {
    const key = [file, server, name]
    const { version, lock, at, sightings } = JSON.parse((await store.get(key)) ?? '{}') as Saved
    if (version !== FORMAT) return []
    const current = lock === digest(text) ? sightings : []
    if (isRunning(parseInt(name))) return current
    const late = Date.now() - at < KEPT_MS ? current.filter(isLate) : []
    if (late.length === 0) await store.delete(key)
    return late
  }
  const names = await store.list([file, server])
  return (await Promise.all(names.map((name) => read(name).catch(() => [])))).flat()
}
