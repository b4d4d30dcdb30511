import { McpmoorError } from '@mcpmoor/diagnostics'
import { parameterHeaders, type Params, RPC, RpcError } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import { type Dispatch, membersOf } from './chain.ts'
import type { ToolRow } from './connection/tool-table.ts'
import type { UpstreamServer } from './connection/upstream-server.ts'
import type { Operation } from './operation.ts'

/** The member of `params` that holds an operation's name, by the first part of its method. */
const NAMED_BY: Record<string, string | undefined> = {
  tools: 'name',
  prompts: 'name',
  resources: 'uri',
  tasks: 'taskId',
}

/** The end of the chain: sends an operation to its server. */
export function send(operation: Operation, dispatch: Dispatch): Promise<RawJson> {
  const { method, name } = operation
  const { server } = dispatch.pool.get(operation.server)
  let params = dispatch.members
  if (operation !== dispatch.entered) {
    // The rules have judged `name`, so that is what has to be sent.
    const key = NAMED_BY[method.slice(0, method.indexOf('/'))]
    params = { ...membersOf(operation.params), ...(key && { [key]: name }) }
  }
  const row = method === 'tools/call' ? server.tools.rows.get(name ?? '') : undefined
  if (!row) return server.request(method, params, dispatch)

  const args = RawJson.from(params.arguments ?? {})
  if (!args.text.trimStart().startsWith('{')) {
    throw new McpmoorError('invalid-arguments', `the arguments for "${name}" must be a JSON object`, {
      server: server.name,
    })
  }
  if (row.taskOnly || params.task !== undefined) return callAsTask(server, params, dispatch)
  return server.mirrorsHeaders
    ? callWithHeaders(server, row, params, dispatch)
    : server.request(method, params, dispatch)
}

/** Starts a task. Where the caller asked for none, the server runs this tool only so, and the result is waited for. */
async function callAsTask(server: UpstreamServer, params: Params, dispatch: Dispatch): Promise<RawJson> {
  const made = await server.request('tools/call', { ...params, task: params.task ?? {} }, dispatch)
  const taskId = made.get('task')?.get('taskId')?.value
  if (typeof taskId !== 'string') return made
  server.callers.startedTask(taskId, dispatch.options)
  if (params.task !== undefined) return made
  // The tool is running, so whatever becomes of the next request, the call is not made again.
  dispatch.resent = true
  try {
    return await server.request('tasks/result', { taskId }, dispatch)
  } catch (error) {
    server.connection.client?.request('tasks/cancel', { taskId }, { wallMs: server.timeouts.startMs }).catch(ignore)
    throw error
  }
}

/** A call that is refused for its headers has not run, and its tool may now mirror other arguments. */
async function callWithHeaders(server: UpstreamServer, row: ToolRow, params: Params, dispatch: Dispatch) {
  const headers = parameterHeaders(row.mirrored, RawJson.from(params.arguments ?? {}))
  try {
    return await server.request('tools/call', params, dispatch, headers)
  } catch (error) {
    if (!(error instanceof RpcError) || error.rpcCode !== RPC.headerMismatch) throw error
    await server.refresh('tools', dispatch.options.signal).catch(ignore)
    const now = server.tools.rows.get(row.listed.definition.value.name)
    dispatch.unsent = now !== undefined && JSON.stringify(now.mirrored) !== JSON.stringify(row.mirrored)
    throw error
  }
}
