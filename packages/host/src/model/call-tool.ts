import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Listed, RequestOptions } from '../api.ts'
import { CONNECT_TOOL, isConnectTool } from '../connection/connect-tool.ts'
import { unavailableError } from '../connection/failure.ts'
import { withheldHintFor } from '../connection/upstream-server.ts'
import { moments } from '../shown-schemas.ts'
import { innerArguments } from './arguments.ts'
import type { ConversationState } from './conversation-state.ts'
import { isAppOnly, type ModelTool } from './directory.ts'
import { findTool, type Unresolved } from './find-tool.ts'
import { withInstructions } from './greeting.ts'
import { ModelCall } from './model-call.ts'
import { shapeKey } from './registry.ts'
import { type Result, textResult, toldToModel } from './results.ts'
import { limited } from './saved-results.ts'
import type { ScriptContext } from './script-tools.ts'

/** A model's call of a server's tool. `via` is the tool of ours that it came through, and `args` then hold the tool's own. */
interface Asked {
  args: RawJson
  request: RequestOptions
  via: string | undefined
  /** When it arrived, since the agent's time runs from then. */
  began: number
  /** Its place among the changes of schemas. */
  moment: number
}

export function callTool(
  state: ConversationState,
  name: string,
  args: RawJson,
  request: RequestOptions,
  via?: string,
): Promise<Result> {
  const { registry } = state
  const asked = { args, request, via, began: registry.host.clock.now(), moment: moments.now }
  const known = !registry.hasMiddleware && registry.tool(name, undefined)
  if (known) return run(state, known, asked)
  const find = async () => {
    const lists = (state.lists = await registry.list(request, state.lists))
    const tool = registry.tool(name, lists)
    if (tool) return tool
    const outcome = await findTool(registry, name, request)
    state.lists = outcome.lists
    return outcome.found
  }
  return find().then((tool) => {
    if (!('error' in tool)) return run(state, tool, asked)
    // The same call comes again once the user has connected, when the server's own tools have taken its place.
    const isVisible = () =>
      registry.host.options.users?.connectUrl &&
      registry.servers(state.lists).some((server) => server.name === tool.server)
    const isRepeat = tool.tool === CONNECT_TOOL && tool.error.code === 'unknown-tool' && isVisible()
    return isRepeat ? connect(state, tool.server, asked) : refuse(state, tool, asked)
  })
}

/** Answers the tool that stands in for a server which waits for its user's sign-in. */
async function connect(state: ConversationState, server: string, asked: Asked): Promise<Result> {
  const { registry } = state
  const { state: now } = await registry.host.connect(server, asked.request)
  if ('error' in now)
    return refuse(state, { server, tool: CONNECT_TOOL, error: unavailableError(server, now.error) }, asked)
  const how = registry.defers(state.lists) ? ` List them with search_tools ${JSON.stringify({ server })}.` : ''
  return textResult(`"${server}" is connected, and its tools can be called.${how}`)
}

export function callScript(state: ConversationState, code: string, request: RequestOptions): Promise<Result> {
  const context: ScriptContext = {
    ...state,
    checkSchema: (listed, changedAt, name) => checkListed(state, listed, changedAt, name, moments.now),
    finish: (tool, result) => finish(state, tool, result),
  }
  const name = 'run_script'
  const call = new ModelCall(request, request.checkTool)
  const result = import('./script-call.ts').then(async ({ runScript }) =>
    limited(state, await runScript(code, context, call), { name, server: '', maxChars: undefined }),
  )
  return state.background.run(name, state.registry, call, result)
}

async function refuse(state: ConversationState, { server, tool, error }: Unresolved, asked: Asked): Promise<Result> {
  const params = { name: tool, arguments: asked.via ? asked.args.get('arguments') : asked.args }
  const operation = { method: 'tools/call', server, name: tool }
  return limited(state, await state.registry.host.refuse(operation, params, error, asked.request))
}

function run(state: ConversationState, tool: ModelTool, asked: Asked): Promise<Result> {
  const { registry } = state
  const { args, request, via } = asked
  const { server } = tool
  if (tool.tool === CONNECT_TOOL && isConnectTool(tool.definition)) return connect(state, server, asked)
  const onlyReads = via === 'call_readonly_tool'
  let own: RawJson
  try {
    if (onlyReads && !tool.readOnly) throw notReadOnly(tool)
    own = tool.restoreArguments(via ? innerArguments(args) : args)
  } catch (error) {
    if (!(error instanceof McpmoorError)) throw error
    return refuse(state, { server, tool: tool.tool, error }, asked)
  }
  const call = new ModelCall(request, (listed, changedAt) => {
    if (changedAt || listed.definition.text !== tool.listedText) {
      if (onlyReads && listed.definition.value.annotations?.readOnlyHint !== true) throw notReadOnly(tool)
      checkListed(state, listed, changedAt, tool.name, asked.moment)
    }
    request.checkTool?.(listed, changedAt)
  })
  const result = registry.host.call(server, tool.tool, own, call).then((given) => {
    const result = finish(state, tool, given)
    if (via) registry.scripts.shapes.note(shapeKey(tool, request), own, result)
    // An agent that reads a tool's own limit sees it only on a tool that it calls itself.
    const agentKnowsLimit = !via && tool.maxChars !== undefined && registry.agent.readsAnthropicMeta
    const maxText = agentKnowsLimit ? undefined : registry.settings.maxText
    if (state.told.has(server)) return limited(state, result, tool, { maxText })
    return withInstructions(state, server, result, maxText, (room) => limited(state, result, tool, { maxText: room }))
  })
  return state.background.run(tool.name, registry, call, result, asked.began)
}

const notReadOnly = ({ name }: ModelTool) =>
  new McpmoorError('denied', `${name} is not marked read-only`, { hint: 'use call_tool' })

function finish(state: ConversationState, tool: ModelTool, result: Result): Result {
  if (result.value.isError) result = withHint(state, tool.server, result)
  return state.options.onResult?.(tool, result) ?? result
}

function withHint({ registry: { host } }: ConversationState, server: string, result: Result): Result {
  const planned = host.plan.servers.find(({ name }) => name === server)
  const withheld = withheldHintFor(host.plan, planned, result)
  const text = withheld && toldToModel(withheld.hint, { remedy: withheld.remedy }, host.options.describeRemedy)
  const content = result.get('content')?.items() ?? []
  return text && content.length > 0 ? result.with({ content: [...content, { type: 'text', text }] }) : result
}

/** Refuses a tool that its connected server lists otherwise than the model knew it when the call `began`. */
function checkListed(
  { registry, shownSchemas }: ConversationState,
  listed: Listed<Tool>,
  changedAt: number | undefined,
  name: string,
  began: number,
): void {
  if (isAppOnly(listed)) throw new McpmoorError('denied', `${name} can be called only by its server's app`)
  if (!changedAt || registry.shownSchemas.knew(listed.server, listed.definition.value.name, changedAt, began)) return
  shownSchemas.check(listed, changedAt, began, registry.tool(name, undefined)?.definition.get('inputSchema'))
}
