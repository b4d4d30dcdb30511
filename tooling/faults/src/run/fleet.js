import { remoteProcess, stdioServer } from '@mcpmoor/testkit/bare'
import { revivedServer } from './revived-server.js'

const FAULTS = ['kill', 'freeze', 'cut', 'twice', 'late', 'rubbish']
const REMOTE = { http: ['http'], stream: ['http', '--reply', 'sse'], sse: ['sse'], ws: ['ws'] }
const TIMEOUT_MS = 1000

export const HEALTHY = ['good-stdio', 'good-http', 'good-sse', 'good-ws']
export const FAULTY = ['stdio', ...Object.keys(REMOTE)].map((kind) => `bad-${kind}`)
/** A server that works, but whose entry keeps changing. */
export const EDITED = 'edited'

/** Every fault on every transport that can have it. */
export const CARDS = FAULTY.flatMap((server) =>
  [...FAULTS, ...(/http|stream|sse/.test(server) ? ['expire'] : [])].map((fault) => ({ server, fault })),
)

/** Starts the remote servers, and gives the entries of all. Each writes the calls that it runs to `ledger`. */
export async function startFleet(ledger, pidfile) {
  const flags = ['--faults', '--no-builtins', '--ledger', ledger, '--pidfile', pidfile]
  const entries = { 'good-stdio': stdioServer(...flags), [EDITED]: stdioServer(...flags) }
  entries['bad-stdio'] = { ...stdioServer(...flags), timeout: TIMEOUT_MS }
  const running = await Promise.all([
    ...['http', 'sse', 'ws'].map(async (type) => {
      const server = await remoteProcess(type, ...flags)
      entries[`good-${type}`] = server.entry
      return server
    }),
    ...Object.entries(REMOTE).map(async ([kind, own]) => {
      const server = await revivedServer(...own, ...flags)
      entries[`bad-${kind}`] = { ...server.entry, timeout: TIMEOUT_MS }
      return server
    }),
  ])
  return { entries, close: () => Promise.all(running.map((server) => server.close())) }
}
