import type { Host, Listed } from '@mcpmoor/host'
import type { Tool } from '@mcpmoor/protocol'
import { isObject } from '@mcpmoor/raw-json'

/** The key that came before `ui.resourceUri`. Servers write both. */
export const FLAT_KEY = 'ui/resourceUri'

const uiOf = ({ _meta }: Tool) => (isObject(_meta?.ui) ? _meta.ui : {})

export function pageUriOf(tool: Tool): string | undefined {
  const uri = uiOf(tool).resourceUri ?? tool._meta?.[FLAT_KEY]
  return typeof uri === 'string' ? uri : undefined
}

export function isVisibleTo(who: 'model' | 'app', tool: Tool): boolean {
  const { visibility } = uiOf(tool)
  return !Array.isArray(visibility) || visibility.includes(who)
}

interface App {
  pages: Set<string>
  tools: Map<string, Tool>
}

const apps = new WeakMap<readonly Listed<Tool>[], App | undefined>()

/** What a server's tools say of its app, if it has one. */
export function appOf(host: Host, server: string): App | undefined {
  const listed = host.knownTools(server)
  if (!apps.has(listed)) {
    const tools = listed.map(({ definition }) => definition.value)
    const pages = new Set(tools.flatMap((tool) => pageUriOf(tool) ?? []))
    const isApp = pages.size > 0 || tools.some((tool) => !isVisibleTo('model', tool))
    apps.set(listed, isApp ? { pages, tools: new Map(tools.map((tool) => [tool.name, tool])) } : undefined)
  }
  return apps.get(listed)
}

export const appServers = (host: Host) => host.statuses().flatMap(({ name }) => (appOf(host, name) ? name : []))

/** The servers with a tool that shows this page. A server need not list its pages. */
export const serversShowing = (host: Host, uri: string): string[] =>
  appServers(host).filter((server) => appOf(host, server)?.pages.has(uri))
