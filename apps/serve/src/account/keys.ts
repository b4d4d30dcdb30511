// Personal keys, for agents that cannot sign in with OAuth. A key stands for its user as the provider last described them.
import { randomBytes } from 'node:crypto'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Principal, userKey } from '@mcpmoor/host'
import { UserRefused } from '../http/auth.ts'
import { HttpError } from '../http/http-error.ts'
import { type AccountStore, digestOf, type Identity, randomText, type UserAccount } from './account-store.ts'
import { KEY_PREFIX } from './links.ts'
import type { AccountContext } from './options.ts'
import type { TeamLogin } from './team-login.ts'

const MAX_KEYS = 20
export const MAX_NAME_LENGTH = 60
const MAX_AGE_MS = 7 * 24 * 60 * 60_000
/** With a refresh token, how often the provider is asked about a user whose key is in use; and again after a failure. */
const [RECHECK_MS, RETRY_MS] = [15 * 60_000, 60_000]
/** An access token is renewed this long before it ends. */
const TOKEN_MARGIN_MS = 10_000
const KEY = new RegExp(`^${KEY_PREFIX}([\\da-f]{32})_[\\da-f]{40}$`)

export class PersonalKeys {
  readonly #context: AccountContext
  readonly #store: AccountStore
  readonly #login: TeamLogin
  readonly #maxAgeMs: number

  constructor(context: AccountContext, store: AccountStore, login: TeamLogin) {
    this.#context = context
    this.#store = store
    this.#login = login
    this.#maxAgeMs = context.login.keyMaxAgeMs ?? MAX_AGE_MS
  }

  /** When the keys stop, unless the user signs in to the page again. There is no such time while the provider can be asked. */
  endOf({ refreshToken, confirmedAt }: UserAccount): number | undefined {
    return refreshToken ? undefined : confirmedAt + this.#maxAgeMs
  }

  /** The account with what the provider has just said of its user. */
  confirmed(kept: UserAccount | undefined, identity: Identity): UserAccount {
    const now = this.#context.now()
    const { epoch = randomText(16), keys = [] } = kept ?? {}
    return { ...identity, epoch, keys, confirmedAt: now, recheckAt: now + Math.min(RECHECK_MS, this.#maxAgeMs / 2) }
  }

  /** Gives the key, which is not stored. */
  async create(user: string, given: string): Promise<string> {
    const name = given.trim()
    if (!/^\P{Cc}+$/u.test(name) || name.length > MAX_NAME_LENGTH)
      throw new McpmoorError('usage', `Give the key a name of up to ${MAX_NAME_LENGTH} characters`)
    const key = `${KEY_PREFIX}${user}_${randomBytes(20).toString('hex')}`
    const made = { id: randomText(6), name, digest: digestOf(key), createdAt: this.#context.now() }
    await this.#store.changeAccount(user, (account) => {
      if (!account?.isComplete) throw new McpmoorError('denied', 'Personal keys are not available to you')
      if (account.keys.length >= MAX_KEYS)
        throw new McpmoorError('limit-exceeded', `You have ${MAX_KEYS} keys already`, { hint: 'revoke one first' })
      return { ...account, keys: [...account.keys, made] }
    })
    return key
  }

  async revoke(user: string, id: string): Promise<void> {
    await this.#store.changeAccount(user, (kept) => kept && { ...kept, keys: kept.keys.filter((key) => key.id !== id) })
  }

  /** It reads the store each time, so that a revoked key stops on every replica at once. */
  async verify(token: string): Promise<Principal | undefined> {
    const [user, digest] = [KEY.exec(token)?.[1], digestOf(token)]
    const keyIn = (account?: UserAccount) => account?.keys.find((key) => key.digest === digest)
    let account = user === undefined ? undefined : await this.#store.account(user)
    if (user && account && keyIn(account)) account = await this.#current(user, account, ({ recheckAt }) => recheckAt)
    const key = keyIn(account)
    if (!account || !key || account.claims.iss !== this.#context.issuer) return undefined
    const principal = { id: account.id, claims: { ...account.claims, client_id: `key:${key.id}` } }
    if (account.isComplete && this.#context.now() - account.confirmedAt < this.#maxAgeMs) return principal
    const paused = new HttpError(401, `this key is paused until you sign in again at ${this.#context.pageUrl}`, {
      headers: { 'www-authenticate': 'Bearer realm="mcpmoor", error="invalid_token"' },
    })
    throw new UserRefused(principal, paused)
  }

  /** The token of the user's sign-in to the page, for an exchange on behalf of one of their keys. */
  async accessToken(principal: Principal): Promise<string | undefined> {
    const user = userKey(principal)
    const kept = await this.#store.account(user)
    const renewAt = ({ accessToken }: UserAccount) => (accessToken?.expiresAt ?? Infinity) - TOKEN_MARGIN_MS
    const { accessToken } = (kept && (await this.#current(user, kept, renewAt))) ?? {}
    return accessToken && accessToken.expiresAt > this.#context.now() ? accessToken.token : undefined
  }

  /** Asks the provider if that is due. The lock keeps two replicas from spending one refresh token. */
  #current(user: string, account: UserAccount, dueAt: (account: UserAccount) => number) {
    const isDue = (kept: UserAccount) => kept.refreshToken !== undefined && this.#context.now() >= dueAt(kept)
    if (!isDue(account)) return account
    return this.#store.renewAccount(user, (kept) => (isDue(kept) ? this.#renewed(kept) : undefined))
  }

  async #renewed(kept: UserAccount): Promise<UserAccount> {
    const answer = await this.#login.renew(kept, kept.refreshToken ?? '')
    // The provider no longer vouches for the user, so their keys pause and their browsers are signed out.
    if (!answer)
      return { ...kept, refreshToken: undefined, accessToken: undefined, confirmedAt: 0, epoch: randomText(16) }
    const { identity, refreshToken } = answer
    if (identity) return this.confirmed(kept, { ...identity, refreshToken })
    return { ...kept, refreshToken, recheckAt: this.#context.now() + RETRY_MS }
  }
}
