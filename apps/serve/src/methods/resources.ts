import { McpmoorError } from '@mcpmoor/diagnostics'
import { type ContextOptions, type Host, type Listed, type ListOptions, parseMention } from '@mcpmoor/host'
import type { Resource, ResourceTemplate } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { adaptResource } from '@mcpmoor/tool-schema'
import { isQualified, nested, prefixed, unqualified } from './qualified.ts'

// A resource keeps its URI, since results link to it by that. Only one that two servers list is given a prefix.

export interface ResourceLocation {
  server: string
  uri: string
}

type Item = Listed<Resource | ResourceTemplate>

/** The items to list, where `key` is `uri` or `uriTemplate`. `isShared` knows of URIs that are in no list. */
export function distinguished(items: Item[], key: string, isShared: (uri: string) => boolean): RawJson[] {
  const uriOf = ({ definition }: Item) => String(definition.value[key])
  const counts = new Map<string, number>()
  for (const item of items) counts.set(uriOf(item), (counts.get(uriOf(item)) ?? 0) + 1)
  return items.map((item) => {
    const uri = uriOf(item)
    const plain = counts.get(uri) === 1 && !isQualified(uri) && !isShared(uri)
    const definition = adaptResource(item.definition)
    return plain
      ? definition
      : definition.with({ [key]: (/^(ui|skill):/.test(uri) ? nested : prefixed)(item.server, uri) })
  })
}

/** Whether the fixed parts of a URI template all stand in `uri`, in order. */
function fits(template: string, uri: string): boolean {
  const [first = '', ...rest] = template.split(/\{[^{}]*\}/)
  if (rest.length === 0 || !uri.startsWith(first) || !uri.endsWith(rest.at(-1) ?? '')) return template === uri
  let at = first.length
  return rest.every((part) => (at = uri.indexOf(part, at)) >= 0 && (at += part.length) >= 0)
}

/** The servers that have resources. One that is not connected may have, and counts unless `surely` is set. */
const offering = (host: Host, surely = false) =>
  host
    .statuses()
    .filter(({ state }) => ('details' in state ? state.details.capabilities.resources : !surely))
    .map(({ name }) => name)

const schemeOf = (uri: string) => uri.slice(0, uri.indexOf(':') + 1)

/** The servers that list each URI, and those that list each template. */
type Index = [resources: Map<string, string[]>, templates: Map<string, string[]>]

async function indexOf(host: Host, wanted: ListOptions): Promise<Index> {
  const byText = (items: Item[], key: string) => {
    const servers = new Map<string, string[]>()
    for (const { server, definition } of items) {
      const text = String(definition.value[key])
      servers.set(text, [...(servers.get(text) ?? []), server])
    }
    return servers
  }
  const options = { ...wanted, appPages: true }
  const [resources, templates] = await Promise.all([
    host.resources(undefined, options),
    host.resourceTemplates(undefined, options),
  ])
  return [byText(resources, 'uri'), byText(templates, 'uriTemplate')]
}

const serversWhere = (listed: Map<string, string[]>, test: (text: string) => boolean) =>
  [...listed].flatMap(([text, servers]) => (test(text) ? servers : []))

/** The servers that list the URI itself, or else a template that it fits. */
function listing([resources, templates]: Index, uri: string): Set<string> {
  return new Set(resources.get(uri) ?? templates.get(uri) ?? serversWhere(templates, (text) => fits(text, uri)))
}

/** Gives a function that finds the server of a URI. `linkedBy` is the server whose result gave the client that URI. */
export function resourceLocator(host: Host) {
  let held: Promise<Index> | undefined
  host.on(
    (event) => {
      if (
        event.type === 'plan' ||
        event.type === 'state' ||
        (event.type === 'list-changed' && event.list === 'resources')
      )
        held = undefined
    },
    { calls: false },
  )
  // The lists at hand come first, so that a read neither asks every server nor waits for a slow one.
  const known = (context: ContextOptions) => (held ??= indexOf(host, { ...context, signal: undefined, age: 'held' }))

  return async (uri: string, linkedBy: string | undefined, context: ContextOptions): Promise<ResourceLocation> => {
    const named = placeNamed(host, uri)
    if (named) return named
    const index = await known(context)
    // A server may link to what another one holds, and must not take over a URI that the other lists.
    const linker = offering(host).find((name) => name === linkedBy && (index[0].get(uri)?.includes(name) ?? true))
    const [server, other] = linker === undefined ? listing(index, uri) : [linker]
    return server !== undefined && other === undefined ? { server, uri } : search(host, uri, context)
  }
}

function placeNamed(host: Host, uri: string): ResourceLocation | undefined {
  const servers = host.statuses().map(({ name }) => name)
  const named = unqualified(uri, servers)
  if (named) return { server: named.server, uri: named.own }
  const mention = parseMention(uri, servers)
  if (mention) return mention
  const sole = servers.length === 1 ? servers[0] : undefined
  return sole === undefined ? undefined : { server: sole, uri }
}

async function search(host: Host, uri: string, context: ContextOptions): Promise<ResourceLocation> {
  const index = await indexOf(host, context)
  const servers = offering(host, true)
  const candidates = [
    [...listing(index, uri)],
    index.flatMap((listed) => serversWhere(listed, (text) => schemeOf(text) === schemeOf(uri))),
    servers.length === 1 ? servers : [],
  ].find((found) => found.length > 0)
  const [server, ...others] = new Set(candidates)
  if (server !== undefined && others.length === 0) return { server, uri }
  throw new McpmoorError(
    'unknown-resource',
    `${server === undefined ? 'no server offers' : 'several servers may offer'} ${uri.slice(0, 500)}`,
    {
      hint: `name the server, as in ${prefixed(server ?? 'SERVER', uri.slice(0, 500))}`,
    },
  )
}
