import { randomUUID } from 'node:crypto'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { SignInRecord, SignInStorage } from '@mcpmoor/oauth'
import { withLock } from '@mcpmoor/store'
import type { Item, Shelf } from '@mcpmoor/store/credentials'
import { oneLogin } from './one-login.ts'
import { explained } from './server-shelf.ts'

export const SIGN_IN_PREFIX = 'sign-in-'

const isWhole = ({ session, registration }: SignInRecord) =>
  (!session || (typeof session.client.id === 'string' && URL.canParse(session.tokenEndpoint))) &&
  (!registration || URL.canParse(registration.redirectUri))

function recordIn(item: Item | undefined): SignInRecord {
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

/** One item of a shelf as the storage of one account, so the key says nothing new. */
export function itemStorage(name: string, shelf: Shelf, id: string, onWarning?: (text: string) => void): SignInStorage {
  const read = () => explained(name, async () => recordIn(await shelf.read(id)))

  async function write(record: SignInRecord): Promise<void> {
    const { demand, ...secrets } = record
    const text = JSON.stringify(secrets)
    const secret = text === '{}' ? undefined : text
    if (!secret && !demand) {
      const warning = await shelf.remove(id)
      if (warning) onWarning?.(warning)
      return
    }
    const stamp = signatureOf(await read()) === signatureOf(record) ? shelf.label(id)?.stamp : randomUUID()
    await shelf.write(id, { label: { stamp, demand }, secret })
  }

  return {
    read,
    write: (_key, record) => write(record),
    exclusive: (_key, purpose, task) =>
      purpose === 'login' ? oneLogin(name, `${shelf.fileOf(id)}.login`, task) : withLock(shelf.fileOf(id), task),
  }
}
