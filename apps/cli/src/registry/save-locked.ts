import { existsSync } from 'node:fs'
import path from 'node:path'
import { type CredentialStore, setSecret } from '@mcpmoor/credentials'
import { type Added, type AddRequest, addServer, type Plan } from '@mcpmoor/loader'
import { resolveLaunch } from '@mcpmoor/scopes'
import { realPath } from '@mcpmoor/store/internal'
import type { Invocation } from '../framework/context.ts'
import { type PreparedLock, prepareLock } from '../lock/lock-new-server.ts'
import { planOptions } from '../servers/plan-options.ts'
import { forgetEntry } from '../sign-in/deleted-credentials.ts'

interface Steps {
  secrets: ReadonlyMap<string, string>
  /** Runs once the name and the policy allow the server. */
  install?: () => Promise<void>
  /** The digest of its npm package. */
  sha256?: string
  /** Whether to save a server that does not start, with its tools held. */
  mayFail?: boolean
  /** Where the secrets go, if not to this machine's own store. */
  store?: CredentialStore
}

/** Secrets belong to the real path of the entry's file, which may be about to be made. */
const futurePath = (file: string) =>
  existsSync(file) ? file : path.join(realPath(path.dirname(file)), path.basename(file))

/**
 * Installs, locks and saves a server. Its entry is written last, in one step, so until then every reader finds the old
 * entry, with its own lock and files.
 */
export async function saveLocked(
  cli: Invocation,
  plan: Plan,
  request: AddRequest,
  { secrets, install, sha256, mayFail, store }: Steps,
): Promise<{ added: Added; lock?: PreparedLock }> {
  const options = planOptions(cli)
  const { name, scope, file, entry } = await addServer(options, { ...request, dryRun: true })
  const server = { name, scope, file, entry }
  const values = Object.fromEntries(secrets)
  // The policy has a say in what the secrets make of the entry, too.
  resolveLaunch(plan, server, values)
  await install?.()
  const lock = entry.type === 'stdio' ? await prepareLock(cli, server, { secrets: values, sha256, mayFail }) : undefined
  cli.signal.throwIfAborted()

  const owner = { ...server, file: futurePath(file) }
  async function save() {
    for (const [variable, value] of secrets) await setSecret(plan, owner, variable, value, store)
    return addServer(options, request)
  }
  try {
    return { added: await (lock ? lock.commit(save) : save()), lock }
  } catch (error) {
    if (secrets.size > 0) await forgetEntry(cli, owner, store).catch(() => {})
    throw error
  }
}
