import { McpmoorError } from '@mcpmoor/diagnostics'
import type { HostEvent } from '@mcpmoor/host'
import type { PlanOptions } from '@mcpmoor/loader'
import type { ServerDetails } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { timingSafeEqual } from 'node:crypto'
import type { Socket } from 'node:net'
import type { Identity } from './identity.ts'
import type { Comparison, DaemonServers, UpOptions } from './daemon-servers.ts'
import type { DaemonRecord } from './record.ts'
import { relay } from './relay.ts'
import { type Failure, failureOf, openRpc } from './rpc.ts'

/** A connection that has not said the secret by then is dropped. */
const GREETING_MS = 10_000

/** The answer to `hello`. That request and `stop` are the same in every version, so any `down` ends any daemon. */
export interface Greeting {
  proof: string
  version: string
  /** When it started, in milliseconds since 1970. */
  since: number
  servers: string[]
}

export interface Daemon {
  record: DaemonRecord
  version: string
  since: number
  servers: DaemonServers
  stop: () => void
}

export interface Attaching {
  server: string
  identity: Identity
  /** Whether the server's output is wanted too. */
  debug: boolean
  /** Whether the messages with which its connection was opened are wanted. */
  trace: boolean
  /** Whether the caller runs on, as a gateway does. */
  live: boolean
}

/** The answer to `attach`. If it has `details`, all further messages are the server's and the caller's MCP. */
export interface Attached extends Comparison {
  details?: ServerDetails
  secrets?: string[]
  handshake?: HostEvent[]
  /** Why the daemon cannot connect to it. */
  failure?: Failure
}

interface Asked extends Attaching, UpOptions {
  secret: string
  options: PlanOptions
  wanted: Record<string, Identity>
  names: string[]
}

/** Answers one caller, for as long as it stays connected. */
export function serveCaller(socket: Socket, { record, version, since, servers, stop }: Daemon): void {
  let admitted = false
  const timer = setTimeout(() => admitted || socket.destroy(), GREETING_MS).unref()
  socket.on('close', () => clearTimeout(timer))
  const rpc = openRpc(socket, answer)

  async function answer(method: string, params: RawJson): Promise<unknown> {
    const asked = params.value as Asked
    if (method === 'hello') admitted = isSame(String(asked.secret), record.secret)
    if (!admitted) return void socket.destroy()
    switch (method) {
      case 'hello':
        return { proof: record.proof, version, since, servers: servers.names } satisfies Greeting
      case 'stop':
        return void setImmediate(stop)
      case 'up':
        return servers.up(asked.options, asked.wanted, asked)
      case 'reconnect':
        return servers.reconnect(asked.server)
      case 'down':
        return servers.down(asked.names)
      case 'status':
        return servers.reports()
      case 'attach':
        return attach(asked)
      default:
        throw new McpmoorError('internal', `the daemon has no method "${method}"`)
    }
  }

  async function attach({ server, identity, debug, trace, live }: Attaching): Promise<Attached | undefined> {
    const found = await servers.find(server, identity)
    if (!found?.group) return found
    const { group, ...comparison } = found
    const { host } = group
    const { state } = await host.connect(server)
    if (state.status !== 'connected')
      return { ...comparison, failure: failureOf('error' in state ? state.error : new Error(`it is ${state.status}`)) }
    const isCurrent = async () => (await servers.find(server, identity))?.group === group
    if (!socket.destroyed) relay(socket, rpc, { host, server, debug, live, isCurrent })
    return {
      ...comparison,
      details: state.details,
      secrets: host.secretsOf(server),
      handshake: (trace && group.handshakes.get(server)) || [],
    }
  }
}

function isSame(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)]
  return a.length === b.length && timingSafeEqual(a, b)
}
