import type { Group, RateLimit } from '@mcpmoor/config'
import { isObject } from '@mcpmoor/raw-json'
import { glob } from './glob.ts'
import type { Layers } from './layers.ts'
import type { GroupRules, Plan } from './plan.ts'
import { changePlan } from './sealed.ts'

/** The group that every user is in. */
const EVERYONE = '*'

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
function namesIn(claims: Claims, claim: string): unknown[] {
  const value = claims[claim] ?? claim.split('.').reduce<unknown>((at, key) => isObject(at) && at[key], claims)
  // Some providers write one name as plain text, and some join several with commas or spaces.
  if (typeof value === 'string') return [value, ...value.split(/\s*,\s*/), ...value.split(/\s+/)]
  return Array.isArray(value) ? value.map(String) : []
}

/** Entra leaves the groups out of a token when there are too many, and OpenID Connect lets any provider do so. */
export function lacksGroups({ groups = [] }: Plan, claims: Claims): boolean {
  const elsewhere = isObject(claims._claim_names) ? claims._claim_names : {}
  return groups.some(({ claim }) => claim in elsewhere || (claim === 'groups' && claims.hasgroups === true))
}

/** Whether the user of this plan may use a server. Only a plan from `planFor` rules any out. */
export const allowsServer = ({ serverLists = [] }: Plan, name: string): boolean =>
  serverLists.every((patterns) => patterns.some((pattern) => glob(pattern)(name)))

function restricted(plan: Plan, memberships: Group[][]): Plan {
  const rules = plan.groups ?? []
  const joined = memberships.flat()
  const granted = memberships.filter((_, index) => rules[index]?.grants).flat()
  const withRules = (kind: 'allow' | 'ask' | 'deny', groups: Group[]) => [
    ...plan.permissions[kind],
    ...groups.flatMap(({ permissions }) => permissions?.[kind] ?? []),
  ]
  const serverLists = memberships
    .filter((_, index) => Object.values(rules[index]?.groups ?? {}).some(({ servers }) => servers))
    .map((groups) => groups.flatMap(({ servers }) => servers ?? []))
  const rateLimits: RateLimit[] = [...(plan.rateLimits ?? []), ...joined.flatMap((group) => group.rateLimits ?? [])]
  const own = changePlan(plan, {
    permissions: { allow: withRules('allow', granted), ask: withRules('ask', joined), deny: withRules('deny', joined) },
    rateLimits: rateLimits.length > 0 ? rateLimits : undefined,
    serverLists,
  })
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
    const names = namesIn(claims, claim)
    return Object.entries(groups).filter(([name]) => name === EVERYONE || names.includes(name))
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
