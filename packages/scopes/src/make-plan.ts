import { approvals } from './approval.ts'
import { declaringFolder, lookupFor, withContext } from './context.ts'
import { envFilePath } from './launch.ts'
import { mergeVariables, settingsParts, sortLayers } from './layers.ts'
import type { Definition, Plan } from './plan.ts'
import { makePolicy } from './policy.ts'
import { choose } from './precedence.ts'
import type { Snapshot } from './snapshot.ts'
import { targetOf } from './target.ts'
import { type Candidate, verdictOf } from './verdict.ts'
import { serverWarnings } from './warnings.ts'

/**
 * Says, for each server, where it came from, what it hides and whether it may start. It reads no file and no variable.
 *
 * @example makePlan({ folders, env: {}, definitions: [{ name: 'a', scope: 'user', entry }] }).servers[0].verdict
 */
export function makePlan(snapshot: Snapshot): Plan {
  const { folders, env, trustedFolders = [], platform = process.platform } = snapshot
  const ignoreCase = platform === 'win32'
  const trusted = trustedFolders.includes(folders.root)
  const layers = sortLayers(snapshot.settings ?? [], trusted)
  const settingsEnv = mergeVariables(
    layers.granting.map(({ settings }) => settings.env),
    ignoreCase,
  )
  const variables = mergeVariables([env, settingsEnv], ignoreCase)
  const { policy, diagnostics: policyNotes } = makePolicy(layers, env, ignoreCase)
  const approvalOf = approvals(snapshot, layers)

  const optionsOf = (id: string) => {
    const given = layers.own.map(({ settings }) => settings.pluginOptions?.[id])
    return mergeVariables([snapshot.pluginDefaults?.get(id), ...given], false)
  }
  const candidateOf = (given: Definition): Candidate => {
    const read = snapshot.envFiles?.get(envFilePath({ folders, variables }, given) ?? '')
    const definition = withContext(
      { ...given },
      {
        envFile: typeof read === 'object' ? read : undefined,
        settingsEnv,
        pluginOptions: given.plugin && optionsOf(given.plugin.id),
        trusted: trustedFolders.includes(declaringFolder(given, folders)),
        ignoreCase,
        policy,
      },
    )
    return {
      definition,
      target: targetOf(given.entry, lookupFor({ folders, variables }, definition)),
      unapproved: given.scope === 'project' ? approvalOf(given) : undefined,
      envFileProblem: typeof read === 'string' ? read : undefined,
    }
  }

  const connectorsOff =
    layers.all.some(({ settings }) => settings.disableClaudeAiConnectors) ||
    /^(false|0|no|off)$/i.test(variables.ENABLE_CLAUDEAI_MCP_SERVERS ?? '')
  const candidates = snapshot.definitions
    .filter(({ scope }) => scope !== 'connector' || !connectorsOff)
    .map(candidateOf)

  const plan: Plan = {
    ...choose(candidates, (candidate) => verdictOf(candidate, snapshot, layers)),
    diagnostics: [],
    unreadable: snapshot.unreadable ?? [],
    inputs: snapshot.inputs ?? [],
    folders,
    trusted,
    enabledBuiltIns: snapshot.record?.enabledMcpServers ?? [],
    ...settingsParts(layers, snapshot),
    variables,
  }
  const warnings = plan.servers.flatMap((server) => serverWarnings(plan, server))
  plan.diagnostics = [...(snapshot.diagnostics ?? []), ...policyNotes, ...warnings]
  return Object.defineProperty(plan, 'variables', { enumerable: false })
}

/** A copy of a plan with some fields replaced. Spreading a plan would lose its `variables`. */
export function changePlan(plan: Plan, changes: Partial<Plan>): Plan {
  return Object.defineProperty({ ...plan, variables: plan.variables, ...changes }, 'variables', { enumerable: false })
}
