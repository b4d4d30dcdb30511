import type { Worker } from 'node:worker_threads'
import { type DescribeRemedy, messageOf } from '@mcpmoor/diagnostics'
import { RawJson } from '@mcpmoor/raw-json'
import { DEFAULT_LIMITS, type ScriptLimits } from './limits.ts'
import type { Ending, FromThread, ScriptError, ToThread } from './messages.ts'
import { type CallRecord, Requests, type ScriptTools } from './requests.ts'
import { Threads } from './threads.ts'

const WATCH_MS = 250
/** A thread gets this long past the limit to stop by itself, and so to be used again. It also covers the thread's start. */
const GRACE_MS = 3000
const CANCELLED: ScriptError = { message: 'the script was cancelled', code: 'cancelled' }

export interface RunOptions {
  signal?: AbortSignal | undefined
  /** Hears each line as it is logged. */
  onLog?: ((text: string) => void) | undefined
  /** Words the remedy of an error that a tool throws. */
  describeRemedy?: DescribeRemedy | undefined
}

export interface ScriptOutcome {
  /** Absent when the script returned nothing, or failed. */
  value?: RawJson
  error?: ScriptError
  logs: string[]
  /** In the order in which they were started. */
  calls: CallRecord[]
}

export interface Sandbox {
  /** Runs the body of an async function. It never rejects: a failure is the outcome's `error`. */
  run(code: string, tools: ScriptTools, options?: RunOptions): Promise<ScriptOutcome>
  /** Cancels the running scripts, and ends all threads. */
  close(): void
}

/** Starts no thread until a script runs. An idle sandbox does not keep the process alive. */
export function createSandbox(ownLimits: Partial<ScriptLimits> = {}): Sandbox {
  const limits = { ...DEFAULT_LIMITS, ...ownLimits }
  const threads = new Threads(limits)
  const running = new Set<() => void>()

  const run: Sandbox['run'] = (code, tools, { signal, onLog, describeRemedy } = {}) =>
    new Promise((resolve) => {
      const requests = new Requests(tools, describeRemedy)
      const logs: string[] = []
      let release: (isReusable: boolean) => void = threads.take(start)

      function end({ json, error }: Ending, isReusable = false) {
        if (!running.delete(cancel)) return
        signal?.removeEventListener('abort', cancel)
        release(isReusable)
        const calls = requests.calls.map((call) => ({ ...call }))
        requests.cancel()
        resolve({ ...(json !== undefined && { value: RawJson.parse(json) }), ...(error && { error }), logs, calls })
      }
      const cancel = () => end({ error: CANCELLED })
      const overLimit = (message: string) => end({ error: { message, code: 'limit-exceeded' } })
      const crash = (error: unknown) =>
        end({ error: { message: `the sandbox failed: ${messageOf(error)}`, code: 'internal' } })

      function start(thread: Worker) {
        const send = (message: ToThread) => running.has(cancel) && thread.postMessage(message)
        function receive(message: FromThread) {
          if (message.type === 'request') {
            void requests.answer(message).then((answer) => send({ type: 'answer', ...answer }))
          } else if (message.type === 'log') {
            logs.push(message.text)
            onLog?.(message.text)
          } else {
            const { error } = message
            if (error && error.code !== 'limit-exceeded' && !requests.codes.has(error.code)) delete error.code
            end(message, message.isReusable)
          }
        }
        const stopWatching = watchTime(thread, limits, overLimit)
        release = (isReusable) => {
          stopWatching()
          threads.giveBack(thread.off('message', receive).off('error', crash), isReusable)
        }
        thread.on('message', receive).on('error', crash)
        send({ type: 'run', code })
      }

      running.add(cancel)
      signal?.addEventListener('abort', cancel)
      if (signal?.aborted) cancel()
      if (code.length > limits.codeChars) overLimit(`the script is longer than ${limits.codeChars} characters`)
    })

  return {
    run,
    close() {
      for (const cancel of running) cancel()
      threads.close()
    },
  }
}

/** QuickJS cannot be interrupted inside a built-in function, so the time is also watched from outside its thread. */
function watchTime(thread: Worker, { computeMs, totalMs }: ScriptLimits, stop: (message: string) => void): () => void {
  const began = performance.now()
  const activeMs = () => thread.performance.eventLoopUtilization().active
  const activeBefore = activeMs()
  const timer = setInterval(() => {
    if (activeMs() - activeBefore > computeMs + GRACE_MS)
      stop(`the script computed for more than ${computeMs / 1000} s`)
    else if (performance.now() - began > totalMs) stop(`the script took more than ${totalMs / 1000} s`)
  }, WATCH_MS)
  return () => clearInterval(timer)
}
