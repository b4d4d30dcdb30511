import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { accountKey } from '@mcpmoor/oauth'
import { type Definition, isPersonal, type Plan, variablesOf } from '@mcpmoor/scopes'
import { realPath } from '@mcpmoor/store/internal'
import { type CredentialStore, hashKey, openCredentialStore, systemKeychain } from '@mcpmoor/store/credentials'

type Named = Pick<Definition, 'name' | 'entry'>

/** Equal for remote entries that share what is stored, whatever their scope or project. */
export const remoteIdentity = ({ name, entry }: Named) =>
  entry.type === 'stdio' ? undefined : accountKey({ name, url: entry.url })

/** `node server.js` is another program in another project, so a stdio server is also known by where it is declared. */
function identityOf({ folders }: Plan, server: Definition): unknown {
  const { name, entry, scope, file, plugin } = server
  if (entry.type !== 'stdio') return remoteIdentity(server)
  const declaredIn = plugin?.id ?? (file && realPath(file))
  return [name, declaredIn, scope === 'local' || !declaredIn ? folders.root : '', entry.command, entry.args ?? []]
}

/** The files and keychain of the user who runs this program. */
export function defaultStore(plan: Plan): CredentialStore {
  const off = /^(off|0|false|no)$/i.test(variablesOf(plan).MCPMOOR_KEYCHAIN ?? '')
  return openCredentialStore(path.join(plan.folders.state, 'credentials'), off ? undefined : systemKeychain())
}

/** The place in a store of all that is kept for one server. */
export interface ServerStore {
  store: CredentialStore
  group: string
  /** For a user's own server whose entry names a client: the operator's group, which holds that client's secret. */
  clientGroup?: string
}

/**
 * All that is stored for a name and an endpoint as written. Each credential is further bound to what that expands to.
 * The default store is the user's files and keychain.
 */
export function serverStore(plan: Plan, server: Definition, store = defaultStore(plan)): ServerStore {
  const operators = () => hashKey(identityOf(plan, server))
  if (!isPersonal(plan, server)) return { store, group: operators() }
  const { name, entry } = server
  const namesClient = entry.type !== 'stdio' && entry.oauth?.clientId !== undefined
  // A user's key outlasts a new version of the operator's program, and is found by replicas whose paths differ.
  const group = hashKey('user', plan.user, remoteIdentity(server) ?? name)
  return { store, group, clientGroup: namesClient ? operators() : undefined }
}

export const isDamage = (error: unknown): error is McpmoorError =>
  error instanceof McpmoorError && error.code === 'damaged-state'

/** Says whose credentials are damaged, since the file's name does not, and how to start afresh. */
export async function explained<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (!isDamage(error)) throw error
    throw new McpmoorError(error.code, `What is stored for "${name}" cannot be used: ${error.message}`, {
      server: name,
      hint: `${error.hint?.replace(/, or .*/, '')}, or discard it by signing out`,
      remedy: { action: 'sign-out', server: name },
    })
  }
}
