import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Plan } from '@mcpmoor/scopes'
import type { CredentialStore } from '@mcpmoor/store/credentials'

/** Takes out the warnings about missing variables that a stored secret fills. It reads no secret. */
export async function dropFilledWarnings(plan: Plan, store?: CredentialStore): Promise<void> {
  const warnings = plan.diagnostics.filter(({ code }) => code === 'missing-variable')
  if (warnings.length === 0 || !(store ?? existsSync(path.join(plan.folders.state, 'credentials')))) return
  const { listSecrets } = await import('@mcpmoor/credentials')
  for (const server of plan.servers) {
    const own = warnings.filter((warning) => warning.server === server.name)
    // Damage is reported on connecting.
    const stored = own.length === 0 ? [] : await listSecrets(plan, server, store).catch(() => [])
    const filled = own.filter(({ message }) => stored.some(({ name }) => message.includes(` variable ${name},`)))
    plan.diagnostics = plan.diagnostics.filter((diagnostic) => !filled.includes(diagnostic))
  }
}
