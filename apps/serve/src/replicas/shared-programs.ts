import { createHash } from 'node:crypto'
import type { Duplex } from 'node:stream'
import { messageOf } from '@mcpmoor/diagnostics'
import { notificationText, type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import { scalarText } from '@mcpmoor/raw-json'
import { streamTransport } from '@mcpmoor/transports/stdio'
import type { Lease } from './lease.ts'
import { Multiplexer } from './multiplexer.ts'
import { NOT_OWNER } from './peer.ts'
import type { Router } from './router.ts'

/** The last message on a tunnel, which says why the program ended. */
const ENDED = 'mcpmoor/ended'

const moved = () => new TransportError('exited', 'the replica of the gateway that ran it is gone')

function overTunnel(socket: Duplex, events: TransportEvents): Transport {
  let error = moved()
  const transport = streamTransport(socket, socket, {
    message(message) {
      const { method, params } = message.value
      if (method === ENDED) error = new TransportError('exited', scalarText(params?.message))
      else events.message(message)
    },
    closed: () => (socket.destroy(), events.closed(error)),
  })
  return { ...transport, close: () => transport.close().then(() => void socket.destroy()) }
}

/** Runs each program that is no user's own on one replica only, so that all users share what it holds. */
export class SharedPrograms {
  readonly #lease: Lease
  readonly #router: Router
  readonly #running = new Map<string, Multiplexer>()

  constructor(lease: Lease, router: Router) {
    this.#lease = lease
    this.#router = router
  }

  get busy(): boolean {
    return [...this.#running.values()].some(({ busy }) => busy)
  }

  /** Connects to the program that `key` stands for, and starts it with `start` if no replica runs it. */
  open(key: string, start: (events: TransportEvents) => Transport, events: TransportEvents): Transport {
    const name = `program/${createHash('sha256').update(key).digest('hex')}`
    let transport: Transport | undefined
    let closed = false
    const connected = this.#router
      .run(name, {
        movable: false,
        here: () => {
          const program = this.#running.get(name) ?? this.#start(name, start)
          if (program.ended) return 'not-owner'
          return void (transport = program.join(events))
        },
        async there(peer) {
          const socket = await peer.tunnel(`/${name}`)
          return typeof socket === 'string' ? socket : void (transport = overTunnel(socket, events))
        },
      })
      .catch((error: unknown) => closed || events.closed(new TransportError('unreachable', messageOf(error))))
    return {
      exchanges: false,
      send: (text) => connected.then(() => transport?.send(text)),
      pause() {},
      resume() {},
      close: () => ((closed = true), connected.then(() => transport?.close())),
    }
  }

  /** Takes another replica's connection to a program of ours. */
  accept(path: string, socket: Duplex): void {
    const name = path.slice(1)
    const program = this.#lease.owns(name) ? this.#running.get(name) : undefined
    socket.on('error', ignore)
    if (!program || program.ended) return void socket.end(`HTTP/1.1 ${NOT_OWNER} Misdirected Request\r\n\r\n`)
    socket.write('HTTP/1.1 101 Switching Protocols\r\nconnection: upgrade\r\nupgrade: mcpmoor\r\n\r\n')
    const hangUp = () => void socket.destroy()
    const wire = streamTransport(socket, socket, {
      message: ({ text }) => void link.send(text)?.catch(hangUp),
      closed: () => (hangUp(), void link.close()),
    })
    const link = program.join({
      message: ({ text }) => void wire.send(text)?.catch(hangUp),
      closed({ message }) {
        wire.send(notificationText(ENDED, { message }))?.catch(ignore)
        void wire.close().then(() => socket.end())
      },
    })
  }

  /** Stops that program, or all of them. */
  async stop(name?: string): Promise<void> {
    const programs = [...this.#running].filter(([own]) => own === (name ?? own))
    await Promise.all(programs.map(([, program]) => program.end(moved())))
  }

  #start(name: string, start: (events: TransportEvents) => Transport): Multiplexer {
    // The next process starts only when this one has let go of its ports and locks.
    const onEnd = (closed: Promise<void>) =>
      void closed.then(() => (this.#running.delete(name), this.#lease.release(name)))
    try {
      const program = new Multiplexer(start, onEnd)
      this.#running.set(name, program)
      return program
    } catch (error) {
      void this.#lease.release(name)
      throw error
    }
  }
}
