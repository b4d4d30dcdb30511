import { closeAfterTest, needsProgram } from '@mcpmoor/testkit'
import { startValkey } from '@mcpmoor/testkit/valkey'
import { Valkey } from 'iovalkey'
import { openValkeyStore } from '../src/index.ts'

/** A Valkey for this test. `open()` gives a store on it, as another replica would have, and `raw()` a plain client. */
export async function withValkey(options) {
  needsProgram('valkey-server')
  const valkey = await closeAfterTest(startValkey(options))
  const open = async (more) => closeAfterTest(await openValkeyStore({ url: valkey.url, key: valkey.key, ...more }))
  const raw = () => {
    const client = new Valkey(valkey.url).on('error', () => {})
    closeAfterTest({ close: () => client.disconnect() })
    return client
  }
  return { valkey, open, raw }
}

export const put = ({ stores: { credentials } }, group, id, credential) =>
  credentials.withLock(group, id, () => credentials.set(group, id, { label: {}, ...credential }))
