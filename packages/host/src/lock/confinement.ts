import type { PinOptions } from '@mcpmoor/lock'
import { type Launch, type Plan, variablesOf } from '@mcpmoor/scopes'

/** How a server's package is installed. The install scripts of a sandboxed one may write only to the package's folder. */
export function pinOptions(plan: Plan, launch: Launch, signal: AbortSignal | undefined): PinOptions {
  const sandbox = launch.type === 'stdio' && launch.sandbox
  if (!sandbox) return { signal }
  return {
    signal,
    async confined(job) {
      const { runConfined } = await import('@mcpmoor/sandbox')
      return runConfined(job, { ...sandbox, allowWrite: [job.cwd], userEnv: variablesOf(plan), signal })
    },
  }
}
