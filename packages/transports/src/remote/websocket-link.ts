import { createHash, randomBytes } from 'node:crypto'
import type { Duplex, Writable } from 'node:stream'
import { systemCode } from '@mcpmoor/diagnostics'
import { TransportError } from '@mcpmoor/protocol'
import { MAX_MESSAGE_BYTES } from '@mcpmoor/protocol/internal'
import * as ws from 'ws'
import { networkFailure } from '../http/network-failure.ts'
import { MAX_QUEUED_BYTES, MESSAGES_PER_TURN, notReading, tooLarge } from '../limits.ts'
import type { Channel } from './channel.ts'

/** RFC 6455, section 1.3. */
const ACCEPT_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11'
const NORMAL_CLOSURE = 1000
const CLOSE_WAIT_MS = 500

// Only the framing is taken from `ws`, whose type declarations leave these exports out. The handshake is an ordinary
// request of the channel, so that it gets the same proxy, credentials and errors as any other.
const { Receiver, Sender } = ws as unknown as {
  Receiver: new (options: { maxPayload: number }) => Writable
  Sender: new (socket: Duplex) => {
    send(text: string, options: { fin: true; mask: true }): void
    pong(data: Buffer, mask: true): void
    close(code: number, reason: undefined, mask: true): void
  }
}

export interface Link {
  send(text: string): Promise<void> | undefined
  close(): Promise<void>
}

async function handshake(channel: Channel): Promise<Duplex> {
  const key = randomBytes(16).toString('base64')
  const headers = { 'sec-websocket-key': key, 'sec-websocket-version': '13', 'sec-websocket-protocol': 'mcp' }
  const reply = await channel.request({
    method: 'GET',
    upgrade: 'websocket',
    headers,
    firstByteMs: channel.firstByteMs,
  })
  if (!reply.socket) throw await channel.refusal(reply)
  const accept = createHash('sha1')
    .update(key + ACCEPT_SUFFIX)
    .digest('base64')
  const protocol = reply.header('sec-websocket-protocol') ?? 'mcp'
  if (reply.header('sec-websocket-accept') === accept && protocol === 'mcp') return reply.socket
  reply.socket.on('error', () => {}).destroy()
  throw new TransportError('unusable', 'the server did not answer the handshake as a WebSocket server for MCP does')
}

/** Opens the socket. `broken` may be called more than once, and the first call has the cause. */
export async function openLink(
  channel: Channel,
  message: (text: string) => void,
  broken: (error: TransportError) => void,
): Promise<Link> {
  const socket = await handshake(channel)
  const { throttle, clock, secrets } = channel
  const sender = new Sender(socket)
  const receiver = new Receiver({ maxPayload: MAX_MESSAGE_BYTES })
  const gone = new Promise((resolve) => (socket.closed ? resolve(undefined) : socket.once('close', resolve)))
  const dropped = (words: string) => broken(new TransportError('dropped', words))

  let count = 0
  receiver.on('message', (data: Buffer) => {
    message(data.toString())
    if (++count > MESSAGES_PER_TURN) throttle.yieldTurn()
  })
  receiver.on('ping', (data: Buffer) => socket.writableNeedDrain || sender.pong(data, true))
  receiver.on('conclude', (code: number, reason: Buffer) => {
    const words = secrets.quote(reason.toString())
    dropped(`the server closed the WebSocket with code ${code}${words && `: ${words}`}`)
  })
  receiver.on('error', (error) => {
    const code = systemCode(error) ?? 'EPROTO'
    if (code.endsWith('_MESSAGE_LENGTH')) broken(tooLarge())
    else dropped(`${code}: the server sent an invalid WebSocket frame`)
  })
  socket.on('error', (error) => broken(networkFailure(error, true)))
  socket.on('data', (chunk: Buffer) => {
    count = 0
    if (!throttle.blocked) return void receiver.write(chunk)
    socket.pause().unshift(chunk)
    throttle.onOpen(() => socket.resume())
  })
  void gone.then(() => dropped('ECONNRESET: the connection was reset'))

  return {
    send(text) {
      if (socket.writableLength > MAX_QUEUED_BYTES) return Promise.reject(notReading())
      sender.send(text, { fin: true, mask: true })
      return undefined
    },
    async close() {
      const stopTimer = clock.after(CLOSE_WAIT_MS, () => socket.destroy())
      if (socket.writable) sender.close(NORMAL_CLOSURE, undefined, true)
      socket.end(() => socket.destroy())
      await gone
      stopTimer()
    },
  }
}
