import {
  type Definitions,
  type Judged,
  judgeBy,
  type Kind,
  masker,
  pinLaunch,
  type PinOptions,
  readRecord,
  visible,
} from '@mcpmoor/lock'
import type { ServerDetails } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { type Launch, type Plan, type PlannedServer, resolveLaunch, type ServerLock } from '@mcpmoor/scopes'
import { installFolders } from '@mcpmoor/store/internal'
import { launchOf } from '../connection/transport-factory.ts'
import type { Runtime } from '../runtime.ts'
import { pinOptions } from './confinement.ts'
import type { Held } from './held.ts'
import { SightingsFile } from './sightings.ts'

const MAX_NAMES_IN_WARNING = 5
const KINDS = ['instructions', 'tools', 'prompts'] as const

export type LockedServer = PlannedServer & { lock: ServerLock }

interface Review {
  given: RawJson[]
  judged: Judged[]
  passed: RawJson[]
}

/** By lock, the guard that was last made for it. */
export const guards = new WeakMap<ServerLock, LockGuard>()

function maskerFor(plan: Plan, server: PlannedServer, secrets: Iterable<string> = []) {
  const { home, top, state } = plan.folders
  const all = [...resolveLaunch(plan, server).secrets, ...secrets]
  // A project in the home folder itself is still the home.
  return masker({ secrets: all, folders: { project: top, home, package: installFolders(state).packages } })
}

/** The tools that a server's lock has. */
export function lockedTools<T>(plan: Plan, server: LockedServer, tools: RawJson<T>[]): RawJson<T>[] {
  const [judge, mask] = [judgeBy(readRecord(server.lock.text)), maskerFor(plan, server)]
  return tools.filter(({ text }) => !judge('tools', text, mask).change)
}

/** Holds one connection to its lock: it pins what is started, and holds back what the lock does not have. */
export class LockGuard {
  readonly #runtime: Runtime
  readonly #secrets: Set<string>
  readonly #stop = new AbortController()
  readonly #reviews = new Map<Kind, Review>()
  /** What the connection listed first. */
  readonly #first = new Map<Kind, Set<string>>()
  readonly #sightings: SightingsFile
  #starting = false
  #server: LockedServer
  #judge: ReturnType<typeof judgeBy>

  constructor(server: LockedServer, runtime: Runtime, secrets: Set<string>) {
    this.#server = server
    this.#runtime = runtime
    this.#secrets = secrets
    this.#judge = judgeBy(readRecord(server.lock.text))
    this.#sightings = new SightingsFile(runtime.plan, server.lock.file, server.name)
    guards.set(server.lock, this)
  }

  get held(): Held[] {
    return KINDS.flatMap((kind) =>
      this.#judged(kind).flatMap(({ name, change }) => (change ? { kind, name, change } : [])),
    )
  }

  /** All that the server lists, as a lock would have it. */
  get definitions(): Definitions {
    const of = (kind: Kind) => this.#judged(kind).map(({ definition }) => definition)
    return { instructions: of('instructions'), tools: of('tools'), prompts: of('prompts') }
  }

  /** Installs the package, unless it is there and whole. */
  async install(): Promise<void> {
    const { plan, options } = this.#runtime
    const launch = await launchOf(plan, this.#server, options.stores)
    for (const secret of launch.secrets) this.#secrets.add(secret)
    // A start that failed may have met a damaged file.
    const check = this.#starting ? 'contents' : 'names'
    this.#starting = true
    await this.pin(launch, check)
  }

  pin(launch: Launch, check?: PinOptions['check']): Promise<Launch> {
    const options = pinOptions(this.#runtime.plan, launch, this.#stop.signal)
    return pinLaunch(this.#runtime.plan, this.#server, launch, { ...options, check })
  }

  /** Begins with a new connection, and takes instructions that are held out of its `details`. */
  connected(details: ServerDetails): void {
    this.#starting = false
    this.#first.clear()
    const given = details.instructions?.trim() ? [RawJson.from(details.instructions)] : []
    if (this.passed('instructions', given).length < given.length) delete details.instructions
  }

  /** The items of a list that the lock has. Those that are newly held are warned of. */
  passed<T>(kind: Kind, given: RawJson<T>[]): RawJson<T>[] {
    const before = this.#reviews.get(kind)
    if (before?.given === given) return before.passed as RawJson<T>[]
    const { judged, passed } = this.#review(kind, given)
    if (!this.#first.has(kind)) this.#first.set(kind, new Set(judged.map(({ definition }) => definition)))
    const known = new Set(before?.judged.map(({ definition }) => definition))
    const fresh = judged.filter(({ change, definition }) => change && !known.has(definition))
    this.#note()
    if (fresh.length > 0) this.#warn(kind, fresh)
    return passed as RawJson<T>[]
  }

  /** Whether the running server is what a later lock describes. If not, it has to be started again. */
  suits(lock: ServerLock): boolean {
    if (lock.pin !== this.#server.lock.pin || this.#judged('instructions').some(({ change }) => change)) return false
    const [was, is] = [readRecord(this.#server.lock.text), readRecord(lock.text)]
    if (String(was.atStart.instructions) !== String(is.atStart.instructions)) return false
    return KINDS.every((kind) => {
      const listed = new Set(this.definitions[kind])
      const [old, now] = [new Set(was.atStart[kind]), new Set([...is.atStart[kind], ...is.inSession[kind]])]
      const lacks = is.atStart[kind].some((form) => !old.has(form) && !listed.has(form))
      const outdated = this.#judged(kind).some(({ change, definition }) => !change && !now.has(definition))
      return !this.#reviews.has(kind) || !(lacks || outdated)
    })
  }

  /** Moves to a later lock that it `suits`, and says whether that is another. */
  follow(server: LockedServer): boolean {
    const isOther = server.lock.text !== this.#server.lock.text
    this.#server = server
    if (!isOther) return false
    this.#judge = judgeBy(readRecord(server.lock.text))
    for (const [kind, { given }] of this.#reviews) this.#review(kind, given)
    this.#note()
    return true
  }

  async close(): Promise<void> {
    this.#stop.abort()
    await this.#sightings.close()
  }

  #judged(kind: Kind): Judged[] {
    return this.#reviews.get(kind)?.judged ?? []
  }

  #review(kind: Kind, given: RawJson[]): Review {
    const mask = maskerFor(this.#runtime.plan, this.#server, this.#secrets)
    const judged = given.map(({ text }) => this.#judge(kind, text, mask))
    const review = { given, judged, passed: given.filter((_, index) => !judged[index]?.change) }
    this.#reviews.set(kind, review)
    return review
  }

  #note(): void {
    const sightings = KINDS.flatMap((kind) =>
      this.#judged(kind).flatMap(({ change, definition }) =>
        change ? { kind, definition, late: !this.#first.get(kind)?.has(definition) } : [],
      ),
    )
    this.#sightings.save(this.#server.lock.text, sightings)
  }

  #warn(kind: Kind, fresh: Judged[]): void {
    const { name: server } = this.#server
    const names = fresh
      .slice(0, MAX_NAMES_IN_WARNING)
      .map(({ name, change }) => `"${visible(name.slice(0, 100))}" (${change})`)
    const more = fresh.length > names.length ? ` and ${fresh.length - names.length} more` : ''
    const what =
      fresh.length > 1 ? `the ${kind} ${names.join(', ')}${more} are` : `the ${kind.slice(0, -1)} ${names[0]} is`
    const message = `${kind === 'instructions' ? 'its instructions are' : what} held, as its lock differs`
    this.#runtime.emit({ type: 'warning', server, message, remedy: { action: 'check-lock', server } })
  }
}
