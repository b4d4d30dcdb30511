import { isObject } from '@mcpmoor/raw-json'
import { Fields, withoutEmpty } from './fields.ts'

const OUR_OWN = [
  'callbackHost',
  'issuer',
  'authorizeParams',
  'clientMetadataUrl',
  'grant',
  'privateKeyFile',
  'assumePkce',
]

/** The sign-in settings of a remote entry, however its client spells them. */
export function translateOAuth(entry: Fields, text: (value: unknown) => unknown, note: (message: string) => void) {
  const given = entry.take('oauth', 'auth')
  if (given && !isObject(given)) note('"auth" was not carried')
  const oauth = new Fields(given)
  oauth.take('enabled')
  if (oauth.take('clientSecret', 'client_secret', 'CLIENT_SECRET')) {
    note('its OAuth client secret was not carried; give it when you sign in')
  }
  const scopes = oauth.take('scopes', 'scope') ?? entry.take('scopes')
  const translated = withoutEmpty({
    clientId: text(oauth.take('clientId', 'client_id', 'CLIENT_ID')),
    scopes: Array.isArray(scopes) ? scopes.join(' ') || undefined : scopes,
    callbackPort: oauth.take('callbackPort', 'callback_port'),
    authServerMetadataUrl: oauth.take('authServerMetadataUrl', 'auth_server_metadata_url'),
    resource: oauth.take('resource') ?? entry.take('oauth_resource'),
    ...Object.fromEntries(OUR_OWN.map((name) => [name, oauth.take(name)])),
  })
  for (const name of oauth.left()) note(`${JSON.stringify(`oauth.${name}`)} was not carried`)
  return translated
}
