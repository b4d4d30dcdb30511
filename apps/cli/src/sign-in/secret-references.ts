import type { Entry } from '@mcpmoor/config'
import { findLiteralSecrets } from '@mcpmoor/config/internal'

/** The fields in which a reference is expanded. */
const EXPANDED = ['command', 'args', 'env', 'url', 'headers']

/** The secrets that a reference can stand for. One that is part of another goes with that one. */
export function storableSecrets(entry: Entry) {
  const found = findLiteralSecrets(entry).filter(({ path }) => EXPANDED.includes(String(path[0])))
  return found.filter(
    ({ field, value }) =>
      !found.some((other) => other.field === field && other.value !== value && other.value.includes(value)),
  )
}

/**
 * The entry with a reference in place of each literal secret. The variables carry the server's name: the environment
 * wins over the store, so a common name such as `API_KEY` could one day send another service's key.
 */
export function withReferences(name: string, entry: Entry, isSet: (variable: string) => boolean) {
  const copy = structuredClone(entry)
  const secrets = new Map<string, string>()
  const taken = (variable: string) =>
    secrets.has(variable) ||
    isSet(variable) ||
    variable === 'MCP_CLIENT_SECRET' ||
    JSON.stringify(entry).includes(`\${${variable}`)

  for (const { path, value } of storableSecrets(entry)) {
    const key = path.at(-1) ?? ''
    const named = path.length > 1 && typeof key === 'string' && !/^authorization$/i.test(key)
    const wish = `MCP_${name}_${named ? key : 'TOKEN'}`.toUpperCase().replace(/\W/g, '_')
    let variable = wish
    for (let count = 2; taken(variable); count++) variable = `${wish}_${count}`
    secrets.set(variable, value)

    const holder = (path.length > 1 ? Reflect.get(copy, path[0] ?? '') : copy) as Record<string | number, string>
    // Splitting at the references keeps a short secret from matching inside one of their names.
    holder[key] = (holder[key] ?? '')
      .split(/(\$\{\w+)/)
      .map((part, index) => (index % 2 ? part : part.replaceAll(value, () => `\${${variable}}`)))
      .join('')
  }
  return { entry: copy, secrets }
}
