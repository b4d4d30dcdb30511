import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/host'
import { type HandlerOptions, type HttpHandler, prepareHandler } from './handler.ts'

/** Longer than clients keep an idle connection, so that we never close one as a request sets out on it. */
const KEEP_ALIVE_MS = 10 * 60_000
/** Each call in flight has a connection. With Node's 511, a burst of them is reset before we see it. */
const BACKLOG = 10_000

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
    const { handle, ...handler } = createHandler(url, false)
    server.on('request', handle)
    return {
      ...handler,
      url,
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
