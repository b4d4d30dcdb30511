import { TransportError } from '@mcpmoor/protocol'
import { sleep } from '@mcpmoor/protocol/internal'
import type { HttpResponse } from '../http/exchange.ts'
import type { Channel } from './channel.ts'
import { type Cursor, isEventStream, readEvents } from './event-stream.ts'
import { bodyExcerpt } from './refusal.ts'
import { reopenPolicy } from './reopen-policy.ts'
import { sessionExpiry } from './resending.ts'

/** Some servers hold back the headers until their first event. */
const HEADERS_WAIT_MS = 1000

interface Listener {
  open(cursor: Cursor): Promise<HttpResponse>
  take(type: string, data: string): void
  /** The stream had worked, and now the server or the session is gone. */
  lost(error: TransportError): void
  /** The stream will not be opened again. */
  ended(): void
  inSession: boolean
}

/** A server that has no such stream says so with 405, or in practice with any of 400, 404, 406 and 501. */
const mayPass = ({ status }: HttpResponse) => (status >= 500 && status !== 501) || [408, 409, 429].includes(status)

/** Keeps the optional GET stream open, within the limits on reopening. Resolves once it was first tried. */
export function openNotificationStream(channel: Channel, listener: Listener): Promise<void> {
  return new Promise((resolve) => {
    const stopTimer = channel.clock.after(HEADERS_WAIT_MS, resolve)
    const tried = () => resolve(stopTimer())
    void keepOpen(channel, listener, tried).finally(() => {
      tried()
      listener.ended()
    })
  })
}

async function keepOpen(channel: Channel, listener: Listener, tried: () => void): Promise<void> {
  const { clock, life, throttle } = channel
  const nextDelay = reopenPolicy()
  const cursor: Cursor = {}
  let worked = false
  while (!life.aborted) {
    const openedAt = clock.now()
    let gone: TransportError | undefined
    try {
      const reply = await listener.open(cursor).finally(tried)
      if (isEventStream(reply)) {
        worked = true
        await readEvents(reply, throttle, (type, data) => listener.take(type, data), cursor).catch(() => {})
      } else {
        const body = await bodyExcerpt(reply, clock)
        const expiry = worked && listener.inSession && sessionExpiry(reply, body, channel.secrets)
        if (expiry)
          return listener.lost(new TransportError('session-expired', expiry.message, { status: reply.status }))
        // A server that has forgotten the event may still open a new stream.
        if (!mayPass(reply) && !cursor.lastEventId) return
        if (!mayPass(reply)) cursor.lastEventId = undefined
      }
    } catch (error) {
      if (!(error instanceof TransportError) || !['unreachable', 'dropped'].includes(error.failure)) return
      gone = worked ? new TransportError('dropped', error.message) : undefined
      if (gone && error.failure === 'unreachable') return listener.lost(gone)
    }
    const delay = nextDelay(openedAt, clock.now())
    if (delay === undefined) return gone && listener.lost(gone)
    await sleep(clock, Math.max(delay, cursor.retryMs ?? 0), life)
  }
}
