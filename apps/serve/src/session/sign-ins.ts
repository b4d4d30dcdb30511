import { type Advice, McpmoorError } from '@mcpmoor/diagnostics'
import { type Host, isUsersToConnect, type RequestOptions } from '@mcpmoor/host'
import { ignore } from '@mcpmoor/protocol/internal'

/** After a user was given a link, the store is looked at this often and for this long. Nothing else is polled. */
const [LOOK_MS, WATCH_MS] = [1000, 10 * 60_000]

export interface SignInLink {
  server: string
  url: string
}

/** The sign-ins that one user has been asked for. They happen on the account page, perhaps of another replica. */
export class SignIns {
  readonly #host: Host
  readonly #watches = new Map<string, { until: number; connected: Promise<boolean> }>()
  readonly #asked = new WeakSet<RequestOptions>()
  #closed = false

  constructor(host: Host) {
    this.#host = host
  }

  /** Whether the user can mend this on their page, so that it is no trouble of the operator's. */
  isUsersToMend(server: string | undefined, { remedy }: Advice): boolean {
    const { plan, options } = this.#host
    if (!options.users?.connectUrl || (remedy?.action !== 'sign-in' && remedy?.action !== 'set-secret')) return false
    const planned = plan.servers.find(({ name }) => name === server)
    return isUsersToConnect(plan, planned)
  }

  /** The link to open, if the failure calls for one and the request's client can still be asked to. */
  linkToAsk(error: unknown, request: RequestOptions): SignInLink | undefined {
    const { connectUrl } = this.#host.options.users ?? {}
    if (!connectUrl || !(error instanceof McpmoorError) || error.code !== 'needs-auth') return undefined
    const { server = '' } = error
    if (!this.isUsersToMend(server, error)) return undefined
    // A client that gets the link as text is told of the new tools too.
    void this.connected(server)
    const canAsk = request.client?.capabilities.elicitation?.url && !this.#asked.has(request)
    return canAsk ? { server, url: connectUrl(this.#host.plan.user ?? '', server) } : undefined
  }

  /** A request asks once. */
  noteAsked(request: RequestOptions): void {
    this.#asked.add(request)
  }

  /** Says whether the user has connected the server before the wait was given up. */
  connected(server: string): Promise<boolean> {
    const watches = this.#watches
    const until = this.#host.clock.now() + WATCH_MS
    const connected =
      watches.get(server)?.connected ??
      this.#watch(server)
        .catch(() => false)
        .finally(() => watches.delete(server))
    watches.set(server, { until, connected })
    return connected
  }

  /** Follows a change that was made in this process, without waiting for the server's next use. */
  follow(server: string): void {
    const host = this.#host
    const state = host.statuses().find(({ name }) => name === server)?.state
    if (!state || state.status === 'idle') return
    // A connection that was made with nothing stored does not look at the store, and may now have a key to use.
    const isUnchanged = () => state.status === 'connected' && host.status(server).state === state
    host
      .tools(server)
      .then(() => (isUnchanged() ? host.reconnect(server) : undefined))
      .catch(ignore)
  }

  close(): void {
    this.#closed = true
  }

  async #watch(server: string): Promise<boolean> {
    const host = this.#host
    const { credentialsFor } = await import('@mcpmoor/credentials')
    const { planned } = host.status(server)
    if (!planned) return false
    const credentials = credentialsFor(host.plan, planned, host.options.stores?.credentials)
    let known = await credentials.version().catch(ignore)
    while (!this.#closed && host.clock.now() < (this.#watches.get(server)?.until ?? 0)) {
      await new Promise<void>((resolve) => host.clock.after(LOOK_MS, resolve, { background: true }))
      const version = await credentials.version().catch(() => known)
      if (version !== known) await host.connect(server)
      known = version
      if (host.status(server).state.status === 'connected') return true
    }
    return false
  }
}
