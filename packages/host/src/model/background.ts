import { type DescribeRemedy, McpmoorError } from '@mcpmoor/diagnostics'
import { type Clock, InFlight, type LogMessage } from '@mcpmoor/protocol'
import { SharedTimer, within } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import type { ContextOptions, Host, RequestOptions } from '../api.ts'
import { ModelCall } from './model-call.ts'
import type { ToolRegistry } from './registry.ts'
import { failureResult, jsonResult, type Result, textResult } from './results.ts'

/** Under the 60 s after which SDK clients give up on a request. No known agent gives up sooner. */
const WAIT_MS = 50_000
/** The results that are kept for collecting. The oldest finished one makes room. */
const MAX_FINISHED = 200
/** An agent's time may have run on while a person was asked, so a call then gets only this much more. */
const AFTER_QUESTION_MS = 3000
/** How many ends are told with one result. The others come with the next. */
const NEWS_AT_ONCE = 2

interface Task {
  tool: string
  began: number
  call: ModelCall
  status: 'running' | 'done' | 'failed' | 'stopped'
  result: Promise<Result>
}

/** A call whose request still waits for it. */
interface Waiting extends Omit<Task, 'status'> {
  key: number
  registry: ToolRegistry
  /** When it becomes a task. */
  due: number
  answer(this: void, result: Result): void
}

/** The calls of one conversation that took too long to wait for. */
export class Background {
  readonly #clock: Clock
  readonly #describeRemedy: DescribeRemedy | undefined
  readonly #waiting = new InFlight<number, Waiting>()
  readonly #timer: SharedTimer
  #calls = 0
  readonly #tasks = new Map<string, Task>()
  /** Whether several clients may share the tasks. An id is then told only to the request that made it. */
  readonly #anonymous: boolean
  /** By id, the tasks that have ended without the model's knowing. */
  readonly #news = new Map<string, { client: string | undefined; text: string }>()

  constructor(host: Host, anonymous: boolean) {
    this.#clock = host.clock
    this.#timer = new SharedTimer(host.clock, (now) => this.#moveOverdue(now))
    this.#describeRemedy = host.options.describeRemedy
    this.#anonymous = anonymous
  }

  /** Gives the call's result or, before the agent would give up, the id of the task that it has become. */
  run(
    tool: string,
    registry: ToolRegistry,
    call: ModelCall,
    result: Promise<Result>,
    began = this.#clock.now(),
  ): Promise<Result> {
    const { agent, settings } = registry
    const backgroundMs = settings.backgroundMs || Infinity
    return new Promise((answer, reject) => {
      const waiting = { key: this.#calls++, tool, began, call, result, registry, due: began + backgroundMs, answer }
      this.#waiting.set(waiting.key, waiting)
      this.#timer.wakeBy(waiting.due)
      // Such an agent would have waited on without us.
      if (agent.ownEntry && agent.progressExtendsCall) call.onReport = () => this.#postpone(waiting, backgroundMs)
      result.then(
        (value) => (this.#endWait(waiting), answer(value)),
        (error: Error) => (this.#endWait(waiting), reject(error)),
      )
    })
  }

  get hasNews(): boolean {
    return this.#news.size > 0
  }

  /** What the model has yet to be told of tasks that have ended. Each end is told once. */
  takeNews({ client }: ContextOptions): string {
    const mine = [...this.#news].filter(([, news]) => !this.#anonymous || news.client === client?.id)
    return mine
      .slice(0, NEWS_AT_ONCE)
      .map(([id, { text }]) => (this.#news.delete(id), `[${text}]`))
      .join('\n')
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
      const result = await within(task.result, this.#clock, WAIT_MS, request.signal)
      this.#news.delete(id)
      return result ?? jsonResult(this.#summary(id, task))
    } finally {
      task.call.detach()
    }
  }

  async stop(id: string): Promise<Result> {
    const task = this.#task(id)
    task.call.stop()
    await task.result
    this.#news.delete(id)
    return jsonResult(this.#summary(id, task))
  }

  close(): void {
    if (this.#waiting.size === 0) this.#timer.stop()
    for (const { call } of this.#tasks.values()) call.stop()
    this.#tasks.clear()
  }

  #endWait({ key, call }: Waiting): void {
    this.#waiting.delete(key)
    call.detach()
  }

  #postpone(waiting: Waiting, ms: number): void {
    this.#timer.wakeBy((waiting.due = this.#clock.now() + ms))
  }

  #moveOverdue(now: number): void {
    for (const waiting of this.#waiting.values()) {
      if (waiting.due > now) this.#timer.wakeBy(waiting.due)
      else this.#move(waiting)
    }
  }

  #move(waiting: Waiting): void {
    const { tool, began, call, result, registry } = waiting
    if (call.question) {
      // The server is not slow while it waits for an answer of ours.
      const more = Math.min(
        registry.settings.backgroundMs || Infinity,
        registry.agent.callTimeoutMs ? AFTER_QUESTION_MS : Infinity,
      )
      waiting.due = Infinity
      return void call.question.then(() => this.#postpone(waiting, more))
    }
    this.#endWait(waiting)
    const task: Task = { tool, began, call, status: 'running', result }
    const id = this.#adopt(task)
    const how = `${registry.metaPrefix}background_task {"action":"wait","id":"${id}"}`
    void task.result.then(() => this.#announce(id, task, how))
    waiting.answer(textResult(`${tool} is still running, now in the background. Get its result with ${how}.`))
  }

  /** Tells the client in a log message, if it takes one now, and keeps the news for the model's next result. */
  #announce(id: string, { tool, status, call }: Task, how: string): void {
    if (status === 'stopped') return
    const ended = `The background call of ${tool} has ${status === 'done' ? 'finished' : 'failed'}.`
    const text = `${ended} Get its result with ${this.#anonymous ? how.replace(id, '…') : how}.`
    this.#news.set(id, { client: call.client?.id, text })
    call.audience?.log?.({
      server: '',
      params: RawJson.from<LogMessage>({ level: 'notice', logger: 'mcpmoor', data: text }),
    })
  }

  #adopt(task: Task): string {
    const id = `task_${crypto.randomUUID()}`
    const finished = [...this.#tasks].filter(([, { status }]) => status !== 'running')
    for (const [old] of finished.slice(0, -MAX_FINISHED)) {
      this.#tasks.delete(old)
      this.#news.delete(old)
    }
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
