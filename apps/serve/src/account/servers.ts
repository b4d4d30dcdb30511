// A user's servers, as the page shows them. It reads the store, and opens no connection of the user's.
import { credentialsFor, offersSignIn } from '@mcpmoor/credentials'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { CredentialStore, Entry, Plan, PlannedServer } from '@mcpmoor/host'
import { bearerKey, isPersonal, resolveLaunch, userVariables } from '@mcpmoor/scopes'

const PROBE_MS = 3000
const PROBE_KEPT_MS = 10 * 60_000

export interface ServerRow {
  name: string
  /** `none` asks nothing of the user, `shared` is the same for all, and `exchange` takes the user's team sign-in. */
  kind: 'own' | 'none' | 'shared' | 'exchange' | 'unavailable'
  /** Where the user's credentials go. */
  host?: string
  signIn?: 'offered' | 'done'
  variables: { name: string; required: boolean; isSet: boolean }[]
  /** The key that a user may give in place of a sign-in, where the entry has no variable for one. */
  bearer?: { name: string; isSet: boolean }
  trouble?: string
}

/** Whether a server offers a sign-in is the same for all users who give it no values of their own. */
const probes = new WeakMap<Entry, { until: number; answer: Promise<boolean> }>()

function probe(plan: Plan, server: PlannedServer, store: CredentialStore, isCommon: boolean): Promise<boolean> {
  const known = probes.get(server.entry)
  if (known && known.until > performance.now()) return known.answer
  const answer = offersSignIn(plan, server, { store, signal: AbortSignal.timeout(PROBE_MS) }).catch(() => {
    // A server that is away may well want one, and connecting says what is wrong.
    probes.delete(server.entry)
    return isCommon
  })
  if (isCommon) probes.set(server.entry, { until: performance.now() + PROBE_KEPT_MS, answer })
  return answer
}

async function ownRow(plan: Plan, server: PlannedServer, store: CredentialStore): Promise<ServerRow> {
  const { name, entry } = server
  const wanted = userVariables(plan, server)
  const faulty = wanted.find(({ fault }) => fault)
  if (faulty)
    return { name, kind: 'unavailable', variables: [], trouble: `Its entry has a mistake about ${faulty.name}.` }
  const names = wanted.map(({ name }) => name)
  const credentials = credentialsFor(plan, server, store)
  const values = await credentials.secrets(names)
  const variables = wanted.map(({ name, required }) => ({ name, required, isSet: name in values }))
  const row: ServerRow = { name, kind: variables.length > 0 ? 'own' : 'none', variables }
  const launch = resolveLaunch(plan, server, values)
  if (launch.type === 'stdio' || entry.type === 'stdio') return row

  if (URL.canParse(launch.url) && !server.hostOnly) row.host = new URL(launch.url).host
  const { grant } = entry.oauth ?? {}
  if (grant === 'token_exchange' && variables.length === 0) return { ...row, kind: 'exchange' }
  const { name: key } = bearerKey(plan, server) ?? {}
  if (key) row.bearer = { name: key, isSet: key in (await credentials.secrets([key])) }
  if (row.bearer?.isSet) return { ...row, kind: 'own' }
  if (launch.type === 'ws' || (grant && grant !== 'authorization_code')) return row
  if (await credentials.isSignedIn(launch)) return { ...row, kind: 'own', signIn: 'done', bearer: undefined }
  const lacksValues = variables.some(({ required, isSet }) => required && !isSet)
  const isOffered = !lacksValues && (await probe(plan, server, store, variables.length === 0))
  return isOffered ? { ...row, kind: 'own', signIn: 'offered' } : row
}

export async function serverRow(plan: Plan, server: PlannedServer, store: CredentialStore): Promise<ServerRow> {
  const { name } = server
  if (!isPersonal(plan, server)) return { name, kind: 'shared', variables: [] }
  try {
    return await ownRow(plan, server, store)
  } catch (error) {
    if (!(error instanceof McpmoorError) || error.code !== 'damaged-state') throw error
    const trouble = 'What is stored for it is damaged. Disconnect, and connect again.'
    return { name, kind: 'own', signIn: 'done', variables: [], trouble }
  }
}
