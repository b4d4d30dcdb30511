// @ts-check
import { failure } from './fuse.js'

/**
 * @typedef {object} Node
 * @property {number} id
 * @property {string} path One character for each byte, since a name need not be UTF-8. The top folder is ''.
 * @property {string} identity Changes when another file takes the path.
 * @property {number} lookups How many references the kernel holds.
 * @property {Set<number>} open Its descriptors, through which it is still known after it was removed.
 */

/** The files that the kernel knows by number. */
export class Nodes {
  /** @type {Map<number, Node>} */
  #byId = new Map([[1, { id: 1, path: '', identity: '', lookups: Infinity, open: new Set() }]])
  /** @type {Map<string, Node>} */
  #byPath = new Map()
  #lastId = 1

  get(/** @type {number} */ id) {
    const node = this.#byId.get(id)
    if (!node) throw failure('ESTALE')
    return node
  }

  /** Counts a reference. A folder keeps its number, or what is mounted on it would be dropped. */
  enter(/** @type {string} */ path, /** @type {import('./fuse.js').Stats} */ stats) {
    const identity = stats.isDirectory() ? 'folder' : `${stats.dev}:${stats.ino}:${stats.mode >> 12n}`
    let node = this.#byPath.get(path)
    if (node?.identity !== identity) {
      node = { id: ++this.#lastId, path, identity, lookups: 0, open: new Set() }
      this.#byId.set(node.id, node)
      this.#byPath.set(path, node)
    }
    node.lookups++
    return node
  }

  forget(/** @type {number} */ id, /** @type {number} */ count) {
    const node = this.#byId.get(id)
    if (!node || (node.lookups -= count) > 0) return
    this.#byId.delete(id)
    if (this.#byPath.get(node.path) === node) this.#byPath.delete(node.path)
  }

  remove(/** @type {string} */ path) {
    this.#byPath.delete(path)
  }

  move(/** @type {string} */ from, /** @type {string} */ to) {
    const node = this.#byPath.get(from)
    const below =
      node?.identity === 'folder' ? [...this.#byPath.values()].filter(({ path }) => path.startsWith(`${from}/`)) : []
    this.remove(to)
    for (const moved of node ? [node, ...below] : []) {
      this.remove(moved.path)
      moved.path = to + moved.path.slice(from.length)
      this.#byPath.set(moved.path, moved)
    }
  }
}
