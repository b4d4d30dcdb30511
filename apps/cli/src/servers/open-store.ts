import type { ValkeyStore } from '@mcpmoor/store-valkey'
import type { Invocation } from '../framework/context.ts'

/** The store that `--store` names, if it is given. It is closed after all that is opened later. */
export async function openStore(cli: Invocation): Promise<ValkeyStore | undefined> {
  const url = cli.value('store')
  if (url === undefined) return undefined
  const { openValkeyStore } = await import('@mcpmoor/store-valkey')
  const { MCPMOOR_STORE_KEY: key, MCPMOOR_STORE_PASSWORD: password } = cli.env
  const store = await openValkeyStore({ url, key, password: password?.trim(), warn: cli.out.warn })
  cli.onExit(() => store.close())
  return store
}
