// What is a user's own in a host that serves several.
import { mkdir } from 'node:fs/promises'
import { type DescribeRemedy, McpmoorError, type Remedy } from '@mcpmoor/diagnostics'
import { scalarText } from '@mcpmoor/raw-json'
import {
  bearerKey,
  changePlan,
  homeOf,
  isPersonal,
  type Launch,
  type Plan,
  planFor,
  type PlannedServer,
  resolveLaunch,
  userVariables,
} from '@mcpmoor/scopes'
import type { HostOptions } from './api.ts'
import type { Principal } from './operation.ts'

const ON_THE_PAGE: Remedy['action'][] = ['sign-in', 'set-secret', 'sign-out', 'list-secrets']

/** Names a user in stores and folders. A subject is unique only to its issuer, and may be any text. */
export function userKey({ id, claims }: Principal): string {
  const { createHash } = process.getBuiltinModule('node:crypto')
  return createHash('sha256')
    .update(JSON.stringify([scalarText(claims.iss), id]))
    .digest('hex')
    .slice(0, 32)
}

/** The plan of one user: the servers and rules of their groups, with credentials and caches of their own. */
export const userPlan = (plan: Plan, principal: Principal): Plan =>
  changePlan(planFor(plan, principal.claims), { user: userKey(principal) })

/** Whether a sign-in or a key of the plan's user is what opens this server. With another grant, that is up to the operator. */
export function isUsersToConnect(plan: Plan, server: PlannedServer | undefined): boolean {
  if (!server || !isPersonal(plan, server)) return false
  const { grant = 'authorization_code' } = (server.entry.type !== 'stdio' && server.entry.oauth) || {}
  return grant === 'authorization_code' || userVariables(plan, server).length > 0
}

/** The options of a user's host. A user has no shell on this machine, so what they can mend leads to their page. */
export function userOptions(options: HostOptions, plan: () => Plan): HostOptions {
  const { describeRemedy: usual, users: { connectUrl } = {} } = options
  if (!usual && !connectUrl) return options
  const describeRemedy: DescribeRemedy = (remedy) => {
    const { user = '', servers } = plan()
    const server = 'server' in remedy ? servers.find(({ name }) => name === remedy.server) : undefined
    if (!server || !isPersonal(plan(), server) || !ON_THE_PAGE.includes(remedy.action))
      return usual?.(remedy) ?? 'tell the administrator'
    if (!isUsersToConnect(plan(), server)) return 'tell the administrator'
    if (connectUrl) return `open ${connectUrl(user, server.name)}`
    return 'have the administrator turn on the account page, or mark the server as "shared"'
  }
  return Object.create(options, { describeRemedy: { value: describeRemedy, enumerable: true } }) as HostOptions
}

/** The launch of a user's own server. Nothing is started or contacted before the user has given what it needs. */
export async function personalLaunch(
  plan: Plan,
  server: PlannedServer,
  stored: (names: string[]) => Promise<Record<string, string>>,
): Promise<Launch> {
  const { name } = server
  const variables = userVariables(plan, server)
  const faulty = variables.find(({ fault }) => fault)
  if (faulty) {
    const message = `its "userVariables" has ${faulty.name}, but ${faulty.fault}`
    throw new McpmoorError('invalid-config', message, { server: name })
  }
  const values = variables.length > 0 ? await stored(variables.map(({ name }) => name)) : {}
  const lacking = variables.filter(({ name, required }) => required && !(name in values)).map(({ name }) => name)
  if (lacking.length > 0) {
    throw new McpmoorError('needs-auth', `it needs your own ${lacking.join(' and ')}`, {
      server: name,
      remedy: { action: 'set-secret', server: name, variable: lacking[0] },
    })
  }
  const launch = resolveLaunch(plan, server, values)
  const home = launch.type === 'stdio' && homeOf(plan, server)
  if (home) await mkdir(home, { recursive: true, mode: 0o700 })
  const { name: keyName } = bearerKey(plan, server) ?? {}
  const key = keyName && (await stored([keyName]))[keyName]
  if (!key || launch.type === 'stdio') return launch
  return {
    ...launch,
    headers: { ...launch.headers, Authorization: `Bearer ${key}` },
    secrets: [...launch.secrets, key],
  }
}

/** The token of the user's latest request, for an entry that exchanges it. */
export async function subjectTokenOf(principal: Principal | undefined, { users }: HostOptions) {
  if (!principal) return undefined
  if (users?.subjectToken) return users.subjectToken(principal)
  const [token, issuer] = [principal.token?.(), scalarText(principal.claims.iss)]
  return token && issuer ? { token, issuer } : undefined
}
