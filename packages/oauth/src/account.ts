import { McpmoorError } from '@mcpmoor/diagnostics'
import { accountKey, type SignIn, type SignInRecord, type SignInStorage } from './record.ts'

/** The `oauth` object of a server's entry. Most servers need none of it. */
export interface SignInSettings {
  /** A client that was registered with the provider beforehand. */
  clientId?: string
  /** Where this client's own metadata document is published; the URL is then its client ID. */
  clientMetadataUrl?: string
  /** `client_credentials` signs in with no person. `token_exchange` is for `exchangingSource`. */
  grant?: 'authorization_code' | 'client_credentials' | 'token_exchange'
  /** Whom an exchanged token is for, in the provider's own terms. */
  audience?: string
  callbackPort?: number
  /** `localhost` (the default), `127.0.0.1` or `[::1]`. */
  callbackHost?: string
  /** The provider's metadata, in place of discovery. */
  authServerMetadataUrl?: string
  /** The issuer that the provider's metadata has to name. */
  issuer?: string
  /** Space-separated. With these set, no others are asked for. */
  scopes?: string
  /** Replaces the resource indicator; `false` leaves it out. */
  resource?: string | false
  /** The provider checks PKCE with S256, though its metadata does not say so. */
  assumePkce?: boolean
  /** More parameters for the authorization URL, such as `prompt`. */
  authorizeParams?: Record<string, string>
}

type HeaderValues = Readonly<Record<string, string>>

export type Fetch = (url: string, init: RequestInit) => Promise<Response>

/** One sign-in to one server. Two names for one URL are two accounts. */
export interface Account {
  name: string
  url: string
  storage: SignInStorage
  settings?: SignInSettings
  /** Reads the PEM or JWK text of the key for `private_key_jwt`. */
  privateKey?: () => Promise<string>
  /** Sent with requests to the server's own origin only, for a server behind an access proxy. */
  headers?: HeaderValues | (() => Promise<HeaderValues>)
  /** Values to mask in error text. */
  secrets?: readonly string[]
  fetch?: Fetch
  /** Milliseconds since 1970. */
  now?: () => number
}

export const timeOf = (account: Account): number => (account.now ?? Date.now)()

/** Whether new tokens come from the client's own credentials. */
export function isMachine({ settings = {} }: Account, session?: SignIn): boolean {
  const grant = settings.grant ?? (session?.client.id === settings.clientId ? session?.grant : undefined)
  return grant === 'client_credentials'
}

/** Whether a machine finds the tokens of a person or of another client, from before its entry was changed. */
export function isAnothers({ settings = {} }: Account, { grant, client }: SignIn): boolean {
  const own = grant === 'client_credentials' && client.id === (settings.clientId ?? settings.clientMetadataUrl)
  return settings.grant === 'client_credentials' && !own
}

/** Sessions that a storage failed to save, with the access token of the stored one that each replaces. */
const unsaved = new WeakMap<Account, { replaces?: string; session: SignIn }>()

/** Has this account use `session` for as long as the storage holds the one before it. */
export function keepUnsaved(account: Account, before: SignIn | undefined, session: SignIn): void {
  const kept = unsaved.get(account)
  unsaved.set(account, { replaces: kept ? kept.replaces : before?.accessToken, session })
}

export async function readRecord(account: Account): Promise<SignInRecord> {
  const record = await account.storage.read(accountKey(account))
  const kept = unsaved.get(account)
  if (kept && kept.replaces === record.session?.accessToken) return { ...record, session: kept.session }
  unsaved.delete(account)
  return record
}

export async function writeRecord(account: Account, record: SignInRecord): Promise<void> {
  await account.storage.write(accountKey(account), record)
  unsaved.delete(account)
}

/** Runs `task` on the record as it is once the lock is held. */
export function withRecord<T>(account: Account, task: (record: SignInRecord) => Promise<T>): Promise<T> {
  return account.storage.exclusive(accountKey(account), 'change', async () => task(await readRecord(account)))
}

export function changeRecord(account: Account, change: (record: SignInRecord) => SignInRecord): Promise<void> {
  return withRecord(account, (record) => writeRecord(account, change(record)))
}

/** Keeps the secret of the client that `settings.clientId` names. */
export async function setClientSecret(account: Account, secret: string): Promise<void> {
  const clientId = account.settings?.clientId
  if (clientId === undefined) {
    throw new McpmoorError('usage', `"${account.name}" has no client ID for this secret`, {
      server: account.name,
      hint: 'set "oauth.clientId" in its entry, or name the client now',
      remedy: { action: 'give-client-id' },
    })
  }
  return changeRecord(account, (record) => ({ ...record, clientSecret: { clientId, secret } }))
}
