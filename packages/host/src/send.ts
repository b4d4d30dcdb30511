import { McpmoorError } from '@mcpmoor/diagnostics'
import { parameterHeaders, type Params, RPC, RpcError } from '@mcpmoor/protocol'
import { ignore, mirroredParameters, MODERN_REVISION } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import type { ExtensionOptions } from './api.ts'
import type { ToolRow } from './connection/tool-table.ts'
import type { UpstreamServer } from './connection/upstream-server.ts'
import { type Dispatch, type HostOperation, nameKey } from './dispatch.ts'
import { awaitTask, callAsTask, getTask } from './tasks.ts'

/** The end of the chain: sends an operation to its server. */
export function send(operation: HostOperation, dispatch: Dispatch): Promise<RawJson> {
  const { method, name, tool: row } = operation
  const { server } = dispatch.pool.get(operation.server)
  if (!row) return sendOther(server, operation, dispatch)

  let { params } = operation
  const args = RawJson.from(params.arguments ?? {})
  if (!args.text.trimStart().startsWith('{')) {
    throw new McpmoorError('invalid-arguments', `the arguments for "${name}" must be a JSON object`, {
      server: server.name,
    })
  }
  const acceptsTask = params.acceptsTask !== undefined && RawJson.from(params.acceptsTask).value === true
  if (acceptsTask) params = { ...params, acceptsTask: undefined }
  if (server.details?.revision === MODERN_REVISION) return callModern(server, row, params, dispatch, acceptsTask)
  if (row.taskOnly || params.task !== undefined) return callAsTask(server, params, dispatch)
  return server.request(method, params, dispatch)
}

function sendOther(server: UpstreamServer, { method, name, params }: HostOperation, dispatch: Dispatch) {
  // A header repeats the name, which therefore has to be plain text.
  const key = nameKey(method)
  if (key && name !== undefined) params = { ...params, [key]: name }
  if (method === 'tasks/get') return getTask(server, params, dispatch)
  if (method === 'tasks/result') return server.request(method, params, dispatch, { taskId: name })
  const { onNotification, inputSchema, headers } = dispatch.options as ExtensionOptions
  const mirrored = mirroredParameters(inputSchema)
  return server.request(method, params, dispatch, {
    headers:
      headers ?? ('invalid' in mirrored ? undefined : parameterHeaders(mirrored, RawJson.from(params.arguments ?? {}))),
    // A stream stays open, and is no call of its client that a server's question could be about.
    ...(onNotification && {
      onNotification,
      wallMs: undefined,
      idleMs: undefined,
      caller: undefined,
      onAbandon: undefined,
    }),
  })
}

/** In revision 2026-07-28 the server decides whether a call becomes a task. */
async function callModern(
  server: UpstreamServer,
  row: ToolRow,
  params: Params,
  dispatch: Dispatch,
  acceptsTask: boolean,
) {
  const began = dispatch.pool.runtime.clock.now()
  const result = await (server.mirrorsHeaders
    ? callWithHeaders(server, row, params, dispatch)
    : server.request('tools/call', params, dispatch))
  const isTask = (result.value as { resultType?: unknown }).resultType === 'task'
  return isTask && !acceptsTask ? awaitTask(server, result, dispatch, began) : result
}

/** A call that is refused for its headers has not run, and its tool may now mirror other arguments. */
async function callWithHeaders(server: UpstreamServer, row: ToolRow, params: Params, dispatch: Dispatch) {
  const headers = parameterHeaders(row.mirrored, RawJson.from(params.arguments ?? {}))
  try {
    return await server.request('tools/call', params, dispatch, { headers })
  } catch (error) {
    if (!(error instanceof RpcError) || error.rpcCode !== RPC.headerMismatch) throw error
    await server.refresh('tools', dispatch.options.signal).catch(ignore)
    const now = server.tools.rows.get(row.listed.definition.value.name)
    dispatch.unsent = now !== undefined && JSON.stringify(now.mirrored) !== JSON.stringify(row.mirrored)
    throw error
  }
}
