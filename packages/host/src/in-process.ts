import { messageOf } from '@mcpmoor/diagnostics'
import { type Message, type RequestId, type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'

/** The server's end of the connection, in the shape that both SDK generations call a transport. */
interface ServerEnd {
  start(): Promise<void>
  send(message: unknown, options?: { relatedRequestId?: RequestId }): Promise<void>
  close(): Promise<void>
  onmessage?(message: never): void
  onclose?(): void
}

/** Makes an SDK server, of either generation, fit the host's `inProcess` option. */
export function inProcess(server: { connect(end: ServerEnd): Promise<void> }): (events: TransportEvents) => Transport {
  return (events) => {
    let open = true
    const end = (why?: string) => {
      if (open) {
        open = false
        serverEnd.onclose?.()
        if (why !== undefined) events.closed(new TransportError('exited', why))
      }
      return Promise.resolve()
    }
    const serverEnd: ServerEnd = {
      start: () => Promise.resolve(),
      send: (message, options) =>
        Promise.resolve().then(() => events.message(RawJson.from<Message>(message), options?.relatedRequestId)),
      close: () => end('the server closed'),
    }
    const connected = server.connect(serverEnd).catch((error: unknown) => end(messageOf(error)))
    return {
      exchanges: false,
      send: (text) => connected.then(() => serverEnd.onmessage?.(JSON.parse(text) as never)),
      pause() {},
      resume() {},
      close: () => end(),
    }
  }
}
