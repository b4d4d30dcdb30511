// Resources, for a model whose client gives it only tools.
import { mendResource } from '@mcpmoor/output-limits'
import type { Resource, ResourceTemplate } from '@mcpmoor/protocol'
import { RawJson, scalarText, stringify } from '@mcpmoor/raw-json'
import { contextOf, type Listed, type RequestOptions } from '../api.ts'
import { maskedList } from '../masked-lists.ts'
import { optionalText, textArgument } from './arguments.ts'
import type { ConversationState } from './conversation-state.ts'
import { withInstructions } from './greeting.ts'
import { ModelCall } from './model-call.ts'
import { pageOfLines, summaryLine } from './paging.ts'
import { type Result, textResult } from './results.ts'
import { limited } from './saved-results.ts'
import { serverNamed, unknownServer } from './search-answer.ts'

function lineOf({ server, definition: { value } }: Listed<Resource | ResourceTemplate>): string {
  const about = [value.title ?? value.name, value.description].map(scalarText).filter(Boolean).join(', ')
  return summaryLine(stringify({ server, uri: value.uri ?? value.uriTemplate }), about)
}

/** Middleware decides which resources a user gets, whatever it does to the server's tools. */
export async function listResources(state: ConversationState, args: RawJson, request: RequestOptions): Promise<Result> {
  const { host } = state.registry
  const [server, context] = [optionalText(args, 'server'), contextOf(request)]
  const listed = await Promise.all([host.resources(undefined, context), host.resourceTemplates(undefined, context)])
  const all = maskedList<Resource | ResourceTemplate>(host, listed.flat(), 'model')
  let items = all.filter((item) => !server || item.server === server)
  if (server && items.length === 0) {
    const { name } = serverNamed(state.registry.servers(await state.search.ready(request)), server)
    items = all.filter((item) => item.server === name)
  }
  if (items.length === 0) return textResult(server ? `"${server}" lists no resources.` : 'No server lists resources.')
  const lines = pageOfLines(items, lineOf, args, { tool: 'list_resources', server })
  return limited(state, textResult(`Read one with read_resource, after filling in any {part} of its URI.\n${lines}`))
}

export async function readResource(state: ConversationState, args: RawJson, request: RequestOptions): Promise<Result> {
  const { registry } = state
  const { host } = registry
  const [asked, uri] = [textArgument(args, 'server'), textArgument(args, 'uri')]
  const began = host.clock.now()
  const servers = registry.servers((state.lists = await registry.list(request, state.lists)))
  // The host's own answer to an unknown name could suggest a server that is hidden.
  const server = host.statuses().some(({ name }) => name === asked) ? asked : serverNamed(servers, asked).name
  const call = new ModelCall({ ...contextOf(request), audience: request.audience, timeoutMs: request.timeoutMs })
  const tool = { name: 'read_resource', server, maxChars: undefined }
  const isShown = servers.some(({ name }) => name === server)
  const answer = host.readResource(server, uri, call).catch((error: unknown) => {
    // Why a hidden server cannot be reached is not for this user.
    throw isShown || host.status(server).state.status === 'connected' ? error : unknownServer(servers, asked)
  })
  const reading = answer.then((read) => {
    const parts = mendResource(read, uri).get('contents')?.items() ?? []
    const content = parts.map((resource) => {
      const text = resource.get('text')
      return text && parts.length === 1 ? { type: 'text', text } : { type: 'resource', resource }
    })
    const result: Result = parts.length > 0 ? RawJson.from({ content }) : textResult('The resource is empty.')
    const limit = (maxText = registry.settings.maxText) => limited(state, result, tool, { maxText })
    return isShown ? withInstructions(state, server, result, registry.settings.maxText, limit) : limit()
  })
  return state.background.run(tool.name, registry, call, reading, began)
}
