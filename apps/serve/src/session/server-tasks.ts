import type { Conversation } from '@mcpmoor/host/model'
import { BoundedMap, META } from '@mcpmoor/protocol/internal'
import type { RawJson } from '@mcpmoor/raw-json'
import { prefixed } from '../methods/qualified.ts'

export type CalledTool = NonNullable<Parameters<Conversation['limit']>[1]>

export interface ServerTask {
  tool: CalledTool
  /** The server's own id for it. */
  taskId: string
  /** That of the client's call, under which it hears of the task's progress. */
  progressToken?: RawJson
}

/** The tasks that one client started, by the id that it knows. That is the server's own, unless another server used it. */
export class ServerTasks extends BoundedMap<ServerTask> {
  add(tool: CalledTool, taskId: string): string {
    const id = this.idOf(tool.server, taskId) ?? (this.has(taskId) ? prefixed(tool.server, taskId) : taskId)
    this.set(id, { tool, taskId })
    return id
  }

  /** `undefined` for a task that is not this client's. */
  idOf(server: string, taskId: unknown): string | undefined {
    if (typeof taskId !== 'string') return undefined
    return [taskId, prefixed(server, taskId)].find((id) => {
      const task = this.get(id)
      return task?.tool.server === server && task.taskId === taskId
    })
  }

  /** What a server wrote, with the task that it describes or belongs to under the client's id. */
  relabel<T>(server: string, json: RawJson<T>): RawJson<T> {
    const taskId = json.get('taskId')?.value
    const id = this.idOf(server, taskId) ?? taskId
    if (id !== taskId) json = json.with({ taskId: id })
    const meta = json.get('_meta')
    const related = meta?.get(META.relatedTask)
    const relabelled = related && this.relabel(server, related)
    return relabelled === related ? json : json.with({ _meta: meta?.with({ [META.relatedTask]: relabelled }) })
  }
}
