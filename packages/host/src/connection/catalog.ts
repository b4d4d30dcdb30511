import {
  type Client,
  type Clock,
  listAll,
  type ListItems,
  type ListName,
  LISTS,
  RPC,
  RpcError,
  type ServerDetails,
  sleep,
} from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { isTransient } from './failure.ts'

/** The pauses before each further try at a page. */
const RETRY_MS = [100, 200, 400]
/** A server that announces changes without end is listed no more often than this. */
const RELIST_MS = 100

export type Lists = { [Name in ListName]?: RawJson<ListItems[Name]>[] }

/** A server that names no capability at all is asked anyway: some leave the field out. */
export const offers = ({ capabilities }: ServerDetails, name: ListName): boolean =>
  Object.keys(capabilities).length === 0 || LISTS[name].capability in capabilities

const worthRetrying = (error: unknown) =>
  error instanceof RpcError ? error.rpcCode === RPC.internalError : isTransient(error)

/** The last good lists of one server. A refresh that fails leaves them as they were. */
export class Catalog {
  lists: Lists = {}
  readonly #clock: Clock
  readonly #changed: (name: ListName) => void
  readonly #running = new Map<ListName, { client: unknown; done: Promise<void>; next?: Promise<void> }>()

  constructor(clock: Clock, changed: (name: ListName) => void) {
    this.#clock = clock
    this.#changed = changed
  }

  /** Lists again. Callers share a refresh under way, unless it is `outdated`: then one more follows it. */
  refresh<Caller>(name: ListName, client: Client<Caller>, wallMs: number, outdated = false): Promise<void> {
    const running = this.#running.get(name)
    if (running?.client === client) {
      const again = () => sleep(this.#clock, RELIST_MS).then(() => this.refresh(name, client, wallMs))
      return outdated ? (running.next ??= running.done.then(again, again)) : running.done
    }
    const done = this.#fetch(name, client, wallMs).finally(() => {
      if (this.#running.get(name)?.done === done) this.#running.delete(name)
    })
    this.#running.set(name, { client, done })
    return done
  }

  async #fetch<Caller>(name: ListName, client: Client<Caller>, wallMs: number): Promise<void> {
    const page = async (method: string, params: { cursor?: RawJson }, attempt = 0): Promise<RawJson> => {
      try {
        return await client.request(method, params, { wallMs })
      } catch (error) {
        const pause = RETRY_MS[attempt]
        if (pause === undefined || client.session.ended || !worthRetrying(error)) throw error
        await sleep(this.#clock, pause)
        return page(method, params, attempt + 1)
      }
    }
    const items = offers(client.details, name) ? await listAll(name, page) : []
    const before: RawJson[] | undefined = this.lists[name]
    if (before?.length === items.length && before.every(({ text }, index) => text === items[index]?.text)) return
    this.lists = { ...this.lists, [name]: items }
    this.#changed(name)
  }
}
