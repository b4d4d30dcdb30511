import { randomUUID } from 'node:crypto'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { SignInRecord, SignInStorage } from '@mcpmoor/oauth'
import type { Credential } from '@mcpmoor/store/credentials'
import { explained, type ServerStore } from './server-store.ts'

export const SIGN_IN_PREFIX = 'sign-in-'

const isWhole = ({ session, registration }: SignInRecord) =>
  (!session || (typeof session.client.id === 'string' && URL.canParse(session.tokenEndpoint))) &&
  (!registration || URL.canParse(registration.redirectUri))

function recordIn(item: Credential | undefined): SignInRecord {
  const demand = item?.label.demand as SignInRecord['demand']
  try {
    const record = JSON.parse(item?.secret ?? '{}') as SignInRecord
    if (isWhole(record)) return { ...record, demand }
  } catch {
    // The parser's message quotes the text.
  }
  throw new McpmoorError('damaged-state', 'its sign-in is damaged', { hint: 'restore it' })
}

/** What differs after a login, a logout or a new client secret, and not after a refresh. */
const signatureOf = ({ session, clientSecret }: SignInRecord) =>
  JSON.stringify([session?.loginId, clientSecret?.secret])

/** A user signs in through the operator's client. Its secret is stored once, and nothing else of the operator's is read. */
function withOperatorsClient(own: SignInStorage, operators: SignInStorage): SignInStorage {
  return {
    ...own,
    read: async (key) => ({ ...(await own.read(key)), clientSecret: (await operators.read(key)).clientSecret }),
    async write(key, { clientSecret: used, ...record }) {
      await own.write(key, record)
      const isUnbound = ({ clientSecret: kept }: SignInRecord) => kept?.secret === used?.secret && !kept?.provider
      if (!used?.provider || !isUnbound(await operators.read(key))) return
      // From now on, the secret goes to no other provider.
      await operators.exclusive(key, 'change', async () => {
        const current = await operators.read(key)
        if (isUnbound(current)) await operators.write(key, { ...current, clientSecret: used })
      })
    },
  }
}

/** One credential as the storage of one account, so the key says nothing new. */
export function signInStorage(
  name: string,
  { store, group, clientGroup }: ServerStore,
  id: string,
  onWarning?: (text: string) => void,
): SignInStorage {
  if (clientGroup !== undefined) {
    const own = signInStorage(name, { store, group }, id, onWarning)
    return withOperatorsClient(own, signInStorage(name, { store, group: clientGroup }, id))
  }
  const get = () =>
    explained(name, async () => {
      const credential = await store.get(group, id)
      return { record: recordIn(credential), version: credential?.version }
    })
  const reserve = async () => store.reserve?.(group, id)

  async function write(record: SignInRecord): Promise<void> {
    const { demand, ...secrets } = record
    const text = JSON.stringify(secrets)
    const secret = text === '{}' ? undefined : text
    if (!secret && !demand) {
      const warning = await store.delete(group, id)
      if (warning) onWarning?.(warning)
      return
    }
    const old = await get()
    const version = signatureOf(old.record) === signatureOf(record) ? old.version : randomUUID()
    await store.set(group, id, { label: { demand }, version, secret })
    // The disk may be full by the next refresh. If it is so already, that refresh says so.
    if (record.session) await reserve().catch(() => {})
  }

  const whenHeld = () =>
    new McpmoorError('sign-in-failed', `Another login to "${name}" is in progress`, {
      server: name,
      hint: 'finish or cancel that one',
    })

  return {
    read: async () => (await get()).record,
    write: (_key, record) => write(record),
    reserve,
    exclusive: (_key, purpose, task) =>
      purpose === 'login' ? store.withLock(group, `${id}-login`, task, { whenHeld }) : store.withLock(group, id, task),
  }
}
