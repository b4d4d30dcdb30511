// @ts-check
// The kernel's FUSE protocol at version 7.31, as in <linux/fuse.h>: its numbers, its structures and the read loop.
import { read, write, writevSync } from 'node:fs'
import { constants } from 'node:os'

// prettier-ignore
const OPERATIONS = /** @type {const} */ ({
  1: 'lookup', 2: 'forget', 3: 'getattr', 4: 'setattr', 5: 'readlink', 6: 'symlink', 9: 'mkdir', 10: 'unlink', 11: 'rmdir',
  12: 'rename', 13: 'link', 14: 'open', 15: 'read', 16: 'write', 17: 'statfs', 18: 'release', 20: 'fsync', 25: 'flush', 26: 'init',
  31: 'getlk', 32: 'setlk', 33: 'setlkw',
  27: 'opendir', 28: 'readdir', 29: 'releasedir', 34: 'access', 35: 'create', 42: 'batchForget', 45: 'rename2',
})
/** `forget` and `batchForget`. */
const UNANSWERED = [2, 42]
const INTERRUPT = 36
const INVALIDATE_INODE = 2
const IN_HEADER_BYTES = 40
const MAX_WRITE = 1024 * 1024
/** ASYNC_READ, POSIX_LOCKS, ATOMIC_O_TRUNC, BIG_WRITES, FLOCK_LOCKS, AUTO_INVAL_DATA and MAX_PAGES. */
const FEATURES = (1 << 0) | (1 << 1) | (1 << 3) | (1 << 5) | (1 << 10) | (1 << 12) | (1 << 22)
/** Every path passes through a few folders. Nothing is remembered of files, so a change from outside shows at once. */
const FOLDER_VALID_NS = 100_000_000
const BILLION = 1_000_000_000n

/** Which fields of a `setattr` request count. */
export const SET = { mode: 1, size: 8, atime: 16, mtime: 32, handle: 64 }

/** @typedef {import('node:fs').BigIntStats} Stats */
/** @typedef {(node: number, body: Buffer, interrupted: () => AbortSignal) => Buffer | void | Promise<Buffer | void>} Operation */
/** @typedef {Record<Exclude<(typeof OPERATIONS)[keyof typeof OPERATIONS], 'init'>, Operation>} Operations */

/** Packs little-endian fields: a bigint takes 64 bits, and a number 32. @param {(bigint | number)[]} fields */
export function pack(...fields) {
  const packed = Buffer.alloc(fields.length * 8)
  let at = 0
  for (const field of fields)
    at =
      typeof field === 'bigint'
        ? packed.writeBigUInt64LE(BigInt.asUintN(64, field), at)
        : packed.writeUInt32LE(field >>> 0, at)
  return packed.subarray(0, at)
}

/** The user is 0 in the supervisor's namespace, and no other owner can be named there. @param {Stats} stats */
function attributes({ ino, dev, size, blocks, atimeNs, mtimeNs, ctimeNs, mode, nlink, blksize }) {
  const times = [atimeNs, mtimeNs, ctimeNs]
  const fraction = (/** @type {bigint} */ time) => ((time % BILLION) + BILLION) % BILLION
  // All disks appear as one, so the number of an inode has to tell them apart.
  const id = ino ^ ((dev & 0xfffn) << 40n)
  const rest = [...times.map(fraction), mode, nlink, 0, 0, 0, blksize, 0].map(Number)
  return [id, size, blocks, ...times.map((time) => (time - fraction(time)) / BILLION), ...rest]
}

const validity = (/** @type {Stats} */ stats) => (stats.isDirectory() ? FOLDER_VALID_NS : 0)

export const attrOut = (/** @type {Stats} */ stats) => pack(0n, validity(stats), 0, ...attributes(stats))

export const entryOut = (/** @type {number} */ node, /** @type {Stats} */ stats) =>
  pack(BigInt(node), 0n, 0n, 0n, validity(stats), validity(stats), ...attributes(stats))

export const openOut = (/** @type {number} */ handle) => pack(BigInt(handle), 0, 0)

/** @param {Buffer} name @param {number} next The offset of the entry after it. @param {number} type A `DT_` value. */
export const dirent = (name, next, type) =>
  Buffer.concat([pack(0xffff_ffffn, BigInt(next), name.length, type), name], 24 + Math.ceil(name.length / 8) * 8)

/** An error that the confined program gets. @param {keyof typeof constants.errno} code */
export const failure = (code) => ({ code })

/** @type {Operation} */
const init = (_, body) =>
  Buffer.concat(
    [pack(7, 31, body.readUInt32LE(8), body.readUInt32LE(12) & FEATURES, 0, MAX_WRITE, 1, MAX_WRITE / 4096)],
    64,
  )

/** Has the kernel forget what it has read of a file. It may ask us for more meanwhile. @param {number} device @param {number} node @returns {Promise<void>} */
export const dropCache = (device, node) =>
  new Promise((resolve) => write(device, pack(40, INVALIDATE_INODE, 0n, BigInt(node), 0n, 0n), () => resolve()))

/**
 * Answers the requests on a mounted `/dev/fuse`, and resolves when nothing has it mounted any more.
 *
 * @param {number} device
 * @param {Operations} operations
 * @returns {Promise<void>}
 */
export function serveFuse(device, operations) {
  const all = { ...operations, init }
  const buffer = Buffer.alloc(MAX_WRITE + 4096)

  /** @type {Map<bigint, AbortController>} */
  const waiting = new Map()

  /** @param {bigint} id @param {number} errno @param {Buffer | void} body */
  function reply(id, errno, body) {
    waiting.delete(id)
    try {
      writevSync(device, [pack(16 + (body?.length ?? 0), -errno, id), ...(body ? [body] : [])])
    } catch {
      // The process that asked has ended.
    }
  }

  function answer(/** @type {Buffer} */ request) {
    const code = /** @type {keyof typeof OPERATIONS} */ (request.readUInt32LE(4))
    const [id, body] = [request.readBigUInt64LE(8), request.subarray(IN_HEADER_BYTES)]
    if (Number(code) === INTERRUPT) return waiting.get(body.readBigUInt64LE(0))?.abort()
    if (!(code in OPERATIONS)) return reply(id, constants.errno.ENOSYS)
    const fail = (/** @type {unknown} */ error) =>
      reply(id, constants.errno[/** @type {ReturnType<typeof failure>} */ (error).code] ?? constants.errno.EIO)
    function interrupted() {
      const controller = new AbortController()
      waiting.set(id, controller)
      return controller.signal
    }
    try {
      const result = all[OPERATIONS[code]](Number(request.readBigUInt64LE(16)), body, interrupted)
      if (result instanceof Promise) result.then((later) => reply(id, 0, later), fail)
      else if (!UNANSWERED.includes(code)) reply(id, 0, result)
    } catch (error) {
      fail(error)
    }
  }

  return new Promise((resolve) => {
    const next = () =>
      read(device, buffer, 0, buffer.length, null, (error, length) => {
        if (!error) answer(buffer.subarray(0, length))
        else if (!/^(EINTR|ENOENT|EAGAIN)$/.test(error.code ?? '')) {
          for (const controller of waiting.values()) controller.abort()
          return resolve()
        }
        next()
      })
    next()
  })
}
