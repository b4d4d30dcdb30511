import { type DescribeRemedy, McpmoorError } from '@mcpmoor/diagnostics'
import type { Clock } from '@mcpmoor/protocol'
import { within } from '@mcpmoor/protocol/internal'
import type { RequestOptions } from '../api.ts'
import { ModelCall } from './model-call.ts'
import { failureResult, jsonResult, type Result, textResult } from './results.ts'

/** Under the 60 s after which SDK clients give up on a request. */
const WAIT_MS = 50_000
/** The results that are kept for collecting. The oldest finished one makes room. */
const MAX_FINISHED = 200
const IN_BACKGROUND = { background: true }

interface Task {
  tool: string
  began: number
  call: ModelCall
  status: 'running' | 'done' | 'failed' | 'stopped'
  result: Promise<Result>
}

/** The calls of one conversation that took too long to wait for. */
export class Background {
  readonly #clock: Clock
  readonly #describeRemedy: DescribeRemedy | undefined
  readonly #tasks = new Map<string, Task>()

  constructor(clock: Clock, describeRemedy?: DescribeRemedy) {
    this.#clock = clock
    this.#describeRemedy = describeRemedy
  }

  /** Gives the call's result, or after `afterMs` the id of the task that it has become. */
  run(tool: string, afterMs: number | undefined, call: ModelCall, result: Promise<Result>): Promise<Result> {
    const clock = this.#clock
    const began = clock.now()
    return new Promise((resolve, reject) => {
      let ended = false
      const wait = () => (afterMs && !ended ? clock.after(afterMs, move, IN_BACKGROUND) : undefined)
      const move = () => {
        // The server is not slow while it waits for an answer of ours.
        if (call.question) return void call.question.then(() => (cancel = wait()))
        call.detach()
        const id = this.#adopt({ tool, began, call, status: 'running', result })
        resolve(
          textResult(
            `${tool} is still running, now in the background. Get its result with background_task {"action":"wait","id":"${id}"}.`,
          ),
        )
      }
      let cancel = wait()
      const end = () => {
        ended = true
        cancel?.()
        call.detach()
      }
      result.then(
        (value) => (end(), resolve(value)),
        (error: Error) => (end(), reject(error)),
      )
    })
  }

  /** Makes a finished task of a result that its client may not have got. */
  keep(tool: string, result: Result): void {
    const call = new ModelCall({})
    this.#adopt({ tool, began: this.#clock.now(), call, status: 'running', result: Promise.resolve(result) })
  }

  list(): Result {
    return jsonResult({ tasks: [...this.#tasks].map(([id, task]) => this.#summary(id, task)) })
  }

  async wait(id: string, request: RequestOptions): Promise<Result> {
    const task = this.#task(id)
    task.call.follow(request)
    try {
      return (await within(task.result, this.#clock, WAIT_MS, request.signal)) ?? jsonResult(this.#summary(id, task))
    } finally {
      task.call.detach()
    }
  }

  async stop(id: string): Promise<Result> {
    const task = this.#task(id)
    task.call.stop()
    await task.result
    return jsonResult(this.#summary(id, task))
  }

  close(): void {
    for (const { call } of this.#tasks.values()) call.stop()
    this.#tasks.clear()
  }

  #adopt(task: Task): string {
    const id = `task_${crypto.randomUUID()}`
    const finished = [...this.#tasks].filter(([, { status }]) => status !== 'running')
    for (const [old] of finished.slice(0, -MAX_FINISHED)) this.#tasks.delete(old)
    task.result = task.result
      .catch((error: unknown) => failureResult(error, this.#describeRemedy))
      .then((result) => {
        task.status = task.call.signal.aborted ? 'stopped' : result.value.isError ? 'failed' : 'done'
        return result
      })
    this.#tasks.set(id, task)
    return id
  }

  #task(id: string): Task {
    const task = this.#tasks.get(id)
    if (!task) throw new McpmoorError('invalid-arguments', 'there is no task with that id')
    return task
  }

  #summary(id: string, { tool, status, began, call }: Task) {
    const progress = call.progress?.with({ progressToken: undefined })
    return { id, tool, status, seconds: Math.round((this.#clock.now() - began) / 1000), progress }
  }
}
