// The reader checks an entry against these tables, and `schema.ts` builds the zod schema from them. Loading zod here
// would add a quarter to the time of a command such as `add`.
import { isObject } from '@mcpmoor/raw-json'

const isText = (value: unknown) => typeof value === 'string'

export const MAX_PORT = 65_535
export const GRANTS = ['authorization_code', 'client_credentials'] as const
export const HTTPS = /^https:\/\//

/** For each kind of value: its test, and the words that complete "it must be …". */
const KINDS = {
  text: [isText, 'text in double quotes'],
  program: [(value) => isText(value) && /\S/.test(value), 'the name of one program, in double quotes'],
  words: [isText, 'one string, with spaces between the words'],
  httpsUrl: [(value) => isText(value) && HTTPS.test(value), 'an https:// URL'],
  textOrFalse: [(value) => isText(value) || value === false, 'text in double quotes, or false'],
  grant: [(value) => GRANTS.some((grant) => grant === value), '"authorization_code" or "client_credentials"'],
  flag: [(value) => typeof value === 'boolean', 'true or false, without quotes'],
  milliseconds: [(value) => Number.isFinite(value) && Number(value) >= 0, 'a number of milliseconds, without quotes'],
  port: [
    (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_PORT,
    `a number from 1 to ${MAX_PORT}`,
  ],
  list: [Array.isArray, 'a list of strings, such as ["a", "b"]'],
  table: [isObject, 'an object of strings, such as {"NAME": "value"}'],
} satisfies Record<string, [(value: unknown) => boolean, string]>

export type Kind = keyof typeof KINDS

export interface Fields {
  [name: string]: Kind | Fields
}

const COMMON: Fields = {
  timeout: 'milliseconds',
  alwaysLoad: 'flag',
  disabled: 'flag',
  includeTools: 'list',
  excludeTools: 'list',
  roots: 'list',
  shared: 'flag',
}

export const STDIO_FIELDS: Fields = {
  command: 'program',
  args: 'list',
  env: 'table',
  cwd: 'text',
  envFile: 'text',
  inheritEnv: 'flag',
  ...COMMON,
}

export const REMOTE_FIELDS: Fields = {
  url: 'text',
  headers: 'table',
  headersHelper: 'text',
  oauth: {
    clientId: 'text',
    callbackPort: 'port',
    callbackHost: 'text',
    authServerMetadataUrl: 'httpsUrl',
    scopes: 'words',
    resource: 'textOrFalse',
    issuer: 'text',
    authorizeParams: 'table',
    clientMetadataUrl: 'httpsUrl',
    grant: 'grant',
    privateKeyFile: 'text',
  },
  ...COMMON,
}

/** Each part of `value` that is present and of the wrong kind, with what it must be. */
export function* wrongFields(
  value: unknown,
  kind: Kind | Fields,
  path: PropertyKey[] = [],
): Generator<{ path: PropertyKey[]; expected: string }> {
  if (typeof kind === 'string') {
    const [test, expected] = KINDS[kind]
    const fits = test(value)
    if (!fits) yield { path, expected }
    if (!fits || (kind !== 'list' && kind !== 'table')) return
    const items: Iterable<[PropertyKey, unknown]> = Array.isArray(value)
      ? value.entries()
      : Object.entries(value as object)
    for (const [key, item] of items) if (!isText(item)) yield { path: [...path, key], expected: KINDS.text[1] }
  } else if (isObject(value)) {
    for (const [name, inner] of Object.entries(kind)) {
      if (value[name] !== undefined) yield* wrongFields(value[name], inner, [...path, name])
    }
  } else yield { path, expected: 'an object' }
}
