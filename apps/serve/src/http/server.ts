import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/host'
import { type HandlerOptions, type HttpHandler, prepareHandler } from './handler.ts'

/** Longer than clients keep an idle connection, so that we never close one as a request sets out on it. */
const KEEP_ALIVE_MS = 10 * 60_000
/** Each call in flight has a connection. With Node's 511, a burst of them is reset before we see it. */
const BACKLOG = 10_000
const FLUSH_POLL_MS = 10

export interface HttpOptions extends Omit<HandlerOptions, 'url'> {
  /** 0 takes a free one. */
  port: number
  /** The address to listen on; 127.0.0.1 by default. */
  host?: string
  /** The address by which clients reach `/mcp` through a proxy, such as `https://mcp.example.com/mcp`. */
  publicUrl?: string
}

export interface HttpGateway extends Omit<HttpHandler, 'handle'> {
  url: string
}

async function bind(port: number, host: string): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }).listen(port, host, BACKLOG)
  await once(server, 'listening').catch((error: unknown) => {
    throw new McpmoorError('usage', `cannot listen on ${host}:${port}: ${systemCode(error) ?? 'unknown error'}`, {
      hint: 'choose another port or address',
    })
  })
  return server
}

export async function startListening(plan: Plan, options: HttpOptions): Promise<HttpGateway> {
  const { host = '127.0.0.1' } = options
  const createHandler = await prepareHandler(plan, { ...options, url: options.publicUrl })
  const server = await bind(options.port, host)
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/mcp`
  try {
    const { handle, joined, ...handler } = createHandler(new URL(url), () => server.close())
    const sockets = new Set<Socket>()
    server.on('request', handle)
    server.on('connection', (socket: Socket) => sockets.add(socket.on('close', () => sockets.delete(socket))))
    await joined
    return {
      ...handler,
      url,
      async drain(signal) {
        await handler.drain(signal)
        // The last answers may still be on their way to a slow reader.
        do await setTimeout(FLUSH_POLL_MS)
        while (!signal?.aborted && [...sockets].some(({ writableLength }) => writableLength > 0))
      },
      close() {
        const closed = handler.close()
        server.close().closeAllConnections()
        return closed
      },
    }
  } catch (error) {
    server.close()
    throw error
  }
}
