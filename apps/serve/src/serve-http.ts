import type { Plan } from '@mcpmoor/host'
import type { HttpGateway, HttpOptions } from './http/serve-http.ts'

/** Serves the plan's servers to many clients over HTTP. The code for that loads here, so stdio does not pay for it. */
export async function serveHttp(plan: Plan, options: HttpOptions): Promise<HttpGateway> {
  return (await import('./http/serve-http.ts')).listen(plan, options)
}
