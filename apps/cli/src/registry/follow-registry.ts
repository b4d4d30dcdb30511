import { type CredentialStore, credentialsFor } from '@mcpmoor/credentials'
import { McpmoorError, oneLine, shellWord } from '@mcpmoor/diagnostics'
import type { Draft } from '@mcpmoor/host/lock'
import type { Plan, PlannedServer, WritableScope } from '@mcpmoor/loader'
import { movedTo } from '@mcpmoor/registry'
import { namedVariables } from '@mcpmoor/scopes'
import type { Invocation } from '../framework/context.ts'
import { forgetEntry } from '../sign-in/deleted-credentials.ts'
import { whileInstalling } from './installed-bundles.ts'
import { lookUp, recordedRegistry } from './offer.ts'
import { saveLocked } from './save-locked.ts'

/**
 * Moves a server that came from a registry to the version that the registry names now, with its secrets, and locks it
 * anew. It gives nothing if the entry stays as it is.
 */
export async function followRegistry(
  cli: Invocation,
  plan: Plan,
  server: PlannedServer,
  store?: CredentialStore,
): Promise<{ server: PlannedServer; draft: Draft } | undefined> {
  const { name, scope, file, entry, verdict } = server
  const { registry: id, url, version } = entry.addedFrom ?? {}
  if (!id || verdict.kind !== 'ready' || !['local', 'project', 'user'].includes(scope)) return undefined
  // The same ID may be somebody else's in another registry.
  if (url !== recordedRegistry(cli)) {
    const wanted = url ? `set MCPMOOR_REGISTRY_URL to ${url}` : 'unset MCPMOOR_REGISTRY_URL'
    return void cli.out.warn(oneLine(`"${name}" came from another registry; to look for a newer version, ${wanted}`))
  }
  const listing = await lookUp(cli, id).catch((error: unknown) => {
    // A registry that is down must not keep the user from accepting changed tools.
    if (!(error instanceof McpmoorError) || !['connection-failed', 'timeout'].includes(error.code)) throw error
    cli.out.warn(`"${name}" stays at its version: ${error.message}`)
  })
  if (!listing) return undefined
  const latest = oneLine(listing.version)
  if (latest === version) return undefined
  const moved = entry.type === 'stdio' && movedTo(listing, entry)
  if (!moved) {
    const again = ['mcpmoor', 'add', name, '-s', scope, '--replace', '--registry', id].map(shellWord).join(' ')
    return void cli.out.warn(oneLine(`${id} is at version ${latest} now; to get that, run: ${again}`))
  }

  const secrets = new Map(Object.entries(await credentialsFor(plan, server, store).secrets(namedVariables(server))))
  const next = { ...moved.entry, addedFrom: { ...entry.addedFrom, version: latest } }
  const request = { name, scope: scope as WritableScope, entry: next, replace: true, allowSecrets: true }
  const sha256 = 'package' in moved.source ? moved.source.package.fileSha256 : undefined
  const { added, lock } = await whileInstalling(cli, name, () =>
    saveLocked(cli, plan, request, { secrets, sha256, store }),
  )
  await forgetEntry(cli, { name, scope, file, entry }, store)
  cli.out.note(oneLine(`Moved "${name}" to version ${latest} of ${id}, in ${added.file}`))
  return lock && { server: { ...server, entry: added.entry }, draft: lock.draft }
}
