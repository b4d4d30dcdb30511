// All that the page remembers is in the credential store, so that any replica can answer any request.
import { createHash, randomBytes } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import type { CredentialStore, Principal } from '@mcpmoor/host'
import type { PendingLogin } from '@mcpmoor/oauth'
import { hashKey } from '@mcpmoor/store/credentials'
import { HttpError } from '../http/http-error.ts'

const FORMAT = 1
const MAX_PENDING = 5
const SAVE_AGAIN_MS = 250

export interface PersonalKey {
  id: string
  name: string
  /** The SHA-256 of the whole key. */
  digest: string
  createdAt: number
}

/** What the provider last said of a user. */
export interface Identity extends Pick<Principal, 'id' | 'claims'> {
  /** How the page names them. */
  name: string
  /** Whether the claims are known to be all that the gateway's rules look at. */
  isComplete: boolean
  refreshToken?: string
  /** One that is good for the gateway, for entries that exchange it. */
  accessToken?: { token: string; expiresAt: number }
}

export interface UserAccount extends Identity {
  confirmedAt: number
  /** When to ask the provider again. */
  recheckAt: number
  /** A browser's session is good while it holds the same text. */
  epoch: string
  keys: PersonalKey[]
}

export interface ServerLogin {
  server: string
  expiresAt: number
  pending: PendingLogin
}

/** The store cannot be reached. That says nothing about the user, who is neither let in nor signed out. */
class StoreUnavailable extends HttpError {
  constructor() {
    super(503, "the gateway's store is not available; try again shortly", { headers: { 'retry-after': '5' } })
  }
}

export const randomText = (bytes = 32): string => randomBytes(bytes).toString('base64url')
export const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex')

/** The store with each of its own failures as a `StoreUnavailable`. Damage, and what a locked task throws, pass as they are. */
function guarded(store: CredentialStore, warn: (message: string) => void): CredentialStore {
  let told: string | undefined
  function fail(error: unknown): never {
    if (error instanceof McpmoorError && error.code === 'damaged-state') throw error
    const message = `the account page cannot use the store: ${messageOf(error)}`
    if (message !== told) warn((told = message))
    throw new StoreUnavailable()
  }
  return {
    list: (...args) => store.list(...args).catch(fail),
    get: (...args) => store.get(...args).catch(fail),
    set: (...args) => store.set(...args).catch(fail),
    delete: (...args) => store.delete(...args).catch(fail),
    version: (...args) => store.version(...args).catch(fail),
    reserve: async (...args) => store.reserve?.(...args).catch(fail),
    async withLock(group, id, task, options) {
      const [outcome] = await store.withLock(group, id, () => Promise.allSettled([task()]), options).catch(fail)
      if (outcome.status === 'rejected') throw outcome.reason
      return outcome.value
    },
  }
}

export class AccountStore {
  readonly credentials: CredentialStore
  readonly #accounts: string

  /** Two gateways may share a store and let in different people, so the accounts of each `audience` are apart. */
  constructor(store: CredentialStore, audience: string, warn: (message: string) => void) {
    this.#accounts = `accounts-${hashKey(audience)}`
    this.credentials = guarded(store, warn)
  }

  /** The first replica that needs it makes it. */
  async cookieSecret(): Promise<Uint8Array> {
    const make = (kept: string | undefined) => kept ?? randomText()
    const kept = await this.#read<string>('gateway', 'cookie-secret')
    return Buffer.from(kept ?? (await this.#change('gateway', 'cookie-secret', make)), 'base64url')
  }

  account(user: string): Promise<UserAccount | undefined> {
    return this.#read(this.#accounts, user)
  }

  changeAccount<T extends UserAccount | undefined>(user: string, change: (kept?: UserAccount) => T | Promise<T>) {
    return this.#change<UserAccount, T>(this.#accounts, user, change)
  }

  /**
   * A change that spends the account's refresh token. If it cannot be saved the caller fails, but the lock stays held
   * until it is, so that no replica sends the spent token.
   */
  renewAccount(user: string, renew: (kept: UserAccount) => Promise<UserAccount> | undefined) {
    return new Promise<UserAccount | undefined>((resolve, reject) => {
      const task = async () => {
        const kept = await this.account(user)
        await this.credentials.reserve?.(this.#accounts, user)
        const next = kept && (await renew(kept))
        if (!next) return kept
        for (let isFirst = true; ; isFirst = false) {
          try {
            const isCurrent = isFirst || JSON.stringify(await this.account(user)) === JSON.stringify(kept)
            if (isCurrent) await this.#write(this.#accounts, user, next)
            return next
          } catch (error) {
            if (!(error instanceof StoreUnavailable)) throw error
            reject(error)
            await delay(SAVE_AGAIN_MS, undefined, { ref: false })
          }
        }
      }
      this.credentials.withLock(this.#accounts, user, task).then(resolve, reject)
    })
  }

  async addLogin(user: string, login: ServerLogin, now: number): Promise<void> {
    await this.#change('account-logins', user, (kept: ServerLogin[] = []) =>
      [...kept.filter(({ expiresAt }) => expiresAt > now), login].slice(-MAX_PENDING),
    )
  }

  /** Gives a login of this user's once. */
  async takeLogin(user: string, state: string | null, now: number): Promise<ServerLogin | undefined> {
    let found: ServerLogin | undefined
    await this.#change('account-logins', user, (kept: ServerLogin[] = []) => {
      const open = kept.filter(({ expiresAt }) => expiresAt > now)
      found = open.find(({ pending }) => pending.state === state)
      const others = open.filter((login) => login !== found)
      return others.length > 0 ? others : undefined
    })
    return found
  }

  async #read<T>(group: string, id: string): Promise<T | undefined> {
    const item = await this.credentials.get(group, id)
    if (!item) return undefined
    try {
      if (item.label.format === FORMAT) return JSON.parse(item.secret ?? '') as T
    } catch {
      // The parser's message quotes the text.
    }
    throw new McpmoorError('damaged-state', `the stored item ${group}/${id} is damaged, or of a later release`)
  }

  #write(group: string, id: string, value: unknown): Promise<void> {
    return this.credentials.set(group, id, { label: { format: FORMAT }, secret: JSON.stringify(value) })
  }

  #change<Kept, T extends Kept | undefined>(group: string, id: string, change: (kept?: Kept) => T | Promise<T>) {
    return this.credentials.withLock(group, id, async () => {
      const kept = await this.#read<Kept>(group, id)
      const next = await change(kept)
      if (next === kept) return next
      if (next === undefined) await this.credentials.delete(group, id)
      else await this.#write(group, id, next)
      return next
    })
  }
}
