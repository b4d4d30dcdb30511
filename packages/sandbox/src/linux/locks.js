// @ts-check
// Takes a confined program's file locks on the real files, so that they hold against programs outside.
import { spawn } from 'node:child_process'
import { constants } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { failure, pack } from './fuse.js'
import { conversation, sharedPath } from './perl.js'

const [F_OFD_GETLK, F_OFD_SETLK, FLOCK, CLOSE] = [36, 37, -1, 0]
const [F_WRLCK, F_UNLCK] = [1, 2]
const TO_THE_END = 2n ** 63n - 1n
const RETRY_MS = 20
/** Beyond any byte of a `-shm` file that SQLite locks. */
const APART = 1n << 40n
const GUARD = 'guard'

/** Each owner gets a file description of its own, which holds its locks until it is closed. */
const HELPER = String.raw`
$| = 1; $SIG{TERM} = 'IGNORE';
while (<STDIN>) {
  my ($key, $file, $command, $type, @range) = split;
  my $lock = pack 's x6 q q x8', $type, @range;
  my $done = $command == 0 ? (delete $open{$key}, 1)[-1]
    : ($open{$key} || $command > 0 && sysopen($open{$key}, $file, 2) || sysopen($open{$key}, $file, 0))
      && ($command < 0 ? flock($open{$key}, (1, 2, 8)[$type] | 4) : fcntl($open{$key}, $command, $lock));
  print join(' ', $done ? 0 : $! + 0, unpack 's x6 q q', $lock), "\n";
}`

/** @typedef {import('./nodes.js').Node} Node */

export class Locks {
  #perl
  /** @type {ReturnType<typeof conversation> | undefined} */
  #ask
  /** @type {(() => void) | undefined} */
  #end
  /** @type {Map<Node, Set<string>>} */
  #owners = new Map()

  constructor(/** @type {string} */ perl) {
    this.#perl = perl
  }

  /** @param {Node} node @param {string} owner @param {number} handle @param {number} command */
  async #call(node, owner, handle, command, type = 0, start = 0n, length = 0n) {
    if (!this.#ask) {
      const helper = spawn(this.#perl, ['-e', HELPER], { stdio: ['pipe', 'pipe', 'inherit'] }).on('error', () => {})
      this.#ask = conversation(helper.stdout, helper.stdin)
      this.#end = () => helper.stdin.end()
    }
    if (command !== CLOSE) this.#owners.set(node, (this.#owners.get(node) ?? new Set()).add(owner))
    const [errno, ...lock] = await this.#ask(`${node.id}:${owner}`, sharedPath(handle), command, type, start, length)
    if (errno !== '0') throw failure(Number(errno) === constants.errno.EAGAIN ? 'EAGAIN' : 'ENOLCK')
    return lock.map(BigInt)
  }

  /**
   * SQLite in WAL mode shares memory through a `-shm` file, and a mapping of ours is not one of the real file. So the
   * sandbox takes the whole of that file or nothing, and its programs settle their own locks on bytes far beyond.
   *
   * @param {Node} node @param {Buffer} body A `fuse_lk_in`. @param {number} command
   */
  async #request(node, body, command) {
    const [handle = 0n, owner, start = 0n, end = 0n] = [0, 8, 16, 24].map((at) => body.readBigUInt64LE(at))
    const [type, isFlock] = [body.readUInt32LE(32), body.readUInt32LE(40) & 1]
    const shift = node.path.endsWith('-shm') && !isFlock ? APART : 0n
    if (shift && type !== F_UNLCK) await this.#call(node, GUARD, Number(handle), F_OFD_SETLK, F_WRLCK, 0n, APART)
    const length = end === TO_THE_END ? 0n : end - start + 1n
    const lock = await this.#call(
      node,
      `${owner}`,
      Number(handle),
      isFlock ? FLOCK : command,
      type,
      start + shift,
      length,
    )
    const [found = 0n, from = 0n, count = 0n] = lock
    return pack(from - shift, count ? from - shift + count - 1n : TO_THE_END, Number(found), 0)
  }

  /** The lock that stands in the way of one, as a `fuse_lk_out`. @param {Node} node @param {Buffer} body */
  test(node, body) {
    return this.#request(node, body, F_OFD_GETLK).catch((/** @type {{ code: string }} */ error) => {
      if (error.code !== 'EAGAIN') throw error
      return pack(0n, TO_THE_END, F_WRLCK, 0)
    })
  }

  /** Resolves to whether the program now holds more than it did. @param {Node} node @param {Buffer} body @param {AbortSignal} [waiting] */
  async set(node, body, waiting) {
    for (; !waiting?.aborted; await sleep(RETRY_MS)) {
      try {
        await this.#request(node, body, F_OFD_SETLK)
        return body.readUInt32LE(32) !== F_UNLCK
      } catch (error) {
        if (!waiting || /** @type {{ code: string }} */ (error).code !== 'EAGAIN') throw error
      }
    }
    throw failure('EINTR')
  }

  /** Drops the locks of one owner on a file, or else of all. @param {Node} node @param {bigint} [owner] */
  async release(node, owner) {
    const owners = this.#owners.get(node)
    if (!owners) return
    const ended = owner === undefined ? [...owners] : [`${owner}`]
    const closing = ended.filter((one) => owners.delete(one)).map((one) => this.#call(node, one, 0, CLOSE))
    if (owners.size === 0) this.#owners.delete(node)
    await Promise.all(closing)
  }

  close() {
    this.#end?.()
  }
}
