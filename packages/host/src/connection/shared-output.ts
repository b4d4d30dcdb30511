import { TransportError } from '@mcpmoor/protocol'
import type { TransportFactory } from './connect.ts'

/** A program's last output is quoted to whoever meets its end. What a shared one wrote may be about any user. */
export function withoutLastOutput(factory: TransportFactory): TransportFactory {
  const open: TransportFactory['open'] = (events) => {
    // Until it has answered, it has seen nothing of a user's, and its output says why it does not start.
    let hasAnswered = false
    function plain<Thrown>(error: Thrown) {
      if (!hasAnswered || !(error instanceof TransportError) || error.failure !== 'exited') return error
      const hint = "its output is in the gateway's log of that server"
      return new TransportError(error.failure, error.message.replace(/: .*/s, ''), { ...error.details, hint })
    }
    const transport = factory.open({
      ...events,
      message(message) {
        hasAnswered = true
        events.message(message)
      },
      closed: (error) => events.closed(plain(error)),
    })
    return {
      ...transport,
      send: (text, options) =>
        transport.send(text, options)?.catch((error: unknown) => {
          throw plain(error)
        }),
    }
  }
  return { ...factory, open }
}
