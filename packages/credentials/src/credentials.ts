import { accountKey, exchangingSource, type SubjectToken, type TokenSource, tokenSource } from '@mcpmoor/oauth'
import type { Definition, Plan, RemoteLaunch } from '@mcpmoor/scopes'
import type { CredentialStore } from '@mcpmoor/store/credentials'
import type { HttpClient } from '@mcpmoor/transports/remote'
import { readSecrets } from './secrets.ts'
import { accountOf } from './server-account.ts'
import { isDamage, type ServerStore, serverStore } from './server-store.ts'

/** What a connection needs of the store. For a server that has nothing stored, each is a look at one path. */
export interface Credentials {
  /** The stored values of those variables that have one. */
  secrets(names: string[]): Promise<Record<string, string>>
  /** It follows a login or logout by another process, and keeps a refused scope for the next login. `subject` is for a token exchange. */
  tokens(launch: RemoteLaunch, http?: HttpClient, subject?: () => Promise<SubjectToken | undefined>): TokenSource
  /** Whether a person's sign-in is stored. */
  isSignedIn(launch: RemoteLaunch): Promise<boolean>
  /** Whether tokens come from the client's own credentials, with no person. */
  isMachine(launch: RemoteLaunch): Promise<boolean>
  /** Differs after a login, a logout or a change of secret, but not after a refresh. It opens no keychain. */
  version(): Promise<string>
}

export function credentialsFor(plan: Plan, server: Definition, store?: CredentialStore): Credentials {
  let opened: ServerStore | undefined
  const stored = () => (opened ??= serverStore(plan, server, store))
  return {
    secrets: (names) => (names.length === 0 ? Promise.resolve({}) : readSecrets(plan, server, stored(), names)),
    tokens(launch, http, subject = () => Promise.resolve(undefined)) {
      const account = accountOf(server.name, stored(), launch, http)
      return launch.oauth?.grant === 'token_exchange' ? exchangingSource(account, subject) : tokenSource(account)
    },
    async isSignedIn(launch) {
      const account = accountOf(server.name, stored(), launch)
      return (await account.storage.read(accountKey(account))).session?.grant === 'authorization_code'
    },
    async isMachine(launch) {
      const { grant, clientId } = launch.oauth ?? {}
      if (grant !== undefined || clientId === undefined) return grant === 'client_credentials'
      // With no grant in the entry, the login chose one. Connecting reports any damage.
      const account = accountOf(server.name, stored(), launch)
      const record = await account.storage.read(accountKey(account)).catch(() => undefined)
      return record?.session?.grant === 'client_credentials' && record.session.client.id === clientId
    },
    version() {
      const { store, group } = stored()
      // Connecting reports the damage.
      return store.version(group).catch((error: unknown) => {
        if (isDamage(error)) return 'damaged'
        throw error
      })
    },
  }
}
