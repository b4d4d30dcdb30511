import { type ErrorCode, McpmoorError } from '@mcpmoor/diagnostics'
import type { Host, HostOptions } from '@mcpmoor/host'
import type { Plan, PlannedServer } from '@mcpmoor/loader'
import { setMaxListeners } from 'node:events'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { hintOf, withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { counted } from '../framework/text.ts'
import { commandHost } from './command-host.ts'
import { commandPlan } from './plan-options.ts'
import { sharedServers, useServer } from './use-server.ts'

/**
 * Runs `visit` for every server of the plan, side by side. Each server has a host of its own, closed as soon as the
 * visit ends, so that hundreds of them never hold memory together.
 */
export function forEachServer<T>(
  cli: Invocation,
  plan: Plan,
  visit: (host: Host, server: PlannedServer) => Promise<T>,
  options?: HostOptions,
): Promise<T[]> {
  const { progress } = cli.out
  const waiting = new Set(plan.servers.map(({ name }) => name))
  const label = () => `Waiting for ${waiting.size > 3 ? counted(waiting.size, 'server') : [...waiting].join(', ')}`
  setMaxListeners(0, cli.signal)

  async function one(server: PlannedServer) {
    const host = commandHost(cli, plan, { cache: false, ...options })
    try {
      return await visit(host, server)
    } finally {
      // The command waits for this as it ends, so a server that is slow to stop does not hold back the result.
      void host.close()
      waiting.delete(server.name)
      progress.update(label())
    }
  }

  return progress.during(label(), Promise.all(plan.servers.map(one)))
}

/** A server that gave no list, and why. */
export interface Unavailable {
  server: string
  code: ErrorCode
  message: string
  hint?: string
}

/** What `list` gives for the server that `target` names, whose failure is thrown; or for all, whose failures are told. */
export async function gather<T>(
  cli: Invocation,
  target: string | undefined,
  list: (host: Host, server: string) => Promise<T[]>,
): Promise<{ items: T[]; unavailable: Unavailable[] }> {
  if (target !== undefined) {
    const { host, server } = await useServer(cli, target)
    return { items: await cli.out.progress.during(`Connecting to ${server}`, list(host, server)), unavailable: [] }
  }
  const plan = await commandPlan(cli)
  reportDiagnostics(
    cli,
    plan.diagnostics.filter(({ severity, code }) => severity !== 'warning' || code === 'claude-code-direct'),
  )
  const unavailable: Unavailable[] = []
  const visit = (host: Host, { name, verdict }: PlannedServer) =>
    list(host, name).catch((error: unknown) => {
      if (!(error instanceof McpmoorError) || cli.signal.aborted) throw error
      const { code, message } = error
      if (verdict.kind === 'ready' || verdict.kind === 'pending' || verdict.kind === 'blocked')
        unavailable.push({ server: name, code, message, hint: hintOf(error) })
      return []
    })
  const lists = await forEachServer(cli, plan, visit, { attach: sharedServers(cli) })
  for (const one of unavailable) cli.out.warn(withHint(one.message, one))
  return { items: lists.flat(), unavailable }
}
