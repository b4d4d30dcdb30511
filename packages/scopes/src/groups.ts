import type { Group, RateLimit } from '@mcpmoor/config'
import { isObject } from '@mcpmoor/raw-json'
import { glob } from './glob.ts'
import type { Layers } from './layers.ts'
import type { GroupRules, Plan } from './plan.ts'
import { changePlan } from './sealed.ts'
import { toolAccess } from './tool-access.ts'

/** The group that every user is in. */
const EVERYONE = '*'

type Kind = 'allow' | 'ask' | 'deny'
type Claims = Record<string, unknown>

/** The groups and rate limits of the settings. A file that may not grant keeps only what restricts. */
export function groupParts({ all, granting, managed }: Layers): Pick<Plan, 'groups' | 'rateLimits'> {
  const mayAllow = managed.some(({ settings }) => settings.allowManagedPermissionRulesOnly) ? managed : granting
  const groups = all.flatMap((layer): GroupRules[] => {
    const { groups, groupsClaim } = layer.settings
    if (!groups) return []
    // Only a managed file can say which claim the rules of a managed file are matched against.
    const naming = layer.source === 'managed' ? managed : granting
    const claim = groupsClaim ?? naming.findLast(({ settings }) => settings.groupsClaim)?.settings.groupsClaim
    return [{ claim: claim ?? 'groups', groups, grants: mayAllow.includes(layer) }]
  })
  const rateLimits = all.flatMap(({ settings }) => settings.rateLimits ?? [])
  return { ...(groups.length > 0 && { groups }), ...(rateLimits.length > 0 && { rateLimits }) }
}

/** A claim's name may hold dots, as a URL does. Otherwise they lead into an object, as in `realm_access.roles`. */
function namesIn(claims: Claims, claim: string): { sure: string[]; possible: string[] } {
  const value = claims[claim] ?? claim.split('.').reduce<unknown>((at, key) => isObject(at) && at[key], claims)
  if (typeof value !== 'string') return { sure: Array.isArray(value) ? value.map(String) : [], possible: [] }
  // Some providers write one name as plain text, and some join several with commas or spaces.
  const [listed, words] = [[value, ...value.split(/\s*,\s*/)], value.split(/\s+/)]
  return ['scope', 'scp'].includes(claim) ? { sure: words, possible: [] } : { sure: listed, possible: words }
}

/** "Former admins" may be one group or two, so a user gets the restrictions of "admins" and nothing that it grants. */
const restrictionsOf = ({ permissions, rateLimits }: Group): Group => ({
  permissions: { ...permissions, allow: [] },
  rateLimits,
})

/** Entra leaves the groups out of a token when there are too many, and OpenID Connect lets any provider do so. */
export function lacksGroups({ groups = [] }: Plan, claims: Claims): boolean {
  const elsewhere = isObject(claims._claim_names) ? claims._claim_names : {}
  return groups.some(({ claim }) => claim in elsewhere || (claim === 'groups' && claims.hasgroups === true))
}

/** Whether the user of this plan may use a server. Only a plan from `planFor` rules any out. */
export const allowsServer = ({ serverLists = [], deniedServers }: Plan, name: string): boolean =>
  !deniedServers?.includes(name) && serverLists.every((patterns) => patterns.some((pattern) => glob(pattern)(name)))

function restricted(plan: Plan, memberships: Group[][]): Plan {
  const rules = plan.groups ?? []
  const joined = memberships.flat()
  const granted = memberships.filter((_, index) => rules[index]?.grants).flat()
  const rulesOf = (kind: Kind, groups: Group[]) => groups.flatMap(({ permissions }) => permissions?.[kind] ?? [])
  const added = { allow: rulesOf('allow', granted), ask: rulesOf('ask', joined), deny: rulesOf('deny', joined) }
  const withRules = (kind: Kind) => [...plan.permissions[kind], ...added[kind]]
  // Only a rule that covers every tool of a server covers one with no name.
  const byGroups = changePlan(plan, { servers: [], permissions: added })
  const isDenied = (name: string) => toolAccess(byGroups, { name }, '') === 'deny'
  const serverLists = memberships
    .filter((_, index) => Object.values(rules[index]?.groups ?? {}).some(({ servers }) => servers))
    .map((groups) => groups.flatMap(({ servers }) => servers ?? []))
  const rateLimits: RateLimit[] = [...(plan.rateLimits ?? []), ...joined.flatMap((group) => group.rateLimits ?? [])]
  const own = changePlan(plan, {
    permissions: { allow: withRules('allow'), ask: withRules('ask'), deny: withRules('deny') },
    rateLimits: rateLimits.length > 0 ? rateLimits : undefined,
    serverLists,
  })
  own.deniedServers = plan.servers.map(({ name }) => name).filter((name) => isDenied(name) || !allowsServer(own, name))
  own.servers = plan.servers.filter(({ name }) => allowsServer(own, name))
  return own
}

/** By plan: the plans that were made from it, by the claims of a token and by the names of the groups. */
const made = new WeakMap<Plan, { byClaims: WeakMap<Claims, Plan>; byGroups: Map<string, Plan> }>()

/** The plan as it holds for a user with these claims. Users of the same groups get the same object. */
export function planFor(plan: Plan, claims: Claims): Plan {
  if (!plan.groups) return plan
  let known = made.get(plan)
  if (!known) made.set(plan, (known = { byClaims: new WeakMap(), byGroups: new Map() }))
  const earlier = known.byClaims.get(claims)
  if (earlier) return earlier

  const unknown = lacksGroups(plan, claims)
  const memberships = plan.groups.map(({ claim, groups }) => {
    const { sure, possible } = namesIn(claims, claim)
    return Object.entries(groups).flatMap(([name, group]): [unknown, Group][] => {
      if (name === EVERYONE || sure.includes(name)) return [[name, group]]
      return possible.includes(name) ? [[{ possibly: name }, restrictionsOf(group)]] : []
    })
  })
  const key = unknown ? '' : JSON.stringify(memberships.map((groups) => groups.map(([name]) => name)))
  const groups = memberships.map((entries) => entries.map(([, group]) => group))
  const own =
    known.byGroups.get(key) ??
    (unknown ? changePlan(plan, { servers: [], serverLists: [[]] }) : restricted(plan, groups))
  known.byGroups.set(key, own)
  known.byClaims.set(claims, own)
  return own
}
