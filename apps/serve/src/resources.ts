import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Host, type Listed, parseMention } from '@mcpmoor/host'
import type { Resource, ResourceTemplate, Signal } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'

// A resource keeps its URI, since results link to it by that. Only one that two servers list is given a prefix.

const PREFIXED = /^mcpmoor:([^:]+):(.+)$/s
const prefixed = (server: string, uri: string) => `mcpmoor:${encodeURIComponent(server)}:${uri}`

export interface Place {
  server: string
  uri: string
}

type Item = Listed<Resource | ResourceTemplate>

/** The items to list, where `key` is `uri` or `uriTemplate`. */
export function distinguished(items: Item[], key: string): RawJson[] {
  const uriOf = ({ definition }: Item) => String(definition.value[key])
  const counts = new Map<string, number>()
  for (const item of items) counts.set(uriOf(item), (counts.get(uriOf(item)) ?? 0) + 1)
  return items.map((item) => {
    const uri = uriOf(item)
    // A server must not be able to list a URI that leads to another.
    const plain = counts.get(uri) === 1 && !PREFIXED.test(uri) && !uri.startsWith('@')
    return plain ? item.definition : item.definition.with({ [key]: prefixed(item.server, uri) })
  })
}

/** Whether the fixed parts of a URI template all stand in `uri`, in order. */
function fits(template: string, uri: string): boolean {
  const [first = '', ...rest] = template.split(/\{[^{}]*\}/)
  if (rest.length === 0 || !uri.startsWith(first) || !uri.endsWith(rest.at(-1) ?? '')) return template === uri
  let at = first.length
  return rest.every((part) => (at = uri.indexOf(part, at)) >= 0 && (at += part.length) >= 0)
}

const schemeOf = (uri: string) => uri.slice(0, uri.indexOf(':') + 1)

/** The server that a URI belongs to. `linkedBy` is the server whose result gave this client the URI, if one did. */
export async function locate(host: Host, uri: string, linkedBy: string | undefined, signal?: Signal): Promise<Place> {
  const statuses = host.statuses()
  const [, encoded, inner] = PREFIXED.exec(uri) ?? []
  const named = statuses.find(({ name }) => encodeURIComponent(name) === encoded)
  if (named && inner) return { server: named.name, uri: inner }
  const mention = parseMention(
    uri,
    statuses.map(({ name }) => name),
  )
  if (mention) return mention
  const sole = linkedBy ?? (statuses.length === 1 ? statuses[0]?.name : undefined)
  if (sole !== undefined) return { server: sole, uri }

  const wanted = { signal, appPages: true }
  const [resources, templates] = await Promise.all([
    host.resources(undefined, wanted),
    host.resourceTemplates(undefined, wanted),
  ])
  const patterns = [...resources, ...templates].map(({ server, definition: { value } }) => ({
    server,
    text: String(value.uri ?? value.uriTemplate),
  }))
  const offering = host.statuses().filter(({ state }) => 'details' in state && state.details.capabilities.resources)
  const candidates = [
    patterns.filter(({ text }) => text === uri),
    patterns.filter(({ text }) => fits(text, uri)),
    patterns.filter(({ text }) => schemeOf(text) === schemeOf(uri)),
    offering.length === 1 ? offering.map(({ name }) => ({ server: name })) : [],
  ].find((found) => found.length > 0)
  const [server, ...others] = new Set(candidates?.map(({ server }) => server))
  if (server !== undefined && others.length === 0) return { server, uri }
  throw new McpmoorError(
    'unknown-resource',
    `${server === undefined ? 'no server offers' : 'several servers may offer'} ${uri.slice(0, 500)}`,
    {
      hint: `name the server, as in ${prefixed(server ?? 'SERVER', uri.slice(0, 500))}`,
    },
  )
}
