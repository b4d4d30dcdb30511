import { createHash, randomBytes } from 'node:crypto'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { writeAtomic } from '@mcpmoor/store'
import type { CredentialStore } from '@mcpmoor/store/credentials'
import type { Invocation } from '../framework/context.ts'
import { openStore } from './open-store.ts'

const PLACE = ['gateway', 'bearer-token'] as const

/** The options that make a gateway a replica, if `--store` is given. */
export async function replicaOptions(cli: Invocation) {
  const [store, replicaAddress] = [await openStore(cli), cli.value('replica-address')]
  if (!store && replicaAddress !== undefined) throw new McpmoorError('usage', '--replica-address goes with --store')
  if (store && !(await store.usesOnlyFirstKey()))
    cli.out.warn(
      'the store still uses an earlier key; once every replica has both, run: mcpmoor store rotate --store URL',
    )
  return store && { store, replicaAddress }
}

/**
 * The generated bearer token, which all replicas share, and a file in `folder` that holds it. The first replica keeps
 * the `earlier` one that it had on its own, so that its clients go on working.
 */
export async function replicaToken(store: CredentialStore, folder: string, earlier: string | undefined) {
  const token = await store.withLock(...PLACE, async () => {
    const kept = (await store.get(...PLACE))?.secret
    const secret = kept ?? earlier ?? randomBytes(32).toString('base64url')
    if (!kept) await store.set(...PLACE, { label: {}, secret })
    return secret
  })
  const digest = createHash('sha256').update(token).digest('hex')
  const tokenFile = path.join(folder, `gateway-store-${digest.slice(0, 8)}.token`)
  await writeAtomic(tokenFile, token)
  return { token, tokenFile }
}
