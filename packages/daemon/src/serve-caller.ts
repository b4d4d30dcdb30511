import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Audience, Host, RequestOptions } from '@mcpmoor/host'
import type { PlanOptions } from '@mcpmoor/loader'
import type { ElicitResult, RequestId } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { timingSafeEqual } from 'node:crypto'
import type { Socket } from 'node:net'
import { handshakeOf } from './handshakes.ts'
import type { Identity } from './identity.ts'
import type { DaemonServers } from './daemon-servers.ts'
import type { DaemonRecord } from './record.ts'
import { openRpc } from './rpc.ts'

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

interface Asked {
  secret: string
  options: PlanOptions
  wanted: Record<string, Identity>
  afresh: boolean
  names: string[]
  server: string
  identity: Identity
  debug: boolean
  trace?: boolean
  /** A tool's or prompt's name, or a resource's URI. */
  name: string
  timeoutMs?: number
  canAsk: boolean
  _meta?: { progressToken: RequestId }
}

/** Answers one command, for as long as it stays connected. */
export function serveCaller(socket: Socket, { record, version, since, servers, stop }: Daemon): void {
  const client = { id: crypto.randomUUID(), capabilities: {} }
  let admitted = false
  let attached: { server: string; identity: Identity } | undefined
  let stopListening: (() => void) | undefined
  const timer = setTimeout(() => admitted || socket.destroy(), GREETING_MS).unref()
  const rpc = openRpc(socket, {
    answer,
    closed() {
      clearTimeout(timer)
      stopListening?.()
    },
  })

  async function answer(method: string, params: RawJson, signal: AbortSignal): Promise<unknown> {
    const asked = params.value as Asked
    if (method === 'hello') admitted = isSame(String(asked.secret), record.secret)
    if (!admitted) return void socket.destroy()
    switch (method) {
      case 'hello':
        return { proof: record.proof, version, since, servers: servers.names } satisfies Greeting
      case 'stop':
        return void setImmediate(stop)
      case 'up':
        return servers.up(asked.options, asked.wanted, asked.afresh)
      case 'reconnect':
        return servers.reconnect(asked.server)
      case 'down':
        return servers.down(asked.names)
      case 'status':
        return servers.reports()
      case 'attach':
        return attach(asked)
      default:
        return relay(method, params, signal)
    }
  }

  async function attach({ server, identity, debug, trace }: Asked) {
    const found = await servers.find(server, identity)
    if (!found?.host) return found
    attached = { server, identity }
    for (const event of trace ? handshakeOf(found.host, server) : []) rpc.notify('event', event)
    const wanted = ['warning', 'fault', 'message', ...(debug ? ['stderr', 'stdout', 'log'] : [])]
    stopListening = found.host.on(
      (event) => {
        if (wanted.includes(event.type) && 'server' in event && event.server === server) rpc.notify('event', event)
      },
      { messages: trace },
    )
    return { ...found, host: undefined }
  }

  async function relay(method: string, params: RawJson, signal: AbortSignal) {
    const { server = '', identity = {} } = attached ?? {}
    const { host } = (await servers.find(server, identity)) ?? {}
    if (!host) {
      const hint = 'nothing was sent; run the command again'
      throw new McpmoorError('connection-lost', `"${server}" was changed or taken down meanwhile`, { server, hint })
    }
    const { name, timeoutMs, canAsk, _meta } = params.value as Asked
    const options: RequestOptions = {
      signal,
      timeoutMs,
      client,
      audience: { ...(canAsk && person), log: (note) => rpc.notify('log', note) },
      onProgress: (progress) => rpc.notify('notifications/progress', progress.with({ ..._meta })),
    }
    return perform(host, method, server, name, params.get('arguments'), options)
  }

  const person: Audience = {
    confirm: async (call, signal) => (await rpc.request('confirm', call, { signal })).value === true,
    elicit: (request, signal) => rpc.request<ElicitResult>('elicit', request, { signal }),
  }
}

async function perform(
  host: Host,
  method: string,
  server: string,
  name: string,
  args: RawJson | undefined,
  options: RequestOptions,
) {
  switch (method) {
    case 'call':
      return host.call(server, name, args, options)
    case 'readResource':
      return host.readResource(server, name, options)
    case 'getPrompt':
      return host.getPrompt(server, name, args, options)
    case 'tools':
    case 'prompts':
    case 'resources':
    case 'resourceTemplates':
      return (await host[method](server, options)).map(({ definition }) => definition)
    default:
      throw new McpmoorError('internal', `the daemon has no method "${method}"`)
  }
}

function isSame(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)]
  return a.length === b.length && timingSafeEqual(a, b)
}
