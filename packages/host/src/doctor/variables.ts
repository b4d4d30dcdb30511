import { type Plan, type PlannedServer, resolveLaunch } from '@mcpmoor/scopes'
import { listSecrets } from '../sign-in/secrets.ts'

/** The variables that an entry needs, and that neither the environment nor a stored secret supplies. */
export async function unfilledVariables(plan: Plan, server: PlannedServer): Promise<string[]> {
  const { missing } = resolveLaunch(plan, server)
  // A store that cannot be read fills nothing, and says so itself on connecting.
  const stored = missing.length > 0 ? await listSecrets(plan, server).catch(() => []) : []
  return missing.filter((name) => !stored.some((secret) => secret.name === name))
}
