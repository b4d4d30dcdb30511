import type { Diagnostic } from '@mcpmoor/diagnostics'
import {
  type Client,
  type Clock,
  listAll,
  type ListItems,
  type ListName,
  RPC,
  RpcError,
  type ServerDetails,
} from '@mcpmoor/protocol'
import { dateOf, fault, ignore, LISTS, sleep } from '@mcpmoor/protocol/internal'
import type { RawJson } from '@mcpmoor/raw-json'
import { isTransient, retryPause } from './failure.ts'

/** The pauses before each further try at a page. */
const RETRY_MS = [100, 200, 400]
/** While a server keeps announcing changes, the pause between listings doubles from the first of these to the second. */
const [MIN_RELIST_MS, MAX_RELIST_MS] = [25, 2000]

export type Lists = { [Name in ListName]?: RawJson<ListItems[Name]>[] }

/** What a server of revision 2026-07-28 said about caching a list. */
interface CacheHint {
  /** When the list was received, in milliseconds since 1970. */
  time: number
  ttlMs: number
  /** The list may depend on the credential that it was asked for with. */
  private: boolean
}

export type CacheHints = Partial<Record<ListName, CacheHint>>

/** The hint for a whole list, after one more page of it. The page that expires first decides. */
function withPage(hint: CacheHint | undefined, page: RawJson, time: number): CacheHint | undefined {
  const given = page.get('ttlMs')?.value
  if (typeof given !== 'number') return hint
  const ttlMs = Math.min(Math.max(given, 0), Number.MAX_SAFE_INTEGER)
  const first = hint && hint.time + hint.ttlMs <= time + ttlMs ? hint : { time, ttlMs }
  return { ...first, private: hint?.private === true || page.get('cacheScope')?.value === 'private' }
}

/** A server that names no capability at all is asked anyway: some leave the field out. */
export const offers = ({ capabilities }: ServerDetails, name: ListName): boolean =>
  Object.keys(capabilities).length === 0 || LISTS[name].capability in capabilities

const worthRetrying = (error: unknown) =>
  error instanceof RpcError ? error.rpcCode === RPC.internalError : isTransient(error)

/** The last good lists of one server. A refresh that fails leaves them as they were. */
export class Catalog {
  lists: Lists = {}
  hints: CacheHints = {}
  readonly #clock: Clock
  readonly #changed: (name: ListName) => void
  readonly #running = new Map<ListName, { client: unknown; done: Promise<void> }>()
  readonly #following = new Map<ListName, { client: unknown; outdated: boolean }>()

  constructor(clock: Clock, changed: (name: ListName) => void) {
    this.#clock = clock
    this.#changed = changed
  }

  /** Lists again because the server announced a change. Those announced meanwhile lead to one more listing. */
  async follow<Caller>(
    name: ListName,
    client: Client<Caller>,
    wallMs: number,
    failed: (error: unknown) => void,
  ): Promise<void> {
    const earlier = this.#following.get(name)
    if (earlier?.client === client) return void (earlier.outdated = true)
    const state = { client, outdated: true }
    this.#following.set(name, state)
    for (let pause = MIN_RELIST_MS; state.outdated; pause = Math.min(pause * 2, MAX_RELIST_MS)) {
      // A listing that is under way may have begun before the change.
      await this.#running.get(name)?.done.catch(ignore)
      if (client.session.ended || this.#following.get(name) !== state) break
      state.outdated = false
      await this.refresh(name, client, wallMs).catch(failed)
      await new Promise<void>((resolve) => this.#clock.after(pause, resolve, { background: true }))
    }
    if (this.#following.get(name) === state) this.#following.delete(name)
  }

  /** Lists again. Callers share a refresh under way. */
  refresh<Caller>(name: ListName, client: Client<Caller>, wallMs: number): Promise<void> {
    const running = this.#running.get(name)
    if (running?.client === client) return running.done
    const done = this.#fetch(name, client, wallMs).finally(() => {
      if (this.#running.get(name)?.done === done) this.#running.delete(name)
    })
    this.#running.set(name, { client, done })
    return done
  }

  async #fetch<Caller>(name: ListName, client: Client<Caller>, wallMs: number): Promise<void> {
    const until = this.#clock.now() + wallMs
    let hint: CacheHint | undefined
    const page = async (method: string, params: { cursor?: RawJson }, attempt = 0): Promise<RawJson> => {
      try {
        const result = await client.request(method, params, { wallMs })
        hint = withPage(hint, result, dateOf(this.#clock))
        return result
      } catch (error) {
        const pause = retryPause(error, RETRY_MS[attempt], until - this.#clock.now())
        if (pause === undefined || client.session.ended || !worthRetrying(error)) throw error
        await sleep(this.#clock, pause, client.session.life)
        return page(method, params, attempt + 1)
      }
    }
    const isDeclared = LISTS[name].capability in client.details.capabilities
    const report = (found: Diagnostic) =>
      (isDeclared || found.code !== 'missing-method') && client.session.report(found)
    const items = offers(client.details, name) ? await listAll(name, page, report) : []
    if (items.length > 0 && !isDeclared) {
      const [{ capability, method }, message] = [LISTS[name], 'its capability is not declared, so clients never ask']
      report(fault('error', 'undeclared-capability', message, `add "${capability}": {} to "capabilities"`, method))
    }
    this.hints = { ...this.hints, [name]: hint }
    const before: RawJson[] | undefined = this.lists[name]
    if (before?.length === items.length && before.every(({ text }, index) => text === items[index]?.text)) return
    this.lists = { ...this.lists, [name]: items }
    this.#changed(name)
  }
}
