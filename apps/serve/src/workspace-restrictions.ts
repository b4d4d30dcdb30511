import type { Plan } from '@mcpmoor/scopes'
import { planFiles, type Restrictions } from '@mcpmoor/workspace-server'

/** What the workspace tools keep to. `plan` has the servers that the gateway does not serve too. */
export function restrictionsOf(plan: Plan): Restrictions {
  return { cwd: plan.folders.launch, rules: plan.permissionSources ?? [plan.permissions], ...planFiles(plan) }
}
