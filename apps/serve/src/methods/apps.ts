import { McpmoorError, withAdvice } from '@mcpmoor/diagnostics'
import { contextOf, maskedList } from '@mcpmoor/host'
import { type CallToolResult, RpcError, type Tool } from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { toolAccess } from '@mcpmoor/scopes'
import { adaptTool } from '@mcpmoor/tool-schema'
import type { InboundRequest } from '../session/inbound-request.ts'
import { appOf, appServers, FLAT_KEY, isVisibleTo, pageUriOf, serversShowing } from './app-index.ts'
import { argumentsOf, refuse } from './params.ts'
import { isQualified, nested } from './qualified.ts'

// MCP Apps, for a client that renders them. To that client the gateway is one server, so a page's call comes like any
// other, but under the name that the page's own server has for the tool.

/** With tool search the first list waits for no server, and many clients read only that one. */
const START_WAIT_MS = 3000

function withUi(definition: RawJson<Tool>, ui: object, others?: object): RawJson<Tool> {
  const objectAt = (parent: RawJson, key: string) => {
    const member = parent.get(key)
    return member && isObject(member.value) ? member : RawJson.from({})
  }
  const meta = objectAt(definition, '_meta')
  return definition.with({ _meta: meta.with({ ...others, ui: objectAt(meta, 'ui').with({ ...ui }) }) })
}

/**
 * The list for a client that renders apps. A tool with a page is in it even with tool search, since a client shows no
 * page for `call_tool`. So is each tool that a page may call, under its own name and hidden from the model.
 */
export async function toolsWithApps(request: InboundRequest): Promise<RawJson<Tool>[]> {
  const { tenant, state } = request.session
  const { host, view } = tenant
  const context = contextOf(request)
  await host.settled({ timeoutMs: START_WAIT_MS, signal: request.signal })
  const given = await state.conversation.tools(context)
  state.modelTools = new Set(given.map(({ value }) => value.name))
  const servers = appServers(host)
  if (servers.length === 0) return given

  const callable = new Map(state.conversation.callable(context).map((tool) => [tool.name, tool]))
  const tools = new Map(given.map((definition) => [definition.value.name, definition]))
  for (const { name, definition } of callable.values()) {
    if (pageUriOf(definition.value) && !tools.has(name)) tools.set(name, definition.with({ name }))
  }
  for (const [name, definition] of tools) {
    const [tool, uri] = [callable.get(name), pageUriOf(definition.value)]
    if (!tool || uri === undefined) {
      // The client keeps pages from what is so marked, and thereby from other servers and from `call_tool`.
      if (tool?.tool !== name) tools.set(name, withUi(definition, { visibility: ['model'] }))
    } else if (isQualified(uri) || serversShowing(host, uri).length > 1) {
      const resourceUri = nested(tool.server, uri)
      tools.set(name, withUi(definition, { resourceUri }, { [FLAT_KEY]: resourceUri }))
    }
  }

  const lists = servers.map((server) => host.tools(server, { ...context, age: 'known' }).catch(() => []))
  for (const { server, definition } of maskedList(host, (await Promise.all(lists)).flat(), 'model')) {
    const { name } = definition.value
    if (
      tools.has(name) ||
      !isVisibleTo('app', definition.value) ||
      (view.tool(name, context)?.server ?? server) !== server
    )
      continue
    const adapted = adaptTool(definition, {})
    if (adapted.ok)
      tools.set(
        name,
        withUi(adapted.definition, { visibility: ['app'], resourceUri: undefined }, { [FLAT_KEY]: undefined }),
      )
  }
  return [...tools.values()]
}

/**
 * The servers whose page may be calling `name`. A call does not say which page it comes from, so this goes by the pages
 * that the client has opened. One that has opened none may have kept them from an earlier session.
 */
function callersOf(name: string, { session: { tenant, state } }: InboundRequest): string[] {
  const { host } = tenant
  const opened = state.apps.size > 0 ? [...state.apps.keys()] : appServers(host)
  const has = (server: string) => appOf(host, server)?.tools.has(name)
  // A page whose own tool is withheld must not get another server's in its place.
  const withholds = (server: string) => {
    const access = toolAccess(host.plan, { name: server }, name)
    return access === 'deny' || (access === 'hidden' && !host.status(server).planned?.entry.includeTools)
  }
  return opened.some(has) ? opened.filter((server) => has(server) || withholds(server)) : []
}

/** A call whose result a page waits for, so that it cannot move to the background. */
async function callForPage(
  request: InboundRequest,
  { server, tool }: { server: string; tool: string },
  argumentsFor: (given: RawJson) => RawJson,
  fit: (result: RawJson<CallToolResult>) => RawJson | Promise<RawJson>,
): Promise<RawJson> {
  const { host } = request.session.tenant
  // Middleware may keep a tool from this client.
  const given = await host.tools(server, { ...contextOf(request), age: 'known' })
  if (!given.some(({ definition }) => definition.value.name === tool))
    return refuse(request, tool, new McpmoorError('unknown-tool', `no tool is named "${tool}"`))
  try {
    return await fit(await host.call(server, tool, argumentsFor(argumentsOf(request) ?? RawJson.from({})), request))
  } catch (error) {
    if (!(error instanceof McpmoorError) || error instanceof RpcError) throw error
    const text = withAdvice(error.message, error, host.options.describeRemedy)
    return RawJson.from({ content: [{ type: 'text', text }], isError: true })
  }
}

/** A call by a name that the model does not have. A program reads its result, so nothing is cut from it. */
function callByPage(request: InboundRequest, name: string, [server = '', ...others]: string[]): Promise<RawJson> {
  const { tenant, state } = request.session
  const fail = (message: string, hint?: string) =>
    refuse(request, name, new McpmoorError('unknown-tool', message, { hint }))
  if (others.length > 0) {
    return fail(
      `the pages of "${[server, ...others].join('" and "')}" may each mean their own "${name}"`,
      'give each of these servers an entry of its own in the client',
    )
  }
  const tool = appOf(tenant.host, server)?.tools.get(name)
  if (tool && !isVisibleTo('app', tool)) return fail(`"${server}" does not let a page call "${name}"`)
  const fit = (result: RawJson<CallToolResult>) => state.noteResult({ name, server, maxChars: undefined }, result)
  return callForPage(request, { server, tool: name }, (given) => given, fit)
}

/** `tools/call` of a client that renders apps: a page's call, or else the model's. */
export async function callWithApps(request: InboundRequest, name: string): Promise<RawJson> {
  const { tenant, state } = request.session
  if (!state.modelTools) await toolsWithApps(request)
  const tool = tenant.view.tool(name, request)
  if (tool?.name === name || tool?.qualified === name) {
    if (pageUriOf(tool.definition.value)) state.noteShown(tool.server)
    // Without a prefix, a page and the model call a tool by the same name.
    if (pageUriOf(tool.definition.value) || (name === tool.tool && state.apps.has(tool.server)))
      return callForPage(request, tool, tool.restoreArguments, (result) => state.fitResult(tool, result, request))
  } else if (!state.modelTools?.has(name)) {
    const servers = callersOf(name, request)
    if (servers.length > 0) return callByPage(request, name, servers)
  }
  return state.conversation.call(name, argumentsOf(request), request)
}
