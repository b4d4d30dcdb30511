import type { IncomingMessage, ServerResponse } from 'node:http'
import { beginLogin, defaultStore, finishLogin, logout, setSecret } from '@mcpmoor/credentials'
import { McpmoorError, messageOf, withAdvice } from '@mcpmoor/diagnostics'
import { type Plan, type PlannedServer, type Principal, userKey, userPlan } from '@mcpmoor/host'
import type { PendingLogin } from '@mcpmoor/oauth'
import { isLoopback } from '@mcpmoor/protocol/internal'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { isPersonal } from '@mcpmoor/scopes'
import { HttpError } from '../http/http-error.ts'
import { type Inbound, observeFailure, observeInbound } from '../methods/observe-request.ts'
import { AccountStore, digestOf, randomText, type UserAccount } from './account-store.ts'
import { type SealedCookies, sealedCookies } from './cookies.ts'
import { redirect, sendPage } from './html.ts'
import { PersonalKeys } from './keys.ts'
import { linkTag } from './links.ts'
import type { AccountContext } from './options.ts'
import { serverRow } from './servers.ts'
import { TeamLogin, type Visit } from './team-login.ts'
import { accountPage, type AccountView, messagePage, type Notice } from './views.ts'

const SESSION_MS = 60 * 60_000
/** How long a person may take at a provider. */
const VISIT_MS = 15 * 60_000
const MAX_FORM_BYTES = 256 * 1024
/** The way back is kept in a cookie, which holds 4 KB. */
const MAX_BACK_LENGTH = 1000

const ACTIONS = ['connect', 'set-key', 'disconnect', 'create-key', 'revoke-key', 'sign-out'] as const

/** What a redirect reports. A link can choose among these, and add no words of its own. */
const DONE: Record<string, (server: string) => Notice> = {
  connected: (server) => ({ kind: 'good', text: `${server} is connected. You can go back to your agent.` }),
  saved: (server) => ({ kind: 'good', text: `Your key for ${server} is saved. You can go back to your agent.` }),
  disconnected: (server) => ({ kind: 'good', text: `${server} is disconnected.` }),
  unrevoked: (server) => ({
    kind: 'warn',
    text: `${server} is disconnected here, but its provider did not confirm that. Remove the access there too.`,
  }),
}

interface Session {
  user: string
  epoch: string
  csrf: string
}

/** A request of a user who is signed in. */
interface Visitor extends Session {
  account: UserAccount
  plan: Plan
  response: ServerResponse
}

const sentence = (text: string) => text.replace(/^./, (first) => first.toUpperCase()).replace(/(?<![.?!])$/, '.')

/** What the audit log and the other observers are told of what a user does here. They get no value of a form. */
const asObserved = (user: Principal | undefined, action: string, server: string, address?: string): Inbound => ({
  method: user ? `account/${action}` : '',
  server,
  principal: user && { id: user.id, claims: user.claims },
  peer: { transport: 'http', address },
})

async function readForm(request: IncomingMessage & { body?: unknown }): Promise<URLSearchParams> {
  // A program that has mounted the gateway may have parsed it.
  if (request.readableEnded)
    return new URLSearchParams(isObject(request.body) ? (request.body as Record<string, string>) : '')
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_FORM_BYTES)
      throw new HttpError(413, 'what you sent is too large', { headers: { connection: 'close' } })
    chunks.push(chunk)
  }
  return new URLSearchParams(Buffer.concat(chunks).toString())
}

/** The page on which a user connects their servers and keeps their keys. */
export class AccountPage {
  readonly keys: PersonalKeys
  readonly #context: AccountContext
  readonly #store: AccountStore
  readonly #cookies: SealedCookies
  readonly #login: TeamLogin
  /** Whose each request has turned out to be, and the failures that the observers have been told of. */
  readonly #users = new WeakMap<IncomingMessage, Principal>()
  readonly #told = new WeakSet<object>()

  constructor(context: AccountContext) {
    this.#context = context
    this.#store = new AccountStore(context.store ?? defaultStore(context.plan()), context.audience, context.warn)
    this.#cookies = sealedCookies(context, this.#store)
    this.#login = new TeamLogin(context)
    this.keys = new PersonalKeys(context, this.#store, this.#login)
  }

  /** `route` is the path after that of the page. */
  async answer(request: IncomingMessage, response: ServerResponse, route: string, query: string): Promise<void> {
    try {
      if (request.method === 'POST' && route === '') await this.#post(request, response)
      else if (request.method !== 'GET')
        throw new HttpError(405, 'this page does not take that method', { headers: { allow: 'GET, POST' } })
      else if (route === '') await this.#get(request, response, new URLSearchParams(query))
      else if (route === '/callback') await this.#signedIn(request, response, query)
      else await this.#connected(request, response, route, new URLSearchParams(query))
    } catch (error) {
      const isDenied = error instanceof McpmoorError && error.code === 'denied'
      const known = error instanceof HttpError ? error : isDenied ? new HttpError(403, error.message) : undefined
      const seen = asObserved(this.#users.get(request), 'request', '', request.socket.remoteAddress)
      if (!known) this.#context.warn(`the account page failed: ${messageOf(error)}`)
      else if (!this.#told.has(error as Error)) observeFailure(this.#context.observers, seen, error)
      const { status, headers, serverMessage } = known ?? new HttpError(500, "the gateway's log says what went wrong")
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value)
      const link = { href: this.#address(isDenied ? { login: '' } : {}), label: 'Start again' }
      sendPage(response, status, messagePage('That did not work', sentence(serverMessage), link))
    }
  }

  #address(query: Record<string, string> | URLSearchParams): string {
    const text = new URLSearchParams(query).toString()
    return this.#context.pageUrl + (text && `?${text}`)
  }

  async #visitor(request: IncomingMessage, response: ServerResponse): Promise<Visitor | undefined> {
    const session = await this.#cookies.get<Session>(request, 'session')
    const account = session && (await this.#store.account(session.user))
    if (!session || !account || account.epoch !== session.epoch) return undefined
    this.#users.set(request, account)
    return { ...session, account, response, plan: userPlan(this.#context.plan(), account) }
  }

  async #get(request: IncomingMessage, response: ServerResponse, query: URLSearchParams): Promise<void> {
    const { host, hostname } = new URL(this.#context.pageUrl)
    // To a browser, `localhost` and `127.0.0.1` have different cookies. Behind a proxy, `Host` may be anything.
    if (isLoopback(hostname) && request.headers.host !== host && !query.has('moved')) {
      query.set('moved', '')
      return redirect(response, this.#address(query))
    }
    const again = query.has('login')
    for (const name of ['login', 'moved']) query.delete(name)
    const visitor = again ? undefined : await this.#visitor(request, response)
    if (!visitor) return this.#signIn(response, query.toString().slice(0, MAX_BACK_LENGTH), { again })

    const [asked = '', tag, done = ''] = ['server', 'for', 'done'].map((name) => query.get(name) ?? '')
    if (tag && tag !== linkTag(visitor.user, asked)) {
      const error = new HttpError(403, 'the link is for another user')
      observeInbound(this.#context.observers, asObserved(visitor.account, 'open-link', asked)).end({ error })
      const text = `You are signed in as ${visitor.account.name}, and this link was made for somebody else. If another person sent it to you, close this page.`
      const link = { href: this.#address({ server: asked, for: tag, login: '' }), label: 'Sign in as someone else' }
      return sendPage(response, 403, messagePage('This link is not for you', text, link))
    }
    const wanted = visitor.plan.servers.find(({ name }) => name === asked)?.name
    let notice: Notice | undefined
    if (done === 'revoked') notice = { kind: 'good', text: 'The key is revoked.' }
    else if (wanted && Object.hasOwn(DONE, done)) notice = DONE[done]?.(wanted)
    else if (wanted && tag) notice = { kind: 'warn', text: `Your agent wants to use ${wanted}. Connect it below.` }
    await this.#show(visitor, 200, { wanted, notice })
  }

  async #show(visitor: Visitor, status: number, more: Partial<AccountView>): Promise<void> {
    const { account, plan, csrf, response } = visitor
    const { pageUrl, resource } = this.#context
    const offered = plan.servers.filter(({ verdict }) => verdict.kind === 'ready')
    const servers = await Promise.all(offered.map((server) => serverRow(plan, server, this.#store.credentials)))
    const keysEndAt = this.keys.endOf(account)
    sendPage(response, status, accountPage({ pageUrl, resource, csrf, account, servers, keysEndAt, ...more }))
  }

  /** Each visit has a cookie of its own, so that two tabs can sign in at once. */
  async #signIn(response: ServerResponse, back: string, how: Parameters<TeamLogin['begin']>[0]): Promise<void> {
    const { url, visit } = await this.#login.begin(how)
    await this.#cookies.set(
      response,
      `visit-${digestOf(visit.state).slice(0, 8)}`,
      { ...visit, back, ...how },
      VISIT_MS,
    )
    redirect(response, url)
  }

  async #signedIn(request: IncomingMessage, response: ServerResponse, query: string): Promise<void> {
    const params = new URLSearchParams(query)
    const name = `visit-${digestOf(params.get('state') ?? '').slice(0, 8)}`
    const visit = await this.#cookies.get<Visit & { back: string; again?: boolean }>(request, name)
    if (!visit || visit.state !== params.get('state'))
      throw new HttpError(400, 'this sign-in has expired, or was begun in another browser')
    this.#cookies.delete(response, name)
    const plain = this.#login.plainer(visit, params)
    if (plain) return this.#signIn(response, visit.back, { plain, again: visit.again })

    const identity = await this.#login.finish(visit, query)
    const user = userKey(identity)
    const save = () => this.#store.changeAccount(user, (kept) => this.keys.confirmed(kept, identity))
    const { epoch } = await this.#observed(identity, 'sign-in', '', save)
    await this.#cookies.set(response, 'session', { user, epoch, csrf: randomText() } satisfies Session, SESSION_MS)
    redirect(response, this.#address(new URLSearchParams(visit.back)))
  }

  async #post(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { origin = new URL(this.#context.pageUrl).origin } = request.headers
    const form = await readForm(request)
    const field = (name: string) => form.get(name) ?? ''
    const visitor = await this.#visitor(request, response)
    if (!visitor) throw new HttpError(403, 'you are no longer signed in, so nothing was changed')
    const action = ACTIONS.find((known) => known === field('action'))
    if (!action) throw new HttpError(400, 'the form asks for nothing that this page does')
    await this.#reporting(visitor, action, field('server'), () => {
      // Digests are compared, so that the time it takes tells nothing.
      if (origin !== new URL(this.#context.pageUrl).origin || digestOf(field('csrf')) !== digestOf(visitor.csrf))
        throw new HttpError(403, 'this form is old, or is not from this page, so nothing was changed')
      return this.#act(visitor, action, field)
    })
  }

  async #act(visitor: Visitor, action: (typeof ACTIONS)[number], field: (name: string) => string): Promise<void> {
    const { user, plan, response } = visitor
    const store = this.#store.credentials
    const server = () => serverOf(plan, field('server'))
    switch (action) {
      case 'connect': {
        const redirectUri = this.#context.pageUrl + callbackOf(server().name)
        return this.#sendToProvider(visitor, server().name, await beginLogin(plan, server(), redirectUri, store))
      }
      case 'set-key':
        await setSecret(plan, server(), field('variable'), field('value').trim(), store)
        return this.#changed(visitor, server().name, 'saved')
      case 'disconnect': {
        const { signedOut, warnings } = await logout(plan, server(), { store })
        return this.#changed(visitor, server().name, signedOut && warnings.length > 0 ? 'unrevoked' : 'disconnected')
      }
      case 'create-key': {
        const newKey = await this.keys.create(user, field('name'))
        return this.#show({ ...visitor, account: (await this.#store.account(user)) ?? visitor.account }, 200, {
          newKey,
        })
      }
      case 'revoke-key':
        await this.keys.revoke(user, field('id'))
        return redirect(response, this.#address({ done: 'revoked' }))
      case 'sign-out': {
        await this.#store.changeAccount(user, (kept) => kept && { ...kept, epoch: randomText(16) })
        this.#cookies.delete(response, 'session')
        const link = { href: this.#address({ login: '' }), label: 'Sign in again' }
        return sendPage(
          response,
          200,
          messagePage('Signed out', 'Your servers stay connected, and your keys still work.', link),
        )
      }
    }
  }

  /** The content policy lets a form lead only to this page, redirects included. So a page of its own leads on. */
  async #sendToProvider({ user, response }: Visitor, server: string, pending: PendingLogin): Promise<void> {
    const now = this.#context.now()
    await this.#store.addLogin(user, { server, pending, expiresAt: now + VISIT_MS }, now)
    const text = `You are being sent to ${new URL(pending.url).host} to sign in.`
    const page = messagePage(`Connect ${server}`, text, { href: pending.url, label: 'Continue' })
    sendPage(response, 200, { ...page, next: pending.url })
  }

  /** The redirect from a server's provider. Only the user who began a sign-in has it among their own. */
  async #connected(request: IncomingMessage, response: ServerResponse, route: string, query: URLSearchParams) {
    const visitor = await this.#visitor(request, response)
    const login = visitor && (await this.#store.takeLogin(visitor.user, query.get('state'), this.#context.now()))
    // Each server has its own redirect, so that one provider cannot collect the codes of another.
    if (!visitor || !login || route !== callbackOf(login.server))
      throw new HttpError(403, 'this sign-in has expired, or was begun by somebody else')
    const { plan } = visitor
    await this.#reporting(visitor, 'connected', login.server, async () => {
      const next = await finishLogin(plan, serverOf(plan, login.server), login.pending, query, this.#store.credentials)
      return next
        ? this.#sendToProvider(visitor, login.server, next)
        : this.#changed(visitor, login.server, 'connected')
    })
  }

  #changed({ account, response }: Visitor, server: string, done: string): void {
    this.#context.changed(account, server)
    redirect(response, this.#address({ server, done }))
  }

  async #observed<T>(user: Principal, action: string, server: string, work: () => Promise<T>): Promise<T> {
    const observation = observeInbound(this.#context.observers, asObserved(user, action, server))
    try {
      const done = await work()
      observation.end({ result: RawJson.from({}) })
      return done
    } catch (error) {
      if (error instanceof Error) this.#told.add(error)
      observation.end({ error })
      throw error
    }
  }

  /** Shows a failure above the server that it is about, so that the user can try again. */
  async #reporting(visitor: Visitor, action: string, wanted: string, work: () => Promise<void>): Promise<void> {
    try {
      await this.#observed(visitor.account, action, wanted, work)
    } catch (error) {
      if (error instanceof HttpError || !(error instanceof McpmoorError) || error.code === 'damaged-state') throw error
      const notice: Notice = { kind: 'bad', text: sentence(withAdvice(error.message, error)) }
      await this.#show(visitor, error.code === 'connection-failed' ? 502 : 400, { wanted, notice })
    }
  }
}

const callbackOf = (server: string) => `/callback/${encodeURIComponent(server)}`

function serverOf(plan: Plan, wanted: string): PlannedServer {
  const server = plan.servers.find(({ name, verdict }) => name === wanted && verdict.kind === 'ready')
  if (server && isPersonal(plan, server)) return server
  throw new McpmoorError('unknown-server', 'You have no server of your own by that name')
}
