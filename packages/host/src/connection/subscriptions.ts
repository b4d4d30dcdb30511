import type { Client, Clock } from '@mcpmoor/protocol'
import { ignore, MODERN_REVISION, sleep } from '@mcpmoor/protocol/internal'
import { type RawJson, scalarText } from '@mcpmoor/raw-json'

type Listener = (params: RawJson) => void

/** What we want to hear from one server. It outlives a connection, and is asked for again on the next. */
export class Subscriptions {
  readonly #clock: Clock
  readonly #lists: boolean
  readonly #listeners = new Map<string, Set<Listener>>()
  #stream: AbortController | undefined
  /** Those who wait for the server's word. A stream that replaces another speaks for both. */
  readonly #waiting: (() => void)[] = []

  /** `lists` says whether changes of the server's lists are wanted too. */
  constructor(clock: Clock, lists: boolean) {
    this.#clock = clock
    this.#lists = lists
  }

  get empty(): boolean {
    return this.#listeners.size === 0
  }

  /** Whether the server has to be told. */
  add(uri: string, listener: Listener): boolean {
    const listeners = this.#listeners.get(uri) ?? new Set()
    this.#listeners.set(uri, listeners.add(listener))
    return listeners.size === 1
  }

  /** Whether the server has to be told. */
  remove(uri: string, listener: Listener): boolean {
    const listeners = this.#listeners.get(uri)
    return Boolean(listeners?.delete(listener) && listeners.size === 0 && this.#listeners.delete(uri))
  }

  /** An update may name a part of the resource that was subscribed to. */
  updated(params: RawJson): void {
    const updated = scalarText(params.get('uri')?.value)
    for (const [uri, listeners] of this.#listeners) {
      if (updated !== uri && !updated.startsWith(uri.endsWith('/') ? uri : `${uri}/`)) continue
      for (const listener of listeners) listener(params)
    }
  }

  acknowledged(): void {
    for (const resolve of this.#waiting.splice(0)) resolve()
  }

  /** Tells a new connection all that is wanted. */
  async renew<Caller>(client: Client<Caller>, wallMs: number): Promise<void> {
    if (client.details.revision === MODERN_REVISION) return this.listen(client)
    for (const uri of this.#listeners.keys()) client.request('resources/subscribe', { uri }, { wallMs }).catch(ignore)
    await client.session.transport.listen?.()
  }

  /** Replaces the stream of revision 2026-07-28, whose filter is fixed when it opens. Resolves on the server's word. */
  listen<Caller>(client: Client<Caller>): Promise<void> {
    const { tools, prompts, resources } = this.#lists ? client.details.capabilities : {}
    const notifications = {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(prompts?.listChanged && { promptsListChanged: true }),
      ...(resources?.listChanged && { resourcesListChanged: true }),
      ...(!this.empty && { resourceSubscriptions: [...this.#listeners.keys()] }),
    }
    this.#stream?.abort()
    if (Object.keys(notifications).length === 0) return Promise.resolve(this.acknowledged())
    const { signal } = (this.#stream = new AbortController())
    return new Promise((resolve) => {
      this.#waiting.push(resolve)
      const ended = () => signal.aborted || this.acknowledged()
      void this.#keepOpen(
        () => client.request('subscriptions/listen', { notifications }, { signal }).catch(ignore).finally(ended),
        signal,
      )
    })
  }

  stop(): void {
    this.#stream?.abort()
    this.acknowledged()
  }

  async #keepOpen(open: () => Promise<unknown>, signal: AbortSignal): Promise<void> {
    const pauseAfter = (await import('@mcpmoor/transports/remote')).reopenPolicy()
    while (!signal.aborted) {
      const opened = this.#clock.now()
      await open()
      const pause = pauseAfter(opened, this.#clock.now())
      if (pause === undefined) return
      await sleep(this.#clock, pause, signal)
    }
  }
}
