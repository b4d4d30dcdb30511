// @ts-check

/**
 * All that the inside of a realm can reach. Only strings and numbers pass.
 * @typedef {object} Outside
 * @property {(id: number, method: string, params: string, stack: string) => void} request
 * @property {(id: number, ms: number) => void} setTimer
 * @property {(id: number) => void} clearTimer
 * @property {(quotedText: string) => void} log
 * @property {(quotedJson: string) => string} markBigIntegers
 * @property {(json?: string) => void} returned
 * @property {(errorJson: string) => void} threw
 */

/**
 * Gives a realm its globals. This function runs inside QuickJS, from its source text, so it can use nothing around it.
 * A script can tamper with it, and so it enforces no limit.
 * @param {Outside} outside
 * @param {string} mark Starts a string that stands for a number which JSON's own functions would change.
 */
export function installGlobals(outside, mark) {
  const { parse, stringify } = JSON
  const markedNumber = new RegExp(`"${mark}(-?\\d+)"`, 'g')
  /** @typedef {(this: unknown, key: string, value: unknown) => unknown} Visitor */
  /** @type {Map<number, (json: string, failed: boolean) => void>} */
  const waiting = new Map()
  let lastId = 0
  const TypedArray = Object.getPrototypeOf(Uint8Array)

  // What `lineMarks` puts into a script writes to these two.
  /** @type {{ value: unknown, line: number } | undefined} */
  let thrown
  const noteThrown = new Proxy({}, { set: (_, line, value) => Boolean((thrown = { value, line: Number(line) })) })
  Object.defineProperties(globalThis, {
    __scriptLine: { value: new Int32Array(8) },
    __scriptThrew: { value: noteThrown },
  })
  // A script may send a function's source to a tool, such as a browser.
  const sourceOf = Function.prototype.toString
  Function.prototype.toString = function () {
    return sourceOf.call(this).replace(/__scriptLine\[0]=\d+;| __scriptThrew\[\d+]=/g, '')
  }

  /** @type {(json: string, reviver?: Visitor) => unknown} */
  const parseMarked = (json, reviver) =>
    parse(json, function (key, value) {
      if (typeof value === 'string' && value.startsWith(mark)) value = BigInt(value.slice(mark.length))
      return typeof reviver === 'function' ? reviver.call(this, key, value) : value
    })

  // Tools often give JSON inside a string, and the ids in it must survive as well.
  JSON.parse = (text, reviver) => {
    if (!/\d{16}/.test(text)) return parse(text, reviver)
    parse(text)
    return parseMarked(outside.markBigIntegers(stringify(String(text))), reviver)
  }

  /** @type {(value: unknown, replacer?: unknown, space?: string | number) => string} */
  const write = (value, replacer, space) => {
    if (Array.isArray(replacer)) return stringify(value, replacer, space)
    let isMarked = false
    /** @type {Visitor} */
    function visit(key, value) {
      if (typeof replacer === 'function') value = replacer.call(this, key, value)
      const isNegativeZero = replacer === exact && Object.is(value, -0)
      if (typeof value !== 'bigint' && !isNegativeZero) return value
      isMarked = true
      return mark + (isNegativeZero ? '-0' : value)
    }
    const json = stringify(value, visit, space)
    return isMarked ? json.replace(markedNumber, '$1') : json
  }
  JSON.stringify = write

  /** What JSON would write as `{}`, in a form that keeps its content. @type {Visitor} */
  function plain(_, value) {
    if (typeof value !== 'object') return value
    if (value instanceof Error) return { ...value, name: value.name, message: value.message }
    if (value instanceof RegExp) return String(value)
    if (value instanceof ArrayBuffer) return [...new Uint8Array(value)]
    if (value instanceof Set || value instanceof TypedArray) return [.../** @type {Iterable<unknown>} */ (value)]
    if (!(value instanceof Map)) return value
    return [...value.keys()].every((key) => typeof key === 'string') ? Object.fromEntries(value) : [...value]
  }

  /** Refuses what JSON would silently lose. @type {Visitor} */
  function exact(key, value) {
    const type = typeof value
    let lost = type === 'function' || type === 'symbol' ? `a ${type}` : ''
    if (type === 'number' && !Number.isFinite(value)) lost = String(value)
    if (value instanceof Promise) lost = 'a promise that was not awaited'
    if (lost) throw new TypeError(`${key ? `"${key}"` : 'the value'} is ${lost}, which JSON cannot hold`)
    return plain(key, value)
  }

  /** @param {unknown} value */
  function shown(value) {
    /** The objects that are being written, each as it was and as `plain` made it. @type {unknown[][]} */
    const path = []
    /** @type {Visitor} */
    function readable(key, value) {
      if (typeof value === 'number' && !Number.isFinite(value)) return String(value)
      if (value instanceof Promise) return '[a promise that was not awaited]'
      if (typeof value !== 'object' || value === null) return value
      while (path.length > 0 && path.at(-1)?.[1] !== this) path.pop()
      if (path.some(([holder]) => holder === value)) return '[circular]'
      const made = plain(key, value)
      path.push([value, made])
      return made
    }
    try {
      if (typeof value === 'function') return '[function]'
      if (typeof value !== 'object' || value instanceof Error || value instanceof Promise) return String(value)
      return write(value, readable)
    } catch (error) {
      return `[${error}]`
    }
  }

  /** @type {(method: string, params: unknown[]) => Promise<unknown>} */
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      // Made now, while the stack still holds the line of the call.
      const error = new Error()
      outside.request(++lastId, method, write(params, exact), String(error.stack))
      waiting.set(lastId, (json, failed) => {
        if (failed) reject(Object.assign(error, parse(json)))
        else resolve(json.includes(mark) ? parseMarked(json) : parse(json))
      })
    })

  /** `await` and JSON look for these two on any object. @type {(target: object, make: (name: string) => unknown) => object} */
  const byName = (target, make) =>
    new Proxy(target, {
      get: (_, name) => (typeof name === 'string' && name !== 'then' && name !== 'toJSON' ? make(name) : undefined),
      // An empty list would say that there are no tools.
      ownKeys() {
        throw new TypeError('tools cannot be listed; find them with await search(query)')
      },
    })
  /** @type {(...names: string[]) => (args?: unknown) => Promise<unknown>} */
  const caller =
    (...names) =>
    (args = {}) =>
      request('call', [names, args])
  /** A tool's name may go on after a dot. @type {(server: string, tool: string) => unknown} */
  const toolOf = (server, tool) =>
    new Proxy(caller(server, tool), {
      get: (call, name) =>
        typeof name !== 'string' || name in call || name === 'then' || name === 'toJSON'
          ? Reflect.get(call, name)
          : toolOf(server, `${tool}.${name}`),
    })
  /** @param {unknown[]} values */
  const log = (...values) => outside.log(stringify(values.map(shown).join(' ')))

  Object.assign(globalThis, {
    tools: byName({}, (server) => byName(caller(server), (tool) => toolOf(server, tool))),
    search: (/** @type {unknown[]} */ ...params) => request('search', params),
    describe: (/** @type {unknown[]} */ ...params) => request('describe', params),
    load: (/** @type {unknown[]} */ ...params) => request('load', params),
    console: {
      ...Object.fromEntries(['log', 'info', 'warn', 'error', 'debug', 'trace', 'group'].map((name) => [name, log])),
      ...Object.fromEntries(['groupEnd', 'time', 'timeEnd'].map((name) => [name, () => {}])),
      table: (/** @type {unknown} */ rows) => log(rows),
      dir: (/** @type {unknown} */ value) => log(value),
      assert: (/** @type {unknown[]} */ ...[holds, ...values]) => void (holds || log('Assertion failed', ...values)),
    },
    /** @type {(callback: (...args: unknown[]) => void, ms?: number, ...args: unknown[]) => number} */
    setTimeout(callback, ms, ...args) {
      waiting.set(++lastId, () => callback(...args))
      outside.setTimer(lastId, Number(ms) || 0)
      return lastId
    },
    clearTimeout: (/** @type {unknown} */ id) => outside.clearTimer(Number(id)),
  })

  /** @param {unknown} error */
  function threw(error) {
    const line = thrown && Object.is(thrown.value, error) ? thrown.line : undefined
    if (!(error instanceof Error)) return outside.threw(stringify({ message: shown(error), line }))
    const { name, message, stack, code } = /** @type {Error & { code?: unknown }} */ (error)
    outside.threw(write({ message: name === 'Error' ? message : `${name}: ${message}`, stack, code, line }))
  }

  return {
    /** @type {(script: () => Promise<unknown>, seed: number) => void} */
    start(script, seed) {
      // Every run starts from the same memory, and QuickJS's own generator would repeat itself. This is SplitMix64.
      let state = BigInt(seed)
      Math.random = () => {
        let bits = (state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n))
        bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n)
        bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn)
        return Number(((bits ^ (bits >> 31n)) >> 11n) & (2n ** 53n - 1n)) / 2 ** 53
      }
      script()
        .then((value) => outside.returned(write(value, exact)))
        .catch(threw)
    },
    /** @type {(id: number, json: string, failed: boolean) => void} */
    settle(id, json, failed) {
      const resume = waiting.get(id)
      waiting.delete(id)
      resume?.(json, failed)
    },
  }
}
