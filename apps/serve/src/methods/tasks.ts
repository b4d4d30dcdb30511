import { contextOf } from '@mcpmoor/host'
import { type CallToolResult, RPC, RpcError } from '@mcpmoor/protocol'
import { extensionOf, EXTENSIONS } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { missingCapability } from '../protocol-versions.ts'
import type { InboundRequest } from '../session/inbound-request.ts'
import type { ServerTask } from '../session/server-tasks.ts'
import { serversWith } from './extension-lists.ts'
import { type Method, refuse, text } from './params.ts'
import { unqualified } from './qualified.ts'

/** How long a stream's acknowledgement waits for a server to say which tasks it will report on. */
const ACKNOWLEDGE_MS = 5000

const unknownTask = (request: InboundRequest, id: string) =>
  refuse(request, id, new RpcError(RPC.invalidParams, 'there is no task with that id'))

async function relayOlder(
  request: InboundRequest,
  method: 'tasks/get' | 'tasks/result' | 'tasks/cancel',
  id = text(request.asked, 'taskId'),
) {
  const { tenant, state } = request.session
  const task = state.tasks.get(id)
  if (!task) return unknownTask(request, id)
  const { tool, taskId } = task
  const answer = state.tasks.relabel(tool.server, await tenant.host.task(tool.server, method, taskId, request))
  if (method !== 'tasks/result') return answer
  return state.fitResult(tool, answer as RawJson<CallToolResult>, request)
}

/** The tasks of revision 2025-11-25. */
export const SESSION_TASK_METHODS: Record<string, Method> = {
  'tasks/get': (request) => relayOlder(request, 'tasks/get'),
  'tasks/cancel': (request) => relayOlder(request, 'tasks/cancel'),
  'tasks/result': (request) => relayOlder(request, 'tasks/result'),
  async 'tasks/list'(request) {
    if (request.asked.value?.cursor) throw new RpcError(RPC.invalidParams, 'the cursor is unknown')
    const found = await Promise.allSettled(
      [...request.session.state.tasks.keys()].map((id) => relayOlder(request, 'tasks/get', id)),
    )
    return { tasks: found.flatMap((task) => (task.status === 'fulfilled' ? [task.value] : [])) }
  },
}

export function requireTasks({ capabilities }: InboundRequest): void {
  if (!extensionOf(capabilities, 'tasks')) throw missingCapability({ extensions: { [EXTENSIONS.tasks]: {} } })
}

/** A task outlasts the gateway. A sole client can have no other's, so an id that is new to us may be from before. */
async function earlierTask(request: InboundRequest, id: string): Promise<ServerTask | undefined> {
  const { host, sole } = request.session.tenant
  if (!sole) return undefined
  const servers = await serversWith(host, 'tasks', request)
  const named = unqualified(id, servers)
  const asking = (named ? [named.server] : servers).map(async (server) => {
    const taskId = named?.own ?? id
    await host.task(server, 'tasks/get', taskId, contextOf(request))
    return { tool: { name: 'a task', server, maxChars: undefined }, taskId }
  })
  const [found, other] = (await Promise.allSettled(asking)).filter((answer) => answer.status === 'fulfilled')
  if (!found || other) return undefined
  request.session.state.tasks.set(id, found.value)
  return found.value
}

/** A task as its client sees it: under the id that it knows, with its questions attributed and its result cut to size. */
async function present(request: InboundRequest, { tool }: ServerTask, task: RawJson) {
  const { state } = request.session
  const result = task.get<CallToolResult>('result')
  const questions = task.get('inputRequests')?.entries()
  const attributed = questions?.map(([key, question]) => {
    const params = question.get('method')?.value === 'elicitation/create' ? question.get('params') : undefined
    return [key, params ? question.with({ params: state.attributed(tool.server, params) }) : question] as const
  })
  return state.tasks.relabel(tool.server, task).with({
    ...(attributed && { inputRequests: Object.fromEntries(attributed) }),
    ...(result && isObject(result.value) && { result: await state.fitResult(tool, result, request) }),
  })
}

const aboutTask =
  (use: (request: InboundRequest, task: ServerTask) => Promise<RawJson>): Method =>
  async (request) => {
    requireTasks(request)
    const id = text(request.asked, 'taskId')
    const task = request.session.state.tasks.get(id) ?? (await earlierTask(request, id))
    return task ? use(request, task) : unknownTask(request, id)
  }

/** The tasks extension. */
export const MODERN_TASK_METHODS: Record<string, Method> = {
  'tasks/get': aboutTask(async (request, task) =>
    present(request, task, await request.session.tenant.host.task(task.tool.server, 'tasks/get', task.taskId, request)),
  ),
  'tasks/cancel': aboutTask((request, { tool, taskId }) =>
    request.session.tenant.host.task(tool.server, 'tasks/cancel', taskId, request),
  ),
  'tasks/update': aboutTask((request, { tool, taskId }) => {
    const params = { taskId, inputResponses: request.asked.get('inputResponses') }
    return request.session.tenant.host.request(tool.server, 'tasks/update', params, request)
  }),
}

/** Has the servers report on those of these tasks that are the client's own. Gives the ids that they agree to. */
export async function watchTasks(
  request: InboundRequest,
  ids: string[],
  report: (task: RawJson) => void,
): Promise<string[]> {
  const { tenant, state } = request.session
  const { host } = tenant
  const byServer = new Map<string, string[]>()
  for (const { tool, taskId } of ids.flatMap((id) => state.tasks.get(id) ?? []))
    byServer.set(tool.server, [...(byServer.get(tool.server) ?? []), taskId])

  const agreeing = [...byServer].map(
    ([server, taskIds]) =>
      new Promise<string[]>((agree) => {
        let reported = Promise.resolve()
        async function pass(told: RawJson): Promise<void> {
          const task = state.tasks.get(state.tasks.idOf(server, told.get('taskId')?.value) ?? '')
          if (!task || !taskIds.includes(task.taskId)) return
          // The host answers some questions by itself, when it is asked for the task.
          const now = told.get('inputRequests')
            ? await host.task(server, 'tasks/get', task.taskId, contextOf(request))
            : told
          report(await present(request, task, now))
        }
        function onNotification(method: string, params: RawJson): void {
          if (method === 'notifications/tasks') reported = reported.then(() => pass(params)).catch(() => {})
          if (method !== 'notifications/subscriptions/acknowledged') return
          const agreed = params.get('notifications')?.get('taskIds')?.items() ?? []
          agree(agreed.flatMap(({ value }) => state.tasks.idOf(server, value) ?? []))
        }
        host.clock.after(ACKNOWLEDGE_MS, () => agree([]), { background: true })
        host
          .request(
            server,
            'subscriptions/listen',
            { notifications: { taskIds } },
            { ...contextOf(request), onNotification },
          )
          .catch(() => {})
          .finally(() => agree([]))
      }),
  )
  return (await Promise.all(agreeing)).flat()
}
