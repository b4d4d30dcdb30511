import type { ServerRule } from '@mcpmoor/config'
import type { Diagnostic } from '@mcpmoor/diagnostics'
import { expand, lookupIn } from '@mcpmoor/env'
import { fromRepository, type Layers, mergeVariables } from './layers.ts'
import type { SettingsLayer } from './snapshot.ts'
import { matchesUrl } from './url-pattern.ts'

/** What is really started or contacted. */
export type Target = { url: string } | { command: string[] }

/** The allow and deny lists, expanded. */
export interface Policy {
  denied: { rule: ServerRule; place: string }[]
  /** Absent when no file has an allow list. */
  allowed?: { rules: { rule: ServerRule; ignored: boolean }[]; places: string[] }
}

/** One label, name or number: a value that cannot add a wildcard to a URL, or move the borders of its parts. */
const PLAIN_VALUE = /^[\w~-]+(\.[\w~-]+)*(:\d+)?$/

function matches(rule: ServerRule, name: string, target: Target, denies: boolean): boolean {
  if ('serverName' in rule) return rule.serverName === name
  if ('serverUrl' in rule) return 'url' in target && matchesUrl(rule.serverUrl, target.url, { denies })
  const { serverCommand } = rule
  if (!('command' in target) || target.command.length !== serverCommand.length) return false
  return target.command.every((word, index) => word === serverCommand[index])
}

/** Lists join, which widens them. So a repository's list counts only where there is no other. */
function allowingLayers({ all, managed }: Layers): SettingsLayer[] {
  const managedOnly = managed.some(({ settings }) => settings.allowManagedMcpServersOnly)
  const listing = (managedOnly ? managed : all).filter(({ settings }) => settings.allowedMcpServers)
  return listing.every(fromRepository) ? listing : listing.filter((layer) => !fromRepository(layer))
}

const placeOf = ({ file }: SettingsLayer) => file ?? '--settings'

/** Joins `allowedMcpServers` and `deniedMcpServers`. No repository has a say in the variables that they use. */
export function makePolicy(
  layers: Layers,
  env: Readonly<Record<string, string | undefined>>,
  ignoreCase: boolean,
): { policy: Policy; diagnostics: Diagnostic[] } {
  const envOf = (list: SettingsLayer[]) => list.map(({ settings }) => settings.env)
  const lookup = (...tables: Parameters<typeof mergeVariables>[0]) =>
    lookupIn(mergeVariables(tables, ignoreCase), { ignoreCase })
  const managed = lookup(...envOf(layers.managed))
  const forAllowing = lookup(env, ...envOf(layers.managed))
  const forDenying = lookup(...envOf(layers.own), env, ...envOf(layers.managed))
  const expanded = (rule: ServerRule, variables: typeof managed): ServerRule => {
    if ('serverUrl' in rule) return { serverUrl: expand(rule.serverUrl, variables).text }
    return 'serverName' in rule
      ? rule
      : { serverCommand: rule.serverCommand.map((word) => expand(word, variables).text) }
  }

  const denied = layers.all.flatMap((layer) =>
    (layer.settings.deniedMcpServers ?? []).map((rule) => ({
      place: placeOf(layer),
      rule: expanded(rule, forDenying),
    })),
  )
  const allowing = allowingLayers(layers)
  const diagnostics: Diagnostic[] = []
  const rules = allowing.flatMap(({ file, settings }) =>
    (settings.allowedMcpServers ?? []).map((rule) => {
      const used = 'serverUrl' in rule ? [...expand(rule.serverUrl, forAllowing).used] : []
      const [reshaping] = used.find(([name, value]) => managed(name) === undefined && !PLAIN_VALUE.test(value)) ?? []
      if (reshaping === undefined) return { rule: expanded(rule, forAllowing), ignored: false }
      const message = `an "allowedMcpServers" URL is ignored: the value of ${reshaping} would change its scheme, host or path`
      diagnostics.push({ severity: 'warning', code: 'ignored-rule', message, hint: 'write that part out', file })
      return { rule, ignored: true }
    }),
  )

  const allowed = allowing.length > 0 ? { rules, places: allowing.map(placeOf) } : undefined
  return { policy: { denied, allowed }, diagnostics }
}

/** Why the allow and deny lists block a server; `undefined` when they do not. */
export function refusalBy({ denied, allowed }: Policy, name: string, target: Target): string | undefined {
  const denial = denied.find(({ rule }) => matches(rule, name, target, true))
  if (denial) return `denied by "deniedMcpServers" in ${denial.place}`
  if (!allowed) return undefined
  // Anyone can choose a name, so it stops counting once the list says what may run or be reached.
  const strict = allowed.rules.filter(({ rule }) => ('url' in target ? 'serverUrl' : 'serverCommand') in rule)
  const candidates = strict.length > 0 ? strict : allowed.rules
  if (candidates.some(({ rule, ignored }) => !ignored && matches(rule, name, target, false))) return undefined
  return `not allowed by "allowedMcpServers" in ${allowed.places.join(' and ')}`
}
