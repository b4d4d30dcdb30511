import { type Advice, withAdvice } from '@mcpmoor/diagnostics'
import type { Audience, Host, HostEvent } from '@mcpmoor/host'
import { createModelView, type ModelOptions, type ModelView } from '@mcpmoor/host/model'
import type { Root } from '@mcpmoor/protocol'
import { LOG_LEVELS } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import { appOf } from '../methods/app-index.ts'
import { promptFinder } from '../methods/prompts.ts'
import { resourceLocator } from '../methods/resources.ts'
import { SkillIndex } from '../methods/skills.ts'
import { SignIns } from './sign-ins.ts'

/** A client of revision 2026-07-28 cannot say that its roots have changed, so it is asked again after this long. */
const ROOTS_MS = 60_000

export type ListKind = 'tools' | 'prompts' | 'resources'

/** What a tenant needs of each of its clients. */
export interface TenantClient {
  readonly audience: Audience
  readonly state: { readonly modelTools: Set<string> | undefined }
  readonly logLevel: string | undefined
  listChanged(list: ListKind): void
  hear(event: Extract<HostEvent, { type: 'channel' | 'notification' }>): void
  close(): void
}

/** One user's servers, and that user's clients, which share them. */
export class Tenant {
  readonly host: Host
  readonly view: ModelView
  readonly prompts: ReturnType<typeof promptFinder>
  readonly locate: ReturnType<typeof resourceLocator>
  readonly skills: SkillIndex
  readonly signIns: SignIns
  readonly bareNames: boolean
  /** Whether there is only ever one client, so that whatever a server says is meant for it. */
  readonly sole: boolean
  /** Each with the id under which it makes its requests. */
  readonly clients = new Map<TenantClient, string>()
  /** The sole client's own. */
  roots: Root[] = []
  #rootsTaken = -Infinity
  readonly #options: ModelOptions
  readonly #appServers = new Set<string>()
  readonly #announced = new Set<string>()

  /** `openHost` is given the audience for what a server says between requests. */
  constructor(openHost: (audience: Audience) => Host, options: ModelOptions, sole: boolean) {
    this.sole = sole
    this.bareNames = options.bareNames ?? false
    this.#options = options
    const soleAudience = () => (sole ? [...this.clients.keys()][0]?.audience : undefined)
    this.host = openHost({
      log: ({ client: id, ...note }) => {
        for (const [client, own] of this.clients) if (sole || own === id) client.audience.log?.(note)
      },
      // With no call in flight, only a sole client can be the one that is meant.
      get elicit() {
        return soleAudience()?.elicit
      },
      get sample() {
        return soleAudience()?.sample
      },
    })
    this.host.on((event) => this.#hear(event), { calls: false })
    this.signIns = new SignIns(this.host)
    this.view = createModelView(this.host, {
      ...options,
      rethrows: (error, request) => this.signIns.linkToAsk(error, request) !== undefined,
    })
    this.view.onChange(() => this.#listChanged('tools'))
    this.prompts = promptFinder(this.host, this.bareNames)
    this.skills = new SkillIndex(this.host, this.warn)
    this.locate = resourceLocator(this.host)
  }

  /** It is passed around alone, so it is bound. */
  readonly warn = (message: string, advice: Advice = {}): void => {
    this.#options.warn?.(withAdvice(message, advice, this.host.options.describeRemedy))
  }

  get rootsAreOld(): boolean {
    return this.host.clock.now() - this.#rootsTaken > ROOTS_MS
  }

  /** Takes a client's answer to `roots/list`, and says whether the roots have changed. */
  takeRoots(answer: RawJson): boolean {
    const isRoot = (root: unknown): root is Root =>
      isObject(root) && scalarText(root.uri).startsWith('file://') && URL.canParse(scalarText(root.uri))
    const roots = [answer.get('roots')?.value].flat().filter(isRoot)
    this.#rootsTaken = this.host.clock.now()
    if (JSON.stringify(roots) === JSON.stringify(this.roots)) return false
    this.roots = roots
    this.host.setRoots(roots)
    return true
  }

  /** The servers are asked for the most that any client wants; each client's own level is applied here. */
  updateLogLevel(): void {
    const wanted = [...this.clients.keys()].map(({ logLevel }) => logLevel)
    const lowest = LOG_LEVELS.find((level) => wanted.includes(level))
    if (lowest) this.host.setLogLevel(lowest)
  }

  async close(): Promise<void> {
    for (const client of this.clients.keys()) client.close()
    this.signIns.close()
    this.view.close()
    await this.host.close()
  }

  #listChanged(list: ListKind): void {
    for (const client of this.clients.keys()) client.listChanged(list)
  }

  /** The tools of apps are listed even when the model's are behind search, so the view does not tell of them. */
  #appsMayHaveChanged(server: string): void {
    const wasApp = this.#appServers.delete(server)
    if (appOf(this.host, server)) this.#appServers.add(server)
    else if (!wasApp) return
    for (const client of this.clients.keys()) if (client.state.modelTools) client.listChanged('tools')
  }

  #hear(event: HostEvent): void {
    if (event.type === 'list-changed' && event.list !== 'tools') this.#listChanged(event.list)
    else if (event.type === 'list-changed') this.#appsMayHaveChanged(event.server)
    else if (event.type === 'plan') for (const server of [...this.#appServers]) this.#appsMayHaveChanged(server)
    else if (event.type === 'channel' || event.type === 'notification') {
      for (const client of this.clients.keys()) client.hear(event)
    } else if (event.type === 'warning' && !this.signIns.isUsersToMend(event.server, event)) {
      this.warn(`${event.server ?? 'host'}: ${event.message}`, event)
    } else if (event.type === 'state') this.#announce(event)
  }

  /** A server's trouble is told once, and again only after it has been connected in between. */
  #announce({ server, state }: Extract<HostEvent, { type: 'state' }>): void {
    if (state.status === 'connected') this.#announced.delete(server)
    if (!('error' in state) || this.#announced.has(server) || this.signIns.isUsersToMend(server, state.error)) return
    this.#announced.add(server)
    const what = state.status === 'failed' ? 'failed' : 'needs authentication'
    this.warn(`"${server}" ${what}: ${state.error.message}`, state.error)
  }
}
