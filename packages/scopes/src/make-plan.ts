import { approvals, grantOf } from './approval.ts'
import { declaringFolder, envFilePath, lookupFor } from './context.ts'
import { groupParts } from './groups.ts'
import { mergeVariables, settingsParts, sortLayers } from './layers.ts'
import type { Definition, Plan } from './plan.ts'
import { makePolicy, refusalBy } from './policy.ts'
import { chooseByPrecedence } from './precedence.ts'
import { seal } from './sealed.ts'
import type { Snapshot } from './snapshot.ts'
import { targetOf } from './target.ts'
import { type ServerCandidate, verdictOf } from './verdict.ts'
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
  const pluginIds = new Set(snapshot.definitions.flatMap(({ plugin }) => plugin?.id ?? []))
  const pluginOptions = Object.fromEntries([...pluginIds].map((id) => [id, optionsOf(id)]))
  const envFiles = Object.fromEntries(
    [...(snapshot.envFiles ?? [])].flatMap(([file, read]) => (typeof read === 'object' ? [[file, read] as const] : [])),
  )
  const content = { variables, settingsEnv, envFiles, pluginOptions, policy, ignoreCase }
  const source = seal({ folders }, content)

  const candidateOf = (given: Definition): ServerCandidate => {
    const read = snapshot.envFiles?.get(envFilePath(source, given) ?? '')
    const target = targetOf(given.entry, lookupFor(source, given))
    const mayHaveGrant = snapshot.grants?.some(({ name }) => name === given.name)
    return {
      definition: {
        ...given,
        ...(snapshot.record?.standIns?.includes(given.name) && { standIn: true }),
        trusted: trustedFolders.includes(declaringFolder(given, folders)),
        granted: mayHaveGrant ? grantOf(given, snapshot).variables : [],
      },
      target,
      refusal: refusalBy(policy, given.name, target),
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

  const fields = {
    ...chooseByPrecedence(candidates, (candidate) => verdictOf(candidate, snapshot, layers)),
    diagnostics: [],
    unreadable: snapshot.unreadable ?? [],
    rulesUnknown: snapshot.unknown?.find(({ blocks }) => blocks === 'all')?.reason,
    inputs: snapshot.inputs ?? [],
    folders,
    trusted,
    enabledBuiltIns: snapshot.record?.enabledMcpServers ?? [],
    ...settingsParts(layers, snapshot),
    ...groupParts(layers),
    addDirs: snapshot.addDirs ?? [],
  }
  const plan: Plan = seal(fields, content)
  const warnings = plan.servers.flatMap((server) => serverWarnings(plan, server))
  plan.diagnostics = [...(snapshot.diagnostics ?? []), ...policyNotes, ...warnings]
  return plan
}
