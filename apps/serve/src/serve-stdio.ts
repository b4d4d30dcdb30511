import type { Readable, Writable } from 'node:stream'
import type { Plan } from '@mcpmoor/host'
import { errorText, type Message, META, RPC, RpcError } from '@mcpmoor/protocol'
import { isObject } from '@mcpmoor/raw-json'
import { streamTransport } from '@mcpmoor/transports/stdio'
import { Account } from './account.ts'
import { capabilitiesIn } from './eras.ts'
import { checkOptions, Gateway, type GatewayOptions } from './gateway.ts'
import { Peer, type Reply } from './peer.ts'
import { besideClaudeCode } from './served-plan.ts'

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
  /** Moves to a later plan, keeping the connections that it leaves unchanged. */
  apply(plan: Plan): Promise<void>
  /** Resolves once the gateway and its servers have ended, whether by `close` or because the input did. */
  closed: Promise<void>
  close(): Promise<void>
}

function isClaudeCode({ params }: Message): boolean {
  const info = params?._meta?.[META.clientInfo] ?? params?.clientInfo
  return isObject(info) && info.name === 'claude-code'
}

/** Serves the plan's servers to one client. They start on its first message, which says what it can do for them. */
export function serveStdio(plan: Plan, options: StdioOptions): StdioGateway {
  checkOptions(plan, options)
  const { input, output } = options
  let peer: Peer | undefined
  let paused = false
  let omits = false
  const served = () => (omits ? besideClaudeCode(plan) : plan)
  let ending: NodeJS.Timeout | undefined
  let finish: (outcome?: unknown) => void
  let failure: Error | undefined

  const closed = new Promise((resolve) => (finish = resolve)).then(async () => {
    clearTimeout(ending)
    await transport.close()
    await peer?.gateway.close()
    if (failure) throw failure
  })

  function setPaused(now: boolean): void {
    if (paused === now) return
    paused = now
    transport[now ? 'pause' : 'resume']()
    peer?.gateway.host.setPaused(now)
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
      if (ending && peer?.errands.size === 0) finish()
    },
  }

  function meet(first: Message): Peer {
    const { elicitation, sampling, tasks } = capabilitiesIn(first)
    const capabilities = Object.fromEntries(
      Object.entries({ elicitation, sampling, tasks }).filter(([, declared]) => declared),
    )
    omits = options.claudeCodeServers ? options.claudeCodeServers === 'omit' : isClaudeCode(first)
    if (omits && !options.claudeCodeServers) {
      options.warn?.(
        'the servers that Claude Code loads itself are left out; "--claude-code-servers include" serves them',
      )
    }
    const gateway = new Gateway(served(), options, { capabilities, sole: true })
    return new Peer(gateway, new Account(gateway.view.conversation(), false), reply)
  }

  const transport = streamTransport(input, output, {
    message(message) {
      try {
        peer ??= meet(message.value)
      } catch (error) {
        failure = error as Error
        send(errorText(message.get('id')?.text ?? 'null', error))
        return finish()
      }
      peer.receive(message, reply)
    },
    log: () => send(errorText('null', new RpcError(RPC.parseError, 'Parse error: the line is no JSON-RPC message'))),
    congested: (full) => full || setPaused(false),
    closed(error) {
      if (error.failure === 'too-large') failure = error
      if (peer?.errands.size) ending = setTimeout(finish, LAST_ANSWERS_MS)
      else finish()
    },
  })

  return {
    closed,
    close: () => (finish(), closed),
    async apply(next) {
      plan = next
      await peer?.gateway.apply(served())
    },
  }
}
