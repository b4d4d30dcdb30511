import type { Duplex } from 'node:stream'
import { type Clock, TransportError } from '@mcpmoor/protocol'
import type { Dispatcher } from 'undici'
import type { ReadThrottle } from './read-throttle.ts'
import { networkFailure } from './network-failure.ts'
import type { Router } from './router.ts'

/** This much of a response is taken from the socket ahead of its reader. */
const READ_AHEAD_BYTES = 1024 * 1024

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE'
  headers: Record<string, string>
  body?: string
  upgrade?: 'websocket'
  signal: AbortSignal
  /** Absent for a stream whose server may hold back even the headers until it has something to say. */
  firstByteMs?: number
}

/** A response. Whoever gets one reads or discards it. */
export interface HttpResponse {
  url: URL
  status: number
  headers: Record<string, string | string[] | undefined>
  header(name: string): string | undefined
  /** With status 101. */
  socket?: Duplex
  /** Resolves at the end of the body. If `take` throws, the exchange is given up with that error. */
  read(take: (chunk: Buffer) => void, throttle?: ReadThrottle): Promise<void>
  /** Hangs up, unless the body has all arrived. `read` then ends as if that had been all. */
  discard(): void
}

/** One request, sent once. It rejects with a `TransportError` that says truthfully whether the request left. */
export function exchange(
  dispatcher: Router,
  url: URL,
  { method, headers, body, upgrade, signal, firstByteMs }: HttpRequest,
  clock: Clock,
): Promise<HttpResponse> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let [received, taken, expected] = [0, 0, Infinity]
    // undici hands this over just before it writes the first byte. A kept connection that turns out to be dead after
    // that point looks exactly like a server that ran the request and died, so from then on it counts as sent.
    let controller: Dispatcher.DispatchController | undefined
    let outcome: 'complete' | TransportError | undefined
    let waiter: (() => void) | undefined
    const wake = () => waiter?.()
    const stopTimer = firstByteMs === undefined ? undefined : clock.after(firstByteMs, timedOut)

    function finish(result: 'complete' | TransportError) {
      outcome ??= result
      stopTimer?.()
      if (outcome !== 'complete') reject(outcome)
      if (chunks.length === 0) signal.removeEventListener('abort', cancel)
      wake()
    }

    function hangUp(result: 'complete' | TransportError = 'complete') {
      const open = outcome === undefined
      chunks.length = 0
      outcome = result
      signal.removeEventListener('abort', cancel)
      finish(result)
      if (open) controller?.abort(new Error('given up'))
    }

    function cancel() {
      hangUp(new TransportError('dropped', 'the request was given up', { unsent: !controller }))
    }

    function timedOut() {
      const message = `ETIMEDOUT: no ${controller ? 'response' : 'connection'} within ${Number(firstByteMs) / 1000} s`
      hangUp(new TransportError(controller ? 'dropped' : 'unreachable', message, { unsent: !controller }))
    }

    // Chunks are handed on outside undici's callbacks, because its parser must not be entered twice.
    async function read(take: (chunk: Buffer) => void, throttle?: ReadThrottle) {
      try {
        while (outcome === undefined || chunks.length > 0) {
          const chunk = throttle?.blocked ? undefined : chunks.shift()
          if (chunk) {
            taken += chunk.length
            take(chunk)
          } else if (controller?.paused && !throttle?.blocked) controller.resume()
          else {
            throttle?.onOpen(wake)
            await new Promise<void>((resolve) => (waiter = resolve))
          }
        }
        if (outcome !== 'complete') throw outcome
      } finally {
        hangUp()
      }
    }

    function respond(status: number, fields: Record<string, string | string[] | undefined>, socket?: Duplex) {
      stopTimer?.()
      expected = Number(fields['content-length'] ?? Infinity)
      const header = (name: string) => (Array.isArray(fields[name]) ? fields[name].join(', ') : fields[name])
      resolve({ url, status, headers: fields, header, socket, read, discard: () => hangUp() })
    }

    const handler: Dispatcher.DispatchHandler = {
      onRequestStart(started) {
        if (outcome) started.abort(new Error('given up'))
        else controller = started
      },
      onRequestUpgrade(_, status, fields, socket) {
        respond(status, fields, socket)
        finish('complete')
      },
      onResponseStart: (_, status, fields) => void (status >= 200 && respond(status, fields)),
      onResponseData(flow, chunk) {
        chunks.push(chunk)
        received += chunk.length
        // Paused on the last bytes, undici would take the server's closing of an idle connection for a cut body.
        if (received - taken > READ_AHEAD_BYTES && received < expected) flow.pause()
        wake()
      },
      onResponseEnd: () => finish('complete'),
      onResponseError: (_, error) =>
        finish(outcome ?? networkFailure(error, controller !== undefined, dispatcher.isProxied(url))),
    }

    if (signal.aborted) return cancel()
    signal.addEventListener('abort', cancel)
    try {
      dispatcher.dispatch(
        { origin: url.origin, path: url.pathname + url.search, method, headers, body, upgrade },
        handler,
      )
    } catch (error) {
      finish(networkFailure(error, false))
    }
  })
}
