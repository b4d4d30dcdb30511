// @ts-check
// The program between the host and one sandbox. It shares the sandbox's network, which leads nowhere, and hands the host
// sockets that listen there. It sees the machine's files, and serves them to the sandbox by the host's rules.
import { spawn, spawnSync } from 'node:child_process'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { openSync, readFileSync, statSync, watchFile, writeSync } from 'node:fs'
import { createServer } from 'node:net'
import { constants } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileAccess } from '../files/file-access.js'
import { BROKER_HELPER, serveCalls } from './broker.js'
import { fileSystem } from './file-system.js'
import { dropCache, serveFuse } from './fuse.js'
import { Locks } from './locks.js'

/**
 * @typedef {object} Start
 * @property {string[]} command With FUSE, it mounts descriptor 3 and says so on 4. Bubblewrap reads 5 and 7, and reports on 6.
 * @property {string[]} options
 * @property {string} filter A seccomp program, in base64.
 * @property {{ filter: string, own: string[], mounted: string[] }} [broker] In place of FUSE. Its filter is in hex.
 * @property {string} perl
 * @property {string} [ip] The path of `ip`.
 * @property {Record<string, string>} substitutes
 */
/** @typedef {{ rules?: import('../files/file-access.js').FileRules, ports?: number[], start?: Start }} Order */
/**
 * @typedef {{ type: 'tcp' | 'done' | 'running' } | { type: 'dns', everyAddress: boolean }
 *   | { type: 'denied', use: 'read' | 'write', file: string, why: import('../files/file-access.js').Refusal }} Report
 */

const MAX_TOKEN_FILE_BYTES = 1024 * 1024
/** A program may try the same thing without end. */
const REPEAT_MS = 100
const LEFT_RUNNING_MS = 100
const POLL_MS = 5
const WATCH_MS = 200

/** @type {ReturnType<typeof fileAccess>} */
let access
let lastDenial = { file: '', time: 0 }

/** @param {Report} message @param {import('node:child_process').SendHandle} [socket] */
const report = (message, socket) => new Promise((resolve) => process.send?.(message, socket, {}, resolve))

function textOf(/** @type {string} */ file) {
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats?.isFile() && stats.size < MAX_TOKEN_FILE_BYTES ? readFileSync(file, 'utf8') : ''
}

/** @type {Parameters<typeof fileSystem>[0]} */
function allows(use, file, quietly) {
  const why = access[use](file)
  if (why && !quietly && (file !== lastDenial.file || performance.now() > lastDenial.time + REPEAT_MS)) {
    lastDenial = { file, time: performance.now() }
    void report({ type: 'denied', use: use === 'read' ? use : 'write', file, why })
  }
  return !why
}

/** @param {import('node:net').Server | import('node:dgram').Socket} socket @param {Report} message */
async function handOver(socket, message) {
  try {
    await once(socket, 'listening')
  } catch {
    // The confined program listens on that port itself.
    return
  }
  await report(message, socket)
  socket.close()
}

function isRunning(/** @type {number} */ pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'))
  } catch {
    return false
  }
}

/** @param {string[]} files @param {(file: string) => void} listener */
function onReplaced(files, listener) {
  for (const file of files) {
    const before = statSync(file, { throwIfNoEntry: false })
    watchFile(file, { interval: WATCH_MS, persistent: false }, ({ ino, birthtimeMs }) => {
      if (ino !== 0 && (ino !== before?.ino || birthtimeMs !== before.birthtimeMs)) listener(file)
    })
  }
}

function kill(/** @type {number} */ pid) {
  try {
    process.kill(pid, 'SIGKILL')
  } catch {
    // It has just ended.
  }
}

async function run(/** @type {Start} */ { command, options, filter, broker, perl, ip, substitutes }) {
  // With this route, a connection to any address arrives at our listeners.
  const everyAddress = !!ip && spawnSync(ip, ['route', 'add', 'local', 'default', 'dev', 'lo']).status === 0
  await handOver(createSocket('udp4').bind(53, '127.0.0.1'), { type: 'dns', everyAddress })

  const device = broker ? undefined : openSync('/dev/fuse', 'r+')
  const [program = '', ...args] = broker ? [perl, '-e', BROKER_HELPER, broker.filter, ...command] : command
  const child = spawn(program, args, {
    stdio: ['inherit', 'inherit', 'inherit', device ?? 'pipe', broker ? 'ignore' : 'pipe', 'pipe', 'pipe', 'pipe'],
  })
  const [calls, mounted, optionsPipe, infoPipe, filterPipe] = /** @type {import('node:stream').Duplex[]} */ (
    child.stdio.slice(3)
  )
  optionsPipe?.on('error', () => {}).end(options.map((option) => `${option}\0`).join(''))
  filterPipe?.on('error', () => {}).end(Buffer.from(filter, 'base64'))
  let info = ''
  infoPipe?.on('data', (chunk) => (info += chunk))
  const firstProcess = () => Number(/"child-pid": *(\d+)/.exec(info)?.[1])
  let serving = Promise.resolve()
  if (device !== undefined) {
    mounted?.once('data', () => {
      // The kernel has already applied the mask of whoever makes a file.
      process.umask(0)
      const locks = new Locks(perl)
      const files = fileSystem(allows, substitutes, locks, (node) => dropCache(device, node))
      serving = serveFuse(device, files).then(() => locks.close())
      void report({ type: 'running' })
    })
  } else if (calls && broker) {
    void serveCalls(calls, allows, broker.own)
    infoPipe?.once('data', () => void report({ type: 'running' }))
    onReplaced(broker.mounted, (file) => {
      writeSync(2, `mcpmoor: the sandbox has ended, since ${JSON.stringify(file)} was replaced\n`)
      kill(firstProcess())
    })
  }

  // The host signals the whole tree at once, and a server still needs its files while it shuts down.
  process.on('SIGTERM', () => {})
  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'))
  process.exitCode = code ?? 128 + constants.signals[signal]
  // What an ended server has left running ends with the first process of its namespace.
  const first = firstProcess()
  const ending = signal || !first ? undefined : setTimeout(() => kill(first), LEFT_RUNNING_MS)
  // That process has not always ended before bubblewrap does.
  if (broker && first) while (isRunning(first)) await sleep(POLL_MS)
  await serving
  calls?.destroy()
  clearTimeout(ending)
  if (process.connected) process.disconnect()
}

let queue = Promise.resolve()
process.on('message', (/** @type {Order} */ { rules, ports = [], start }) => {
  if (rules) access = fileAccess(rules, textOf)
  queue = queue.then(async () => {
    for (const port of ports) await handOver(createServer().listen(port), { type: 'tcp' })
    if (start) void run(start)
    await report({ type: 'done' })
  })
})
