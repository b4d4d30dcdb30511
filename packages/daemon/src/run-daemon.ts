import { type DescribeRemedy, McpmoorError, systemCode } from '@mcpmoor/diagnostics'
import { withLock, writeAtomic } from '@mcpmoor/store'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdtempSync } from 'node:fs'
import { createServer, type Server, type Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { reasonOf } from '@mcpmoor/store/internal'
import { openSocket } from './daemon-client.ts'
import { DaemonServers } from './daemon-servers.ts'
import { type DaemonRecord, readDaemonRecord, RECORD_VERSION, removeRecord, removeSocket } from './record.ts'
import { serveCaller } from './serve-caller.ts'

/** `sun_path` holds 104 bytes on macOS, with the closing NUL. A longer path is cut short without an error. */
const MAX_SOCKET_PATH = 103
/** How long a new daemon waits for the command that started it. */
const FIRST_CALLER_MS = 30_000
const REACHABLE_CHECK_MS = 2000

export interface DaemonOptions {
  version: string
  signal: AbortSignal
  /** For the servers' logs. */
  describeRemedy?: DescribeRemedy
  /** Called once callers can connect, to this daemon or to the one that there is already. */
  ready: () => void
  /** Registers work to await before the process ends, however it does. */
  onExit: (cleanUp: () => unknown) => void
}

/** Is this project's daemon until it is stopped or keeps no server. It ends at once if there is one already. */
export async function runDaemon(file: string, options: DaemonOptions): Promise<void> {
  const { version, signal, ready, onExit } = options
  const listener = createServer()
  const record = await withLock(file, () => claim(file, listener), { signal }).catch((error: unknown) => {
    listener.close()
    const cause = error instanceof McpmoorError ? error.cause : error
    if (systemCode(cause) === undefined) throw error
    throw new McpmoorError('not-saved', `${dirname(file)} cannot be written to: ${reasonOf(cause)}`, {
      hint: 'mend that, or set MCPMOOR_HOME to a folder that can be written to; calls also work without "up"',
      cause,
    })
  })
  if (!record) return ready()

  const callers = new Set<Socket>()
  const stopped = new AbortController()
  const stop = () => stopped.abort()
  const stopIfUnused = () => void (callers.size === 0 && servers.names.length === 0 && stop())
  const servers = new DaemonServers(stopIfUnused, options.describeRemedy)
  const daemon = { record, version, since: Date.now(), servers, stop }
  // Callers stay connected until the process ends, which is how `down` knows that the servers have.
  const forget = async () => (existsSync(file) ? await removeRecord(file, record) : removeSocket(file, record))
  onExit(() => Promise.allSettled([forget(), servers.close()]))

  listener.on('connection', (socket) => {
    callers.add(socket)
    serveCaller(socket, daemon)
    socket.on('close', () => {
      callers.delete(socket)
      // A rival daemon's look at the socket must not end this one before its own command has come.
      if (socket.bytesRead > 0) stopIfUnused()
    })
  })
  setTimeout(stopIfUnused, FIRST_CALLER_MS)
  // Without its record or socket nobody could reach it again, not even to stop it.
  const isReachable = () =>
    readDaemonRecord(file)?.secret === record.secret && (process.platform === 'win32' || existsSync(record.address))
  setInterval(() => isReachable() || stop(), REACHABLE_CHECK_MS)
  ready()
  const ended = AbortSignal.any([stopped.signal, signal])
  if (!ended.aborted) await once(ended, 'abort')
}

async function claim(file: string, listener: Server): Promise<DaemonRecord | undefined> {
  const earlier = readDaemonRecord(file)
  const rival = earlier && (await openSocket(earlier))
  if (rival) return void rival.destroy()
  if (earlier) removeSocket(file, earlier)

  chmodSync(dirname(file), 0o700)
  const random = () => randomBytes(32).toString('base64url')
  const record = { pid: process.pid, address: newAddress(dirname(file)), secret: random(), proof: random() }
  await once(listener.listen(record.address), 'listening')
  if (process.platform !== 'win32') chmodSync(record.address, 0o600)
  await writeAtomic(file, `${JSON.stringify({ version: RECORD_VERSION, ...record }, null, 2)}\n`, {
    mode: 0o600,
    forceMode: true,
  })
  return record
}

function newAddress(folder: string): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\mcpmoor-${randomBytes(16).toString('hex')}`
  const name = `${randomBytes(6).toString('hex')}.sock`
  const fits = (...above: string[]) => Buffer.byteLength(join(...above, name)) <= MAX_SOCKET_PATH
  if (fits(folder)) return join(folder, name)
  // `mkdtemp` makes a folder that is new, and for its owner only.
  return join(mkdtempSync(join(fits(tmpdir(), 'mcpmoor-XXXXXX') ? tmpdir() : '/tmp', 'mcpmoor-')), name)
}
