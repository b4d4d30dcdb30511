import path from 'node:path'
import { spelledOut } from '@mcpmoor/diagnostics'
import { ignore } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import type { PlannedServer } from '@mcpmoor/scopes'
import { fileStore, type KeyValueStore } from '@mcpmoor/store'
import type { Runtime } from '../runtime.ts'
import type { Held } from './held.ts'

const FORMAT = 1
/** A server may show different clients different lists. This many forms of a list, or of a tool, are no news again. */
const KEPT_FORMS = 6
const MAX_NAMES = 20_000
const MAX_BYTES = 100 * 1024 * 1024
const GONE = 'gone'

type Kind = Held['kind']

/** The digests that were seen of a whole list as it was written, and of each item in canonical form. */
interface Seen {
  lists: string[]
  items: [name: string, forms: string[]][]
}

const digest = (text: string) =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('base64url').slice(0, 16)

/** Notes in a server's log how its tools, prompts and instructions change, when no lock holds them. */
export class ChangeLog {
  /** The latest comparison. It never rejects. */
  saved: Promise<unknown> = Promise.resolve()
  readonly #runtime: Runtime
  readonly #server: PlannedServer
  readonly #store: KeyValueStore
  readonly #waiting = new Map<Kind, RawJson[]>()

  constructor(server: PlannedServer, runtime: Runtime) {
    this.#server = server
    this.#runtime = runtime
    const folder = path.join(runtime.plan.folders.state, 'tools')
    // Like a cache it is written with no wait for the disk, since losing it only loses a line of the log.
    this.#store = runtime.options.stores?.tools ?? fileStore(folder, { cacheBytes: MAX_BYTES })
  }

  note(kind: Kind, items: RawJson[]): void {
    if (this.#waiting.size === 0) this.saved = this.saved.then(() => this.#compare()).catch(ignore)
    this.#waiting.set(kind, items)
  }

  async #compare(): Promise<void> {
    // Whoever waits for this list goes first.
    await new Promise(setImmediate)
    const waiting = [...this.#waiting]
    this.#waiting.clear()
    const { name, scope } = this.#server
    const key = [
      scope === 'project' || scope === 'local' ? this.#runtime.plan.folders.root : scope,
      'definitions',
      name,
    ]
    const stored: unknown = await this.#store
      .get(key)
      .then((text = '{}') => JSON.parse(text) as unknown)
      .catch(ignore)
    if (isObject(stored) && Number(stored.version) > FORMAT) return
    const record = (isObject(stored) && stored.version === FORMAT ? stored : {}) as Partial<Record<Kind, Seen>>
    let isNew = false
    for (const [kind, items] of waiting) {
      const whole = digest(items.map(({ text }) => text).join())
      if (record[kind]?.lists.includes(whole)) continue
      const lists = [...(record[kind]?.lists ?? []), whole].slice(-KEPT_FORMS)
      record[kind] = { lists, items: await this.#compareItems(kind, items, record[kind]) }
      isNew = true
    }
    if (isNew) await this.#store.set(key, JSON.stringify({ version: FORMAT, ...record }))
  }

  async #compareItems(kind: Kind, items: RawJson[], before: Seen | undefined): Promise<Seen['items']> {
    const { canonical } = await import('@mcpmoor/lock/canonical')
    const known = new Map(before?.items)
    const now = new Map(items.map((item) => [scalarText(item.get('name')?.value), digest(canonical(item.text))]))
    const changes: Record<string, string[]> = {}
    for (const name of new Set([...known.keys(), ...now.keys()])) {
      const [forms = [], form = GONE] = [known.get(name), now.get(name)]
      if (forms.includes(form)) continue
      known.set(name, [...forms, form].slice(-KEPT_FORMS))
      ;(changes[forms.length === 0 ? 'new' : form === GONE ? 'removed' : 'changed'] ??= []).push(spelledOut(name))
    }
    const words = Object.entries(changes).map(([change, names]) => `${change}: ${names.join(', ')}`)
    if (before && words.length > 0) {
      const message = `its ${kind} have changed${kind === 'instructions' ? '' : ` (${words.join('; ')})`}`
      this.#runtime.log({ type: 'warning', server: this.#server.name, message })
    }
    return [...known].slice(-MAX_NAMES)
  }
}
