import type { Diagnostic } from '@mcpmoor/diagnostics'
import { changePlan, type Plan, userVariables } from '@mcpmoor/scopes'
import type { HttpOptions } from '@mcpmoor/serve'
import { durationOf } from '../arguments/duration.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { setV8Flags } from '../framework/v8-flags.ts'

function count(cli: Invocation, option: string): number | undefined {
  const text = cli.value(option)
  if (text === undefined) return undefined
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text)
  throw usage(`--${option} must be a whole number from 1, not "${text}"`)
}

/** Left alone, V8 lets a heap grow to several times what is in use, and with many users that is most of the memory. */
export function keepHeapSmall(): void {
  setV8Flags('--heap-growing-percent=25')
}

/** The plan's diagnostics, less those that would have the operator set a variable which is each user's own. */
export function operatorsDiagnostics(plan: Plan): Diagnostic[] {
  const anyUsers = changePlan(plan, { user: 'any' })
  return plan.diagnostics.filter(({ remedy }) => {
    if (remedy?.action !== 'set-secret') return true
    const server = plan.servers.find(({ name }) => name === remedy.server)
    return !server || !userVariables(anyUsers, server).some(({ name }) => name === remedy.variable)
  })
}

/** The options of a gateway that several users share: their account page, and the limits on their processes. */
export function teamOptions(cli: Invocation): Pick<HttpOptions, 'login' | 'users'> {
  const users = { maxProcesses: count(cli, 'max-processes'), maxProcessesEach: count(cli, 'max-user-processes') }
  const clientId = cli.value('login-client-id')
  if (!clientId) return { users }
  const scopes = cli.values('login-scope').flatMap((list) => list.trim().split(/\s+/))
  const login = {
    clientId,
    clientSecret: cli.env.MCPMOOR_LOGIN_CLIENT_SECRET?.trim() || undefined,
    scopes: scopes.length > 0 ? scopes : undefined,
    keyMaxAgeMs: durationOf(cli, 'key-max-age'),
  }
  return { users, login }
}
