// @ts-check
/** @import { QuickJSHandle } from 'quickjs-emscripten-core' */
/** @import { ScriptLimits } from '../limits.ts' */
/** @import { Answer, Ending, FromThread, ScriptError, ScriptRequest } from '../messages.ts' */
/** @import { installGlobals } from './globals.js' */
/** @import { Listener, Realm } from './realm.js' */
import { markBigIntegers } from './big-integers.js'
import { FILE_NAME, functionSource, lineIn } from './source.js'

/** Promise jobs run in batches, with a look at the limits between them. */
const JOBS_AT_ONCE = 100
/** Only the end of its thread gives a realm's memory back. */
const MAX_REUSED_BYTES = 64 * 2 ** 20
const MAX_TIMERS = 10_000
const MAX_MESSAGE_CHARS = 10_000
const LONE_SURROGATE = /\p{Surrogate}/gu

/** @type {(message: string, line?: number) => ScriptError} */
const overLimit = (message, line) => ({ message, line, code: 'limit-exceeded' })

/** One script in its realm, held to its limits. */
export class Execution {
  #realm
  #limits
  #send
  /**
   * The arguments of a request stay in the realm until it is sent, and so count as the script's memory.
   * @type {{ id: number, method: ScriptRequest['method'], params: QuickJSHandle }[]}
   */
  #queued = []
  /** The requests that are under way. @type {Set<number>} */
  #open = new Set()
  /** @type {Map<number, NodeJS.Timeout>} */
  #timers = new Map()
  #used = { calls: 0, computeMs: 0, logChars: 0, logLines: 0 }
  #deadline = Infinity
  #lineCount = 0
  #isBroken = false
  /** @type {Ending | undefined} */
  #ending

  /**
   * @param {Realm} realm
   * @param {ScriptLimits} limits
   * @param {(message: FromThread) => void} send
   */
  constructor(realm, limits, send) {
    this.#realm = realm
    this.#limits = limits
    this.#send = send
    realm.reset({ outside: this.#outside(), mustStop: () => this.#mustStop() })
  }

  /** @param {string} code */
  start(code) {
    this.#lineCount = code.split('\n').length
    this.#compute(() => {
      const source = functionSource(code)
      if (typeof source !== 'string') return this.#fail(source)
      const { context } = this.#realm
      const script = context.evalCode(source, FILE_NAME, { type: 'global' })
      if (script.error) this.#failWith(script.error)
      else this.#callInside('start', [script.value, context.newNumber(Math.random() * 2 ** 53)])
    })
  }

  /** @param {Answer} answer */
  answer({ id, json = 'null', error }) {
    if (!this.#open.delete(id)) return
    if (error && this.#ending) this.#log(`A call that was not awaited failed: ${error.message}`)
    this.#settle(id, error ? JSON.stringify(error) : json, Boolean(error))
  }

  /** @returns {Listener['outside']} */
  #outside() {
    const { context } = this.#realm
    const { calls, valueChars, totalMs } = this.#limits
    /** @type {(handle: QuickJSHandle) => boolean} */
    const isTooLong = (handle) =>
      context.getProp(handle, 'length').consume(context.getNumber.bind(context)) > valueChars
    return {
      request: (id, method, params, stack) => {
        const line = lineIn(context.getString(stack))
        if (++this.#used.calls > calls) return this.#fail(overLimit(`the script made more than ${calls} calls`, line))
        if (isTooLong(params)) return this.#fail(overLimit(`a call has over ${valueChars} characters of JSON`, line))
        const name = /** @type {ScriptRequest['method']} */ (context.getString(method))
        this.#queued.push({ id: context.getNumber(id), method: name, params: params.dup() })
      },
      setTimer: (idHandle, ms) => {
        if (this.#timers.size >= MAX_TIMERS) return this.#fail(overLimit(`the script set over ${MAX_TIMERS} timers`))
        const id = context.getNumber(idHandle)
        const fire = () => this.#timers.delete(id) && this.#settle(id, 'null', false)
        this.#timers.set(id, setTimeout(fire, Math.min(Math.max(context.getNumber(ms), 0), totalMs)))
      },
      clearTimer: (id) => {
        clearTimeout(this.#timers.get(context.getNumber(id)))
        this.#timers.delete(context.getNumber(id))
      },
      log: (text) => this.#log(JSON.parse(context.getString(text))),
      markBigIntegers: (json) => this.#jsonInside(JSON.parse(context.getString(json))),
      returned: (json) => {
        if (context.typeof(json) !== 'string') this.#ending ??= {}
        else if (isTooLong(json)) this.#fail(overLimit(`the script returned over ${valueChars} characters of JSON`))
        else this.#ending ??= { json: context.getString(json) }
      },
      threw: (json) => {
        const { message, stack, code, line } = JSON.parse(context.getString(json))
        this.#fail({
          message: String(message).slice(0, MAX_MESSAGE_CHARS),
          line: lineIn(stack) ?? (Number(line) || undefined),
          code,
        })
      },
    }
  }

  /** A string enters the realm as UTF-8, which has no half of a surrogate pair. @param {string} json */
  #jsonInside(json) {
    const marked = /\d{16}/.test(json) ? markBigIntegers(json, this.#realm.mark) : json
    const text = marked.isWellFormed()
      ? marked
      : marked.replace(LONE_SURROGATE, (it) => JSON.stringify(it).slice(1, -1))
    return this.#realm.context.newString(text)
  }

  /** @param {string} text */
  #log(text) {
    const { logChars, logLines } = this.#limits
    const used = this.#used
    if (used.logChars > logChars || used.logLines > logLines) return
    const room = ++used.logLines > logLines ? 0 : logChars - used.logChars
    used.logChars += text.length
    if (room > 0) this.#send({ type: 'log', text: text.slice(0, room) })
    if (used.logChars > logChars || used.logLines > logLines)
      this.#send({
        type: 'log',
        text: `[The log ends here: it may have ${logLines} lines and ${logChars} characters.]`,
      })
  }

  /** @type {(id: number, json: string, failed: boolean) => void} */
  #settle(id, json, failed) {
    const { context } = this.#realm
    this.#compute(() => {
      const text = this.#jsonInside(json)
      if (this.#mustStop()) return
      this.#callInside('settle', [context.newNumber(id), text, failed ? context.true : context.false])
      text.dispose()
    })
  }

  /** @type {(name: keyof ReturnType<typeof installGlobals>, args: QuickJSHandle[]) => void} */
  #callInside(name, args) {
    const { error } = this.#realm.context.callMethod(this.#realm.inside, name, args)
    if (error) this.#failWith(error)
  }

  /** Runs `work` and all that it sets off, up to where the script has to wait. @param {() => void} work */
  #compute(work) {
    const { runtime } = this.#realm.context
    const began = performance.now()
    this.#deadline = began + this.#limits.computeMs - this.#used.computeMs
    try {
      work()
      while (!this.#mustStop() && runtime.hasPendingJob()) {
        const { error } = runtime.executePendingJobs(JOBS_AT_ONCE)
        if (error) this.#failWith(error)
      }
      this.#sendRequests()
    } catch (error) {
      // The interpreter itself broke off, as when the thread's stack ends before its own.
      this.#isBroken = true
      this.#fail({ message: String(error) })
    }
    this.#used.computeMs += performance.now() - began
    if (this.#open.size + this.#timers.size === 0 && !this.#ending)
      this.#fail({ message: 'the script awaits a promise that nothing can settle' })
    // Calls that were not awaited still run to their end.
    if (this.#ending && (this.#ending.error || this.#open.size === 0)) this.#end(this.#ending)
  }

  #sendRequests() {
    const { context } = this.#realm
    while (!this.#mustStop() && this.#open.size < this.#limits.parallelCalls) {
      const request = this.#queued.shift()
      if (!request) return
      const params = request.params.consume((handle) => context.getString(handle))
      if (this.#mustStop()) return
      this.#open.add(request.id)
      this.#send({ type: 'request', ...request, params })
    }
  }

  #mustStop() {
    const { computeMs, memoryBytes } = this.#limits
    if (this.#ending?.error) return true
    if (this.#realm.isFull)
      this.#ending = {
        error: overLimit(`the script needs over ${memoryBytes / 2 ** 20} MiB of memory`, this.#realm.line),
      }
    else if (performance.now() > this.#deadline)
      this.#ending = { error: overLimit(`the script computed for more than ${computeMs / 1000} s`, this.#realm.line) }
    return Boolean(this.#ending?.error)
  }

  /** The first failure counts. @param {ScriptError} error */
  #fail(error) {
    // The line that QuickJS gives for an interrupted loop is often that of an earlier statement.
    if (this.#mustStop()) return
    const line = error.line ?? this.#realm.line
    // An error at the very end is found on the line that closes the function.
    this.#ending = { error: { ...error, line: line && Math.min(line, this.#lineCount) } }
  }

  /** @param {QuickJSHandle} handle */
  #failWith(handle) {
    const thrown = this.#realm.context.dump(handle)
    const message = thrown?.name ? `${thrown.name}: ${thrown.message}` : String(thrown)
    this.#fail({ message: message.slice(0, MAX_MESSAGE_CHARS), line: lineIn(thrown?.stack) })
  }

  /** @param {Ending} ending */
  #end(ending) {
    for (const timer of this.#timers.values()) clearTimeout(timer)
    this.#open.clear()
    const isReusable = !this.#isBroken && this.#realm.memoryBytes <= MAX_REUSED_BYTES
    this.#send({ type: 'end', ...ending, isReusable })
  }
}
