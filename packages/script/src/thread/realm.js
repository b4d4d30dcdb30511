// @ts-check
/** @import { QuickJSContext, QuickJSSyncVariant } from 'quickjs-emscripten-core' */
import releaseSync from '@jitl/quickjs-wasmfile-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core'
import wasm from './wasm.js'

const PAGE_BYTES = 65_536
/** The least that this build of QuickJS starts with. */
const INITIAL_PAGES = 256
const STACK_BYTES = 2 ** 20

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
const wasmModule = new Module(wasm)

/** @typedef {{ context: QuickJSContext, memory: WasmMemory, isFull: boolean }} Realm */

/**
 * An interpreter with a memory of its own. It serves one script and is then dropped whole, so nothing in it is freed.
 * @param {number} memoryBytes
 * @returns {Promise<Realm>}
 */
export async function createRealm(memoryBytes) {
  // QuickJS's own memory limit does not count all that it allocates in this build.
  const memory = new Memory({ initial: INITIAL_PAGES, maximum: Math.floor(memoryBytes / PAGE_BYTES) })
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmModule, wasmMemory: memory }))
  const realm = { context: quickJs.newContext(), memory, isFull: false }
  realm.context.runtime.setMaxStackSize(STACK_BYTES)

  // Without memory QuickJS cannot even make an error, so only the failure to grow tells the cause.
  const grow = memory.grow.bind(memory)
  memory.grow = (pages) => {
    realm.isFull = true
    const before = grow(pages)
    realm.isFull = false
    return before
  }
  return realm
}
