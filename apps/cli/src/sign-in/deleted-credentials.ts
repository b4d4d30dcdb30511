import type { CredentialStore, LogoutResult } from '@mcpmoor/credentials'
import { forget, type Forgotten, type PlannedServer } from '@mcpmoor/loader'
import type { Invocation } from '../framework/context.ts'
import { planOptions } from '../servers/plan-options.ts'

/** What a logout did, for a person. */
export function deletionLines(
  name: string,
  { signedOut, revoked, clientSecretDeleted, secrets }: LogoutResult,
): string[] {
  return [
    signedOut && `Signed out of "${name}"${revoked ? '; the provider revoked the tokens' : ''}`,
    clientSecretDeleted && `Deleted the client secret of "${name}"`,
    secrets.length > 0 && `Deleted the stored secrets of "${name}": ${secrets.join(', ')}`,
  ].filter((line) => line !== false)
}

/** Deletes what was stored for an entry that is gone, unless another uses it. Gives the lines that say so. */
export async function forgetEntry(
  cli: Invocation,
  gone: Pick<PlannedServer, 'name' | 'scope' | 'file' | 'entry'>,
  store?: CredentialStore,
): Promise<{ credentials: Forgotten['outcome']; lines: string[] }> {
  const forgotten = await cli.out.progress.during(
    'Signing out',
    forget(planOptions(cli), gone, { signal: cli.signal, store }),
  )
  const credentials = forgotten.outcome
  if (forgotten.outcome === 'nothing-stored') return { credentials, lines: [] }
  if (forgotten.outcome === 'kept') {
    return {
      credentials,
      lines: [`Kept its sign-in and secrets for the "${gone.name}" in ${forgotten.file ?? 'use here'}`],
    }
  }
  for (const warning of forgotten.warnings) cli.out.warn(warning)
  return { credentials, lines: deletionLines(gone.name, forgotten) }
}
