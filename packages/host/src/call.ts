import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { type CallToolResult, parameterHeaders, RPC, RpcError, type Signal, withAbortSignal } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Audience, RequestOptions } from './api.ts'
import type { Server } from './connection/server.ts'
import type { ToolRow } from './connection/tool-table.ts'
import { ignore } from './waiting.ts'

/** The tool as the connected server lists it now, which a cached list cannot vouch for. */
async function lookUp(server: Server, tool: string, signal: Signal | undefined): Promise<ToolRow> {
  const { name } = server
  const access = server.access(tool)
  if (access === 'deny') {
    throw new McpmoorError('denied', `a permission rule denies the tool "${tool}" of "${name}"`, { server: name })
  }
  if (access !== 'hidden') {
    const fresh = !server.link.client
    await server.link.ready(signal)
    // Not every server announces a new tool.
    if (!fresh) await server.refresh('tools', signal).catch(ignore)
  }
  const row = server.tools.rows.get(tool)
  if (row) return row
  throw new McpmoorError('unknown-tool', `"${name}" has no tool "${tool}"`, {
    server: name,
    hint: didYouMean(tool, server.tools.rows.keys()) ?? `see: mcpmoor tools ${name}`,
  })
}

async function confirm(
  row: ToolRow,
  reason: string,
  args: RawJson,
  options: RequestOptions,
  hostAudience: Audience | undefined,
) {
  const audience = options.audience ?? hostAudience
  const { server } = row.listed
  const tool = row.listed.definition.value.name
  const question = { server, tool, arguments: args, reason }
  const refuse = (why: string) => new McpmoorError('denied', `"${tool}" of "${server}" was not run: ${why}`, { server })
  if (!audience?.confirm) throw refuse(`${reason}, and there is nobody to ask`)
  const ask = audience.confirm.bind(audience, question)
  const answered = withAbortSignal(options.signal, ask)
  options.onQuestion?.(answered)
  if (!(await answered)) throw refuse('it was not approved')
}

/** Runs a tool that the server runs only as a task, and waits for it as for any other. */
async function callAsTask(server: Server, params: Record<string, unknown>, options: RequestOptions) {
  const made = await server.request<CallToolResult>('tools/call', { ...params, task: {} }, options)
  const taskId = made.get('task')?.get('taskId')?.value
  if (typeof taskId !== 'string') return made
  server.callers.startedTask(taskId, options)
  try {
    return await server.request<CallToolResult>('tasks/result', { taskId }, options)
  } catch (error) {
    server.link.client?.request('tasks/cancel', { taskId }, { wallMs: server.tuning.startMs }).catch(ignore)
    throw error
  }
}

/** A call that is refused for its headers has not run, and its tool may now mirror other arguments. Or throws `error`. */
async function mendedHeaders(server: Server, row: ToolRow, args: RawJson, error: unknown, signal: Signal | undefined) {
  if (!(error instanceof RpcError) || error.rpcCode !== RPC.headerMismatch) throw error
  await server.refresh('tools', signal).catch(ignore)
  const now = server.tools.rows.get(row.listed.definition.value.name)
  if (!now || now.confirmation !== row.confirmation || JSON.stringify(now.mirrored) === JSON.stringify(row.mirrored))
    throw error
  return parameterHeaders(now.mirrored, args)
}

/** The one path of every call, from any front: permission, connection, time limits. */
export async function callTool(
  server: Server,
  tool: string,
  args: RawJson,
  options: RequestOptions,
  hostAudience: Audience | undefined,
): Promise<RawJson<CallToolResult>> {
  if (!args.text.trimStart().startsWith('{')) {
    throw new McpmoorError('invalid-arguments', `the arguments for "${tool}" must be a JSON object`, {
      server: server.name,
    })
  }
  let row = (server.link.client && server.tools.rows.get(tool)) ?? (await lookUp(server, tool, options.signal))
  if (row.confirmation) {
    await confirm(row, row.confirmation, args, options, hostAudience)
    // The rules may have changed while the person was thinking.
    row = server.tools.rows.get(tool) ?? (await lookUp(server, tool, options.signal))
  }
  const params = { name: tool, arguments: args }
  const wantsTask = options.params?.get('task') !== undefined
  if (row.taskOnly && !wantsTask) return callAsTask(server, params, options)
  const headers = row.mirrored.length > 0 ? parameterHeaders(row.mirrored, args) : undefined
  let result: RawJson<CallToolResult>
  try {
    result = await server.request('tools/call', params, options, headers)
  } catch (error) {
    const mended = await mendedHeaders(server, row, args, error, options.signal)
    result = await server.request('tools/call', params, options, mended)
  }
  const taskId = wantsTask && result.get('task')?.get('taskId')?.value
  if (typeof taskId === 'string') server.callers.startedTask(taskId, options)
  return result
}
