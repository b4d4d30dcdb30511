import type { Readable, Writable } from 'node:stream'
import { withAdvice } from '@mcpmoor/diagnostics'
import type { Host, Plan } from '@mcpmoor/host'
import { errorText, type Message, RPC, RpcError } from '@mcpmoor/protocol'
import { extensionOf, EXTENSIONS } from '@mcpmoor/protocol/internal'
import { streamTransport } from '@mcpmoor/transports/stdio'
import { ClientState } from './session/client-state.ts'
import { channelsNeedSession, clientIn } from './protocol-versions.ts'
import { checkOptions, Gateway, type GatewayOptions } from './gateway.ts'
import { ClientSession, type Reply } from './session/client-session.ts'
import { receive } from './methods/methods.ts'

/** Past this much unread output, nothing more is read from the client or the servers until it has drained. */
const MAX_BACKLOG_BYTES = 8 * 1024 * 1024
/** A server that is still starting is not held back, so past this much, log messages and progress are dropped. */
const DROP_BYTES = 8 * MAX_BACKLOG_BYTES
/** Requests that came just before the end of the input get this long to be answered. */
const LAST_ANSWERS_MS = 2000

export interface StdioOptions extends GatewayOptions {
  input: Readable
  output: Writable
  /** Whether to serve what Claude Code loads from the same files. By default, to every client but Claude Code. */
  claudeCodeServers?: 'include' | 'omit'
}

export interface StdioGateway {
  /** The host behind it. It is made on the client's first message, which says what the client can do for servers. */
  host: Promise<Host>
  /** Moves to a later plan, keeping the connections that it leaves unchanged. */
  apply(plan: Plan): Promise<void>
  /** Resolves once the gateway and its servers have ended, whether by `close` or because the input did. */
  closed: Promise<void>
  close(): Promise<void>
}

/** Serves the plan's servers to one client. They start on its first message. */
export function serveStdio(plan: Plan, options: StdioOptions): StdioGateway {
  checkOptions(plan, options)
  const { input, output } = options
  let gateway: Gateway | undefined
  let session: ClientSession | undefined
  let giveHost: (host: Host) => void
  const host = new Promise<Host>((resolve) => (giveHost = resolve))
  const sender = {}
  let paused = false
  let ending: NodeJS.Timeout | undefined
  let finish: (outcome?: unknown) => void
  let failure: Error | undefined

  const closed = new Promise((resolve) => (finish = resolve)).then(async () => {
    clearTimeout(ending)
    session?.state.endStreams()
    await transport.close()
    await gateway?.close()
    if (failure) throw failure
  })

  function setPaused(now: boolean): void {
    if (paused === now) return
    paused = now
    transport[now ? 'pause' : 'resume']()
    gateway?.host.setPaused(now)
  }

  function send(text: string): boolean {
    transport.send(text)?.catch(finish)
    if (output.writableLength > MAX_BACKLOG_BYTES) setPaused(true)
    return true
  }

  const reply: Reply = {
    send,
    offer: (text) => output.writableLength <= DROP_BYTES && send(text),
    end(text) {
      if (text !== undefined) send(text)
      if (ending && session?.requests.size === 0) finish()
    },
  }

  function meet(first: Message): ClientSession {
    const client = clientIn(first)
    const { elicitation, sampling, tasks } = client.capabilities
    const apps = extensionOf(client.capabilities, 'apps')
    const extensions = apps && { [EXTENSIONS.apps]: apps }
    const capabilities = Object.fromEntries(
      Object.entries({ elicitation, sampling, tasks, extensions }).filter(([, declared]) => declared),
    )
    const omits = options.claudeCodeServers ? options.claudeCodeServers === 'omit' : client.info?.name === 'claude-code'
    if (omits && !options.claudeCodeServers) {
      const message = 'the servers that Claude Code loads itself are left out'
      options.warn?.(withAdvice(message, { remedy: { action: 'serve-claude-code-servers' } }, options.describeRemedy))
    }
    gateway = new Gateway(plan, options, { capabilities, sole: true, besideClaudeCode: omits })
    const tenant = gateway.tenant(undefined)
    giveHost(gateway.host)
    return new ClientSession(tenant, new ClientState(tenant, false), reply)
  }

  const transport = streamTransport(input, output, {
    message(message) {
      // The servers are told what the client's first request declares, which here has to be its `initialize`.
      if (!session && message.value.method === 'server/discover' && options.channels?.length)
        return void send(errorText(message.get('id')?.text ?? 'null', channelsNeedSession()))
      try {
        session ??= meet(message.value)
      } catch (error) {
        failure = error as Error
        send(errorText(message.get('id')?.text ?? 'null', error))
        return finish()
      }
      receive(session, message, reply, sender)
    },
    log: () => send(errorText('null', new RpcError(RPC.parseError, 'Parse error: the line is no JSON-RPC message'))),
    congested: (full) => full || setPaused(false),
    closed(error) {
      if (error.failure === 'too-large') failure = error
      session?.state.endStreams()
      if (session?.requests.size) ending = setTimeout(finish, LAST_ANSWERS_MS)
      else finish()
    },
  })

  return {
    host,
    closed,
    close: () => (finish(), closed),
    async apply(next) {
      plan = next
      await gateway?.apply(next)
    },
  }
}
