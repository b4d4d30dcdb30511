import { McpmoorError } from '@mcpmoor/diagnostics'
import type { HttpOptions } from '@mcpmoor/serve'
import { parseDuration } from '../arguments/duration.ts'
import type { Invocation } from '../framework/context.ts'

/** Each option, with the one that it goes with. */
const NEEDS = {
  'login-client-id': 'jwt-issuer',
  'max-user-processes': 'jwt-issuer',
  'max-processes': 'jwt-issuer',
  'login-scope': 'login-client-id',
  'key-max-age': 'login-client-id',
}

function count(cli: Invocation, option: string): number | undefined {
  const text = cli.value(option)
  if (text === undefined) return undefined
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text)
  throw new McpmoorError('usage', `--${option} must be a whole number from 1, not "${text}"`)
}

/** The options of a gateway that several users share: their account page, and the limits on their processes. */
export function teamOptions(cli: Invocation): Pick<HttpOptions, 'login' | 'users'> {
  for (const [option, needed] of Object.entries(NEEDS)) {
    if (cli.values(option).length > 0 && !cli.value(needed))
      throw new McpmoorError('usage', `--${option} goes with --${needed}`)
  }
  const users = { maxProcesses: count(cli, 'max-processes'), maxProcessesEach: count(cli, 'max-user-processes') }
  const [clientId, maxAge] = [cli.value('login-client-id'), cli.value('key-max-age')]
  if (!clientId) return { users }
  const scopes = cli.values('login-scope').flatMap((list) => list.trim().split(/\s+/))
  const login = {
    clientId,
    clientSecret: cli.env.MCPMOOR_LOGIN_CLIENT_SECRET?.trim() || undefined,
    scopes: scopes.length > 0 ? scopes : undefined,
    keyMaxAgeMs: maxAge === undefined ? undefined : parseDuration(maxAge, '--key-max-age'),
  }
  return { users, login }
}
