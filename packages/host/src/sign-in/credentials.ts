import { type TokenSource, tokenSource } from '@mcpmoor/oauth'
import type { Definition, Plan, RemoteLaunch } from '@mcpmoor/scopes'
import type { Shelf } from '@mcpmoor/store/credentials'
import type { HttpClient } from '@mcpmoor/transports/remote'
import { readSecrets } from './secrets.ts'
import { accountOf } from './server-account.ts'
import { shelfOf } from './server-shelf.ts'

/** What a connection needs of the store. For a server that has nothing stored, each is a look at one path. */
export interface Credentials {
  /** The stored values of those variables that have one. */
  secrets(names: string[]): Promise<Record<string, string>>
  /** It follows a login or logout by another process, and keeps a refused scope for the next login. */
  tokens(launch: RemoteLaunch, http?: HttpClient): TokenSource
  /** Differs after a login, a logout or a change of secret, but not after a refresh. It opens no keychain. */
  stamp(): Promise<string>
}

function stampOf(shelf: Shelf): string {
  try {
    return shelf
      .ids()
      .map((id) => shelf.label(id)?.stamp)
      .filter((stamp) => typeof stamp === 'string')
      .join()
  } catch {
    // Connecting reports it.
    return 'damaged'
  }
}

export function credentialsFor(plan: Plan, server: Definition): Credentials {
  let opened: Shelf | undefined
  const shelf = () => (opened ??= shelfOf(plan, server))
  return {
    secrets: (names) => (names.length === 0 ? Promise.resolve({}) : readSecrets(plan, server, shelf(), names)),
    tokens: (launch, http) => tokenSource(accountOf(server.name, shelf(), launch, http)),
    stamp: () => Promise.resolve(stampOf(shelf())),
  }
}
