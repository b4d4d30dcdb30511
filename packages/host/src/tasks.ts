import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Params, type Progress, RPC, RpcError } from '@mcpmoor/protocol'
import { ignore, sleep, withAbortSignal, within } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import type { Audience, RequestOptions } from './api.ts'
import type { Dispatch } from './dispatch.ts'
import { requestFailure } from './connection/failure.ts'
import type { UpstreamServer } from './connection/upstream-server.ts'

/** Many tasks end at once, so the first look does not wait for the server's interval. */
const FIRST_POLL_MS = 50
const USUAL_POLL_MS = 1000
/** A task outlasts a broken connection, so this many looks in a row may fail. */
const MAX_FAILED_POLLS = 3
/** A program that ends upon the failure would otherwise leave before its cancellation did. */
const CANCEL_WAIT_MS = 1000

/** A task of the tasks extension. */
type Task = RawJson<Record<string, unknown>>

/** Runs `work` for a task that nobody else knows of, and so cancels the task if that fails. */
async function owning(server: UpstreamServer, taskId: string, dispatch: Dispatch, work: () => Promise<RawJson>) {
  // The tool is running, so whatever becomes of the next request, the call is not made again.
  dispatch.resent = true
  try {
    return await work()
  } catch (error) {
    const { pool, options } = dispatch
    const attempt = { pool, options: { client: options.client, timeoutMs: server.timeouts.startMs } }
    if (server.connection.client)
      await within(
        server.request('tasks/cancel', { taskId }, attempt).catch(ignore),
        pool.runtime.clock,
        CANCEL_WAIT_MS,
      )
    // A gateway answers `needs-auth` by having its user connect, and then the call would be made again.
    if (!pool.runtime.principal || !(error instanceof McpmoorError) || error.code !== 'needs-auth') throw error
    const hint = 'the call had begun, so it was not made again'
    throw new McpmoorError('connection-lost', error.message, { server: server.name, hint, remedy: error.remedy })
  }
}

/** Starts a task of revision 2025-11-25. Where the caller asked for none, the result is waited for. */
export async function callAsTask(server: UpstreamServer, params: Params, dispatch: Dispatch): Promise<RawJson> {
  const onLateProgress = (progress: RawJson<Progress>) => taskId && server.taskProgressed(taskId, progress)
  let taskId = ''
  const made = await server.request('tools/call', { ...params, task: params.task ?? {} }, dispatch, { onLateProgress })
  taskId = scalarText(made.get('task')?.get('taskId')?.value)
  if (!taskId) return made
  server.callers.startedTask(taskId, dispatch.options)
  if (params.task !== undefined) return made
  return owning(server, taskId, dispatch, () => server.request('tasks/result', { taskId }, dispatch, { taskId }))
}

/** The result of a task that has ended, or `undefined` while it goes on. */
function outcomeOf(server: UpstreamServer, task: Task): RawJson | undefined {
  const { status, statusMessage } = task.value
  const fail = (error: unknown) => requestFailure(server.name, error, server.connection.secrets)
  const said = (what: string) => [what, scalarText(statusMessage)].filter(Boolean).join(': ')
  if (status === 'working' || status === 'input_required') return undefined
  const [result, error] = [task.get('result'), task.get('error')]
  if (status === 'completed' && result && isObject(result.value)) return result
  if (status === 'failed')
    throw fail(error ? RpcError.from(error) : new RpcError(RPC.internalError, said('the task failed')))
  const what = status === 'cancelled' ? 'the server cancelled the task' : 'the task ended without a result'
  throw fail(new McpmoorError('server-error', said(what)))
}

function answerOf(server: UpstreamServer, question: RawJson, options: RequestOptions) {
  const method = scalarText(question.get('method')?.value)
  return withAbortSignal(options.signal, (signal) =>
    server.question(method, question.get('params'), [options], true, signal),
  )
}

/** Follows a task of the tasks extension to its result, and puts its questions to the caller's audience. */
export function awaitTask(server: UpstreamServer, made: RawJson, dispatch: Dispatch, began: number): Promise<RawJson> {
  const { options, pool } = dispatch
  const { clock } = pool.runtime
  const wallMs = options.timeoutMs ?? server.timeouts.wallMs
  const taskId = scalarText(made.get('taskId')?.value)
  const answered = new Set<string>()
  let [reports, reported, failures] = [0, '', 0]

  async function answerQuestions(task: Task): Promise<boolean> {
    const open = (task.get('inputRequests')?.entries() ?? []).filter(([key]) => !answered.has(key))
    for (const [key, question] of open) {
      const answer = await answerOf(server, question, options).catch((error: unknown) => {
        throw requestFailure(server.name, error, server.connection.secrets)
      })
      await server.request('tasks/update', { taskId, inputResponses: { [key]: answer } }, dispatch)
      answered.add(key)
    }
    return open.length > 0
  }

  const poll = () =>
    server.request('tasks/get', { taskId }, dispatch).then(
      (task) => ((failures = 0), task as Task),
      (error: McpmoorError) => {
        if (!error.code.startsWith('connection-') || ++failures > MAX_FAILED_POLLS) throw error
      },
    )

  return owning(server, taskId, dispatch, async () => {
    // The first answer may lack the result or the questions, whatever its status.
    for (let pause = FIRST_POLL_MS, interval = made.get('pollIntervalMs')?.value; ;) {
      const left = began + wallMs - clock.now()
      await sleep(clock, Math.min(pause, left), options.signal)
      if (left <= pause && !options.signal?.aborted)
        throw new McpmoorError('timeout', `"${server.name}": timed out after ${wallMs / 1000} s`, {
          server: server.name,
        })
      const task = await poll()
      const result = task && outcomeOf(server, task)
      if (result) return result
      const message = scalarText(task?.value.statusMessage)
      if (message && message !== reported) options.onProgress?.(RawJson.from({ progress: ++reports, message }))
      reported = message
      interval = task?.value.pollIntervalMs ?? interval
      const usual = typeof interval === 'number' ? Math.max(interval, FIRST_POLL_MS) : USUAL_POLL_MS
      pause = task && (await answerQuestions(task)) ? FIRST_POLL_MS : usual
    }
  })
}

const FOR_THE_CALLER = new Error('the question is for the caller')
const leave = () => Promise.reject(FOR_THE_CALLER)
const LEAVES_QUESTIONS: Audience = { elicit: leave, sample: leave }

/**
 * `tasks/get` for a caller who follows the task. The questions that are the host's own are answered here and taken
 * out: those for roots, those that a hook answers, and those with a URL that may not be opened.
 */
export async function getTask(server: UpstreamServer, params: Params, dispatch: Dispatch): Promise<RawJson> {
  const task = await server.request('tasks/get', params, dispatch)
  const questions = task.get('inputRequests')
  if (!questions) return task
  const { signal } = dispatch.options
  const answers = new Map<string, unknown>()
  for (const [key, question] of questions.entries()) {
    if (!server.callers.isNewQuestion(scalarText(task.get('taskId')?.value), key)) continue
    const answer = await answerOf(server, question, { signal, audience: LEAVES_QUESTIONS }).catch((error: unknown) =>
      error instanceof RpcError && error.rpcCode === RPC.invalidParams ? { action: 'decline' } : undefined,
    )
    if (answer) answers.set(key, answer)
  }
  if (answers.size === 0) return task
  await server.request('tasks/update', { taskId: params.taskId, inputResponses: Object.fromEntries(answers) }, dispatch)
  const left = questions.entries().filter(([key]) => !answers.has(key))
  return task.with(
    left.length > 0 ? { inputRequests: Object.fromEntries(left) } : { status: 'working', inputRequests: undefined },
  )
}
