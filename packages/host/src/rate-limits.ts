import type { RateLimit } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { rateLimitsOf } from '@mcpmoor/scopes'
import type { Runtime } from './runtime.ts'

/** Counts a call against its user's rate limits, and throws if one is reached or the counts cannot be had. */
export async function countCall(runtime: Runtime, server: string, tool: string): Promise<void> {
  const user = runtime.principal?.id ?? null
  const keyOf = ({ calls, seconds, tools }: RateLimit) =>
    JSON.stringify([user, calls, seconds, ...(tools ? [server, tool] : [])])
  // A limit that two groups or files repeat is one limit.
  const limits = new Map(rateLimitsOf(runtime.plan, server, tool).map((limit) => [keyOf(limit), limit]))
  if (limits.size === 0) return
  const quotas = [...limits].map(([key, { calls, seconds }]) => ({ key, calls, windowMs: seconds * 1000 }))
  const waits = await runtime.counters.take(quotas)
  const retryAfterMs = Math.max(...waits)
  if (retryAfterMs <= 0) return

  const { calls, seconds, tools } = [...limits.values()][waits.indexOf(retryAfterMs)] as RateLimit
  const limit = `${calls} ${calls === 1 ? 'call' : 'calls'}${tools ? ' of this tool' : ''} in ${seconds} s`
  throw new McpmoorError('limit-exceeded', `"${tool}" of "${server}" was not run: the rate limit is ${limit}`, {
    server,
    hint: `try again in ${Math.ceil(retryAfterMs / 1000)} s`,
    retryAfterMs,
  })
}
