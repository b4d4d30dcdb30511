import { createHash, randomBytes } from 'node:crypto'
import path from 'node:path'
import type { Remedy } from '@mcpmoor/diagnostics'
import { writeAtomic } from '@mcpmoor/store'
import type { CredentialStore } from '@mcpmoor/store/credentials'
import type { ValkeyStore } from '@mcpmoor/store-valkey'
import { describeRemedy } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { openStore } from './open-store.ts'

const PLACE = ['gateway', 'bearer-token'] as const
/** Their commands act on files unless they are given the store. */
const STORED: Remedy['action'][] = [
  'sign-in',
  'sign-out',
  'list-secrets',
  'set-secret',
  'accept-tools',
  'update-lock',
  'check-lock',
]

/** The URL is left out, since it may hold a password, and a model reads this. */
const describeWithStore = (remedy: Remedy) =>
  describeRemedy(remedy) + (STORED.includes(remedy.action) ? ' --store URL' : '')

/** The options that make a gateway a replica, if `--store` is given. */
export async function replicaOptions(cli: Invocation) {
  const [store, replicaAddress] = [await openStore(cli), cli.value('replica-address')]
  if (store && !(await store.usesOnlyFirstKey()))
    cli.out.warn(
      'the store still uses an earlier key; once every replica has both, run: mcpmoor store rotate --store URL',
    )
  return store && { store, replicaAddress, describeRemedy: describeWithStore }
}

/** Stores `token` unless the store has one, and gives the one that it then has. */
const offerToken = (store: CredentialStore, token: string) =>
  store.withLock(...PLACE, async () => {
    const kept = (await store.get(...PLACE))?.secret
    if (!kept) await store.set(...PLACE, { label: {}, secret: token })
    return kept ?? token
  })

/** If Valkey comes back empty, the next replica to start would otherwise make a token that no client has. */
export function keepTokenStored(store: ValkeyStore, token: string): void {
  store.onReconnect(() => void offerToken(store.stores.credentials, token).catch(() => {}))
}

/**
 * The generated bearer token, which all replicas share, and a file in `folder` that holds it. The first replica keeps
 * the `earlier` one that it had on its own, so that its clients go on working.
 */
export async function replicaToken(store: CredentialStore, folder: string, earlier: string | undefined) {
  const token = await offerToken(store, earlier ?? randomBytes(32).toString('base64url'))
  const digest = createHash('sha256').update(token).digest('hex')
  const tokenFile = path.join(folder, `gateway-store-${digest.slice(0, 8)}.token`)
  await writeAtomic(tokenFile, token)
  return { token, tokenFile }
}
