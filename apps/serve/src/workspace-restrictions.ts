import { type Plan, usersEnvironment } from '@mcpmoor/scopes'
import { hidingFiles, planFiles, type Restrictions, type WorkspaceOptions } from '@mcpmoor/workspace-server'

/** What the workspace tools keep to. `plan` has the servers that the gateway does not serve too. */
export function restrictionsOf(plan: Plan): Restrictions {
  return { cwd: plan.folders.launch, rules: plan.permissionSources ?? [plan.permissions], ...planFiles(plan) }
}

/** A user's shell runs any command that they like, so it does not run at all where the gateway's files cannot be hidden. */
export const usersShell = (plan: () => Plan): Pick<WorkspaceOptions, 'shellEnv' | 'launcher'> => ({
  shellEnv: usersEnvironment(plan()),
  launcher: () => hidingFiles(plan()),
})
