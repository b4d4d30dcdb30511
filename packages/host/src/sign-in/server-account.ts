import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Account, accountKey } from '@mcpmoor/oauth'
import type { RemoteLaunch } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { nameFor, type Shelf } from '@mcpmoor/store/credentials'
import type { HttpClient } from '@mcpmoor/transports/remote'
import { itemStorage, SIGN_IN_PREFIX } from './item-storage.ts'
import { serverHeaders } from './server-headers.ts'

const MAX_KEY_BYTES = 1024 * 1024

function readKey(name: string, file: string): Promise<string> {
  const { text, problem } = readText(file, { maxBytes: MAX_KEY_BYTES })
  if (text !== undefined) return Promise.resolve(text)
  const message = `The "oauth.privateKeyFile" of "${name}" ${problem?.message ?? 'does not exist'}`
  return Promise.reject(new McpmoorError('invalid-config', message, { server: name }))
}

/** The account of a server at the URL that is really contacted. */
export function accountOf(name: string, shelf: Shelf, launch: RemoteLaunch, http?: HttpClient) {
  const { url, oauth: settings } = launch
  const secrets = [...launch.secrets]
  const headers = http && serverHeaders(launch, http, secrets)
  const keyFile = settings?.privateKeyFile
  const storage = itemStorage(name, shelf, SIGN_IN_PREFIX + nameFor(accountKey({ name, url })))
  const privateKey = keyFile ? () => readKey(name, keyFile) : undefined
  return { name, url, settings, headers, secrets, fetch: http?.fetch, storage, privateKey } satisfies Account
}
