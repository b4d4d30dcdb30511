import type { ServerResponse } from 'node:http'
import type { Observer, Principal } from '@mcpmoor/host'
import { type Message, notificationText, requestText } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import type { SessionStore } from '@mcpmoor/store'
import { type HttpCallers, type HttpSession, IDLE_MS, NO_REPLY, type SessionKeeper } from '../http/callers.ts'
import { HttpError, notRun } from '../http/http-error.ts'
import { receive } from '../methods/methods.ts'
import { holderOf } from '../session/client-state.ts'
import { answerLostStream, commentOn, reportLoss, streamKey } from './lost-calls.ts'

const MAX_HELLO_LENGTH = 64 * 1024
const MAX_URI_LENGTH = 2048
/** How often the record of a session in use is written again, so that it does not expire. */
const REWRITE_MS = 60 * 60_000
const CHANGES_SESSION = ['logging/setLevel', 'resources/subscribe', 'resources/unsubscribe']

/** What the client has told us, from which another replica can make the session again. */
interface SessionRecord {
  holder: string
  /** The `params` of `initialize`, as written. */
  hello: string
  primed: boolean
  logLevel: string | undefined
  uris: string[]
}

interface Kept {
  hello: string
  /** The `lastSeen` of the session when it was saved. */
  savedAt: number
  /** If it began on another replica, or before this one lost it: whose it is. */
  restored?: { principal: Principal | undefined }
}

/** Keeps sessions in the store, and takes up those of other replicas. */
export class KeptSessions implements SessionKeeper {
  readonly streamKey = streamKey
  readonly #store: SessionStore
  readonly #clients: HttpCallers
  readonly #observers: Observer[] | undefined
  readonly #kept = new WeakMap<HttpSession, Kept>()

  constructor(store: SessionStore, clients: HttpCallers, observers: Observer[] | undefined) {
    this.#store = store
    this.#clients = clients
    this.#observers = observers
  }

  async opened(session: HttpSession, initialize: RawJson<Message>): Promise<void> {
    const hello = initialize.get('params')?.text ?? '{}'
    try {
      if (hello.length > MAX_HELLO_LENGTH)
        throw new HttpError(413, `initialize is larger than ${MAX_HELLO_LENGTH / 1024} KB`)
      this.#kept.set(session, { hello, savedAt: -Infinity })
      await this.#save(session)
    } catch (error) {
      this.#clients.end(session)
      throw notRun(error)
    }
  }

  received(session: HttpSession, messages: RawJson<Message>[]): void {
    if (messages.some(({ value }) => CHANGES_SESSION.includes(scalarText(value.method))))
      this.#save(session).catch(ignore)
  }

  announce({ listener }: HttpSession, messages: RawJson<Message>[]): void {
    for (const comment of messages.map(commentOn)) if (comment) listener?.comment(comment)
  }

  async ended(session: HttpSession): Promise<void> {
    if (!this.#kept.has(session)) return
    await this.#store.delete(session.id)
    this.#kept.delete(session)
  }

  /** Saves what could not be saved before, and what would otherwise expire while in use. */
  sweep(): void {
    for (const session of this.#clients.sessions.values()) {
      const savedAt = this.#kept.get(session)?.savedAt ?? Infinity
      if (session.lastSeen - savedAt > REWRITE_MS) this.#save(session).catch(ignore)
    }
  }

  /** Saves the sessions of these users again, as the store may have lost them. */
  saveAgain(isOurs: (user: string | undefined) => boolean): void {
    for (const session of this.#clients.sessions.values()) if (isOurs(session.user)) this.#save(session).catch(ignore)
  }

  /** Fetches a session's record. Gives a function that makes the session here, unless it is unknown or another's. */
  async fetch(id: string, principal: Principal | undefined): Promise<(() => void) | undefined> {
    const text = await this.#store.get(id)
    const record = text === undefined ? undefined : (JSON.parse(text) as SessionRecord)
    return record?.holder === holderOf(principal) ? () => this.#restore(id, principal, record) : undefined
  }

  resumeLost(session: HttpSession, eventId: string, response: ServerResponse): boolean {
    const restored = this.#kept.get(session)?.restored
    if (!restored) return false
    const failed = answerLostStream(eventId, response)
    if (!failed) this.#clients.listen(session, response)
    // The client could name any number of requests, so a stream is reported once.
    const [id] = failed ?? []
    if (id) reportLoss(this.#observers, RawJson.parse(`{"id":${id}}`), restored.principal, session.mcp.details)
    return true
  }

  #restore(id: string, principal: Principal | undefined, { hello, primed, logLevel, uris }: SessionRecord): void {
    if (this.#clients.sessions.has(id)) return
    const session = this.#clients.openSession(principal, { resumable: true, primed }, id)
    this.#kept.set(session, { hello, savedAt: -Infinity, restored: { principal } })
    // No client counts from here.
    let requestId = Number.MIN_SAFE_INTEGER
    const request = (method: string, params: unknown) => requestText(++requestId, method, params)
    const texts = [
      request('initialize', RawJson.parse(hello)),
      notificationText('notifications/initialized'),
      ...(logLevel ? [request('logging/setLevel', { level: logLevel })] : []),
      ...uris.map((uri) => request('resources/subscribe', { uri })),
    ]
    for (const text of texts) receive(session.mcp, RawJson.parse<Message>(text), NO_REPLY, { principal })
  }

  async #save(session: HttpSession): Promise<void> {
    const kept = this.#kept.get(session)
    if (!kept) return
    const { id, holder, mcp, lastSeen } = session
    const uris = [...mcp.subscriptions.keys()].filter((uri) => uri.length <= MAX_URI_LENGTH)
    const primed = session.streamOptions.primed ?? false
    const record: SessionRecord = { holder, hello: kept.hello, primed, logLevel: mcp.logLevel, uris }
    kept.savedAt = -Infinity
    await this.#store.set(id, JSON.stringify(record), IDLE_MS + REWRITE_MS)
    kept.savedAt = lastSeen
  }
}
