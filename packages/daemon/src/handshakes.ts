import type { Host, HostEvent } from '@mcpmoor/host'

const MAX_MESSAGES = 20

/** Keeps the first messages of each connection, for a caller that traces it later. After those, nothing is listened to. */
export function recordHandshakes(host: Host): Map<string, HostEvent[]> {
  const [handshakes, stops] = [new Map<string, HostEvent[]>(), new Map<string, () => void>()]
  host.on(
    (change) => {
      if (change.type !== 'state') return
      const { server, state } = change
      stops.get(server)?.()
      if (state.status !== 'connecting') return
      const events: HostEvent[] = []
      const keep = (event: HostEvent) =>
        event.type === 'message' && event.server === server && events.length < MAX_MESSAGES && events.push(event)
      handshakes.set(server, events)
      stops.set(server, host.on(keep, { calls: false, messages: true }))
    },
    { calls: false },
  )
  return handshakes
}
