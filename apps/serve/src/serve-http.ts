import type { Plan } from '@mcpmoor/host'
import type { HandlerOptions, HttpHandler } from './http/handler.ts'
import type { HttpGateway, HttpOptions } from './http/server.ts'

// The code for HTTP loads on first use, so that a gateway on stdio does not pay for it.

/** Serves the plan's servers to many clients over HTTP. */
export async function serveHttp(plan: Plan, options: HttpOptions): Promise<HttpGateway> {
  return (await import('./http/server.ts')).startListening(plan, options)
}

/** The same gateway without a socket, for a program to mount in its own HTTP server. */
export async function createHandler(plan: Plan, options: HandlerOptions = {}): Promise<HttpHandler> {
  const { prepareHandler } = await import('./http/handler.ts')
  const mount = await prepareHandler(plan, options)
  const { joined, ...handler } = mount()
  await joined
  return handler
}
