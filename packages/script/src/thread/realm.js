// @ts-check
/** @import { QuickJSContext, QuickJSHandle, QuickJSSyncVariant } from 'quickjs-emscripten-core' */
/** @import { Outside } from './globals.js' */
import releaseSync from '@jitl/quickjs-wasmfile-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core'
import { installGlobals } from './globals.js'
import wasm from './wasm.js'

const PAGE_BYTES = 65_536
/** The least that this build of QuickJS starts with. */
const INITIAL_PAGES = 256
const STACK_BYTES = 2 ** 20
/** Fills the eight numbers of `__scriptLine` once, to find them in the memory. */
const LINE_FILLER = 0x5a17c0de
/** @type {(keyof Outside)[]} */
const OUTSIDE = ['request', 'setTimer', 'clearTimer', 'log', 'markBigIntegers', 'returned', 'threw']

/** Node's types leave WebAssembly out. */
const { Module, Memory } = /** @type {WebAssemblyApi} */ (Reflect.get(globalThis, 'WebAssembly'))
/**
 * @typedef {{ buffer: ArrayBuffer, grow(pages: number): number }} WasmMemory
 * @typedef {object} WebAssemblyApi
 * @property {new (bytes: Uint8Array) => object} Module
 * @property {new (pages: { initial: number, maximum: number }) => WasmMemory} Memory
 */

/** Its types describe the CommonJS build, where the variant is one level down. */
const variant = /** @type {QuickJSSyncVariant} */ (/** @type {unknown} */ (releaseSync))

/**
 * Who answers the script that is running.
 * @typedef {object} Listener
 * @property {Record<keyof Outside, (...handles: QuickJSHandle[]) => QuickJSHandle | void>} outside
 * @property {() => boolean} mustStop
 */

/**
 * An interpreter with a script's globals. All its state is in its memory, so writing back a copy of that makes it new
 * again, in a fraction of the time that another would take to start. Nothing in it has to be freed.
 */
export class Realm {
  /** Starts a string that stands for a number which JSON's own functions would change. */
  mark = `${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`
  /** Without memory QuickJS cannot even make an error, so only the failure to grow tells the cause. */
  isFull = false
  /** @type {Listener | undefined} */
  #listener
  #memory
  #unused
  #lineAddress

  /** @param {number} memoryBytes */
  static async create(memoryBytes) {
    // QuickJS's own memory limit does not count all that it allocates in this build.
    const wasmMemory = new Memory({ initial: INITIAL_PAGES, maximum: Math.floor(memoryBytes / PAGE_BYTES) })
    const options = { wasmModule: new Module(wasm), wasmMemory }
    const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, options))
    return new Realm(quickJs.newContext(), wasmMemory)
  }

  /**
   * @param {QuickJSContext} context
   * @param {WasmMemory} memory
   */
  constructor(context, memory) {
    this.context = context
    this.#memory = memory
    context.runtime.setMaxStackSize(STACK_BYTES)
    context.runtime.setInterruptHandler(() => this.#listener?.mustStop())
    const outside = context.newObject()
    for (const name of OUTSIDE) {
      const forward = context.newFunction(name, (...handles) => this.#listener?.outside[name](...handles))
      context.setProp(outside, name, forward)
    }
    const install = context.evalCode(`(${installGlobals})`, 'globals').unwrap()
    /** What `installGlobals` returned. */
    this.inside = context.callFunction(install, context.undefined, outside, context.newString(this.mark)).unwrap()

    context.evalCode(`__scriptLine.fill(${LINE_FILLER})`).unwrap()
    const bytes = Buffer.from(memory.buffer)
    this.#lineAddress = bytes.indexOf(Buffer.from(new Int32Array(8).fill(LINE_FILLER).buffer))
    bytes.writeInt32LE(0, this.#lineAddress)

    // The heap comes last, and ends in the allocator's record of its free space.
    const blank = Buffer.alloc(PAGE_BYTES)
    let end = bytes.length
    while (blank.equals(bytes.subarray(end - PAGE_BYTES, end))) end -= PAGE_BYTES
    this.#unused = Buffer.from(bytes.subarray(0, end + PAGE_BYTES))

    const grow = memory.grow.bind(memory)
    memory.grow = (pages) => {
      this.isFull = true
      const before = grow(pages)
      this.isFull = false
      return before
    }
  }

  /** The line of the statement that began last. It is read from outside, since a full interpreter can answer nothing. */
  get line() {
    return Math.max(Buffer.from(this.#memory.buffer).readInt32LE(this.#lineAddress), 0) || undefined
  }

  get memoryBytes() {
    return this.#memory.buffer.byteLength
  }

  /** Makes it as it was before any script ran. @param {Listener} listener */
  reset(listener) {
    new Uint8Array(this.#memory.buffer).set(this.#unused)
    this.isFull = false
    this.#listener = listener
  }
}
