import { valueAt } from '@mcpmoor/config/internal'
import { isObject } from '@mcpmoor/raw-json'
import type { Fields } from './fields.ts'
import type { Dialect } from './variables.ts'

/** VS Code's rules, by the group that each stands in. Of those for a whole file, only the denying ones count. */
const GROUPS = {
  allowWrite: 'filesystem',
  denyWrite: 'filesystem',
  denyRead: 'filesystem',
  allowedDomains: 'network',
  deniedDomains: 'network',
}

/** The `sandbox` of an entry, from VS Code's settings or from our own. What is malformed is passed on, for the check to name. */
export function translateSandbox(
  fields: Fields,
  dialect: Dialect,
  text: (value: unknown) => unknown,
  note: (message: string) => void,
): unknown {
  const [enabled, given] = [fields.take('sandboxEnabled'), fields.take('sandbox')]
  const isGrouped = isObject(given) && Object.values(GROUPS).some((group) => group in given)
  if (enabled === undefined && !isGrouped) return given
  if (enabled === undefined || /^false$/i.test(JSON.stringify(enabled).replaceAll('"', ''))) return undefined
  if (
    given !== undefined &&
    (!isObject(given) || Object.keys(given).some((key) => !Object.values(GROUPS).includes(key)))
  )
    return given || null

  const rules = Object.entries(GROUPS).flatMap(([rule, group]) => {
    const lists = [given, ...(rule.startsWith('den') ? [dialect.sandbox] : [])].map(
      (from) => valueAt(from, [group, rule]) ?? [],
    )
    const items = lists.flat().map((item: unknown) => (group === 'filesystem' ? text(item) : item))
    // There a server has no network unless it is given some.
    return items.length > 0 || rule === 'allowedDomains' ? [[rule, items] as const] : []
  })
  note('its sandbox was carried; here it may also write to its roots, and read no credentials')
  return Object.fromEntries(rules)
}
