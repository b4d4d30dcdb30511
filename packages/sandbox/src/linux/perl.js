// @ts-check
// Node has no fcntl, ioctl or seccomp. Perl has them, and is part of most systems, so a few lines of it make those calls.
import { createInterface } from 'node:readline'

/**
 * Gives a function that sends a line to a helper, and resolves to the words of its answer, or to none once it has ended.
 *
 * @param {import('node:stream').Readable} from
 * @param {import('node:stream').Writable} to
 */
export function conversation(from, to) {
  const lines = createInterface(from.on('error', () => {}))[Symbol.asyncIterator]()
  to.on('error', () => {})
  return async (/** @type {(string | number | bigint)[]} */ ...words) => {
    to.write(`${words.join(' ')}\n`)
    const line = await lines.next().catch(() => undefined)
    return line?.done === false ? line.value.split(' ') : []
  }
}

/** The path by which a helper reaches one of our descriptors. */
export const sharedPath = (/** @type {number} */ descriptor) => `/proc/${process.pid}/fd/${descriptor}`
