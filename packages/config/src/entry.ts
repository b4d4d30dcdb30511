// The one source of an entry's checks, its types and the JSON Schema. Each error text completes "it must be …".
import * as z from 'zod/mini'

const MAX_PORT = 65_535

/** Descriptions are for editors. They are kept out of zod's global registry, which belongs to the program. */
export const descriptions = z.registry<{ description: string }>()

/** Building a schema takes start-up time, so each is built when it is first needed. */
export function lazily<T>(build: () => T): () => T {
  let built: T | undefined
  return () => (built ??= build())
}

function described<T extends z.ZodMiniType>(schema: T, description: string) {
  descriptions.add(schema, { description })
  return schema
}

const optional = <T extends z.ZodMiniType>(schema: T, description: string) => described(z.optional(schema), description)

/** Keeps unknown fields, but leaves them out of the type, so that a misspelt field is a compile error. */
const openObject = <Shape extends z.core.$ZodShape>(shape: Shape) =>
  z.looseObject(shape, 'an object') as unknown as z.ZodMiniObject<Shape>

const matching = (pattern: RegExp, error: string) => z.string(error).check(z.regex(pattern, error))

export const TEXT = 'text in double quotes'
const MILLISECONDS = 'a number of milliseconds, without quotes'
const PORT = `a number from 1 to ${MAX_PORT}`
const TRANSPORT = 'The transport. "stdio" is the default, and "streamable-http" means "http".'

const text = z.string(TEXT)
const flag = z.boolean('true or false, without quotes')
const list = z.array(text, 'a list of strings, such as ["a", "b"]')
const table = z.record(text, text, 'an object of strings, such as {"NAME": "value"}')
const httpsUrl = () => matching(/^https:\/\//, 'an https:// URL')

const addedFrom = z.object(
  { registry: z.optional(text), url: z.optional(text), version: z.optional(text), sha256: z.optional(text) },
  'an object of strings',
)

const common = {
  /** `registry` is the ID as it was typed, `url` a registry other than the official one, and `sha256` a bundle's. */
  addedFrom: optional(addedFrom, 'The registry entry or bundle that this entry was made from.'),
  timeout: optional(
    z.number(MILLISECONDS).check(z.gte(0, MILLISECONDS)),
    'The wall-clock limit of a call, in milliseconds. It is ignored under 1000.',
  ),
  alwaysLoad: optional(flag, 'Lists the tools of this server up front, rather than behind tool search.'),
  disabled: optional(flag, 'Keeps the server from starting.'),
  includeTools: optional(list, 'Only tools that match one of these patterns (* and ?) exist.'),
  excludeTools: optional(list, 'Tools that match one of these patterns (* and ?) are hidden and cannot be called.'),
  /** The folders that `roots/list` answers with, in place of those that would be chosen. Read it with `rootsOf`. */
  roots: optional(list, 'The folders that the server is told it may work in.'),
  /** If `true`, all users of a gateway use one connection, and so share what the server holds. */
  shared: optional(flag, 'Lets all users of a gateway use one connection, and so share what the server holds.'),
  userVariables: optional(list, 'The variables of this entry that each user of a gateway fills for themselves.'),
}

const oauthSchema = () =>
  openObject({
    clientId: optional(text, 'A client that you registered with the provider.'),
    callbackPort: optional(
      z.int(PORT).check(z.gte(1, PORT), z.lte(MAX_PORT, PORT)),
      'The port of the redirect address.',
    ),
    callbackHost: optional(text, 'The host of the redirect address, for a provider that refuses localhost.'),
    authServerMetadataUrl: optional(httpsUrl(), "The address of the authorization server's metadata."),
    scopes: optional(
      z.string('one string, with spaces between the words'),
      'The scopes to ask for, with spaces between them.',
    ),
    resource: optional(
      z.union([text, z.literal(false)], `${TEXT}, or false`),
      'The resource indicator to send, or false for none.',
    ),
    issuer: optional(text, "The issuer that the provider's metadata is expected to name."),
    assumePkce: optional(flag, 'The provider checks PKCE with S256, though its metadata does not say so.'),
    authorizeParams: optional(table, 'More parameters for the authorization request.'),
    /** Where this client's own metadata document is published; the URL is then its client ID. */
    clientMetadataUrl: optional(httpsUrl(), 'The address of a client ID metadata document.'),
    /** `client_credentials` signs in with no person. */
    grant: optional(
      z.enum(
        ['authorization_code', 'client_credentials', 'token_exchange'],
        '"authorization_code", "client_credentials" or "token_exchange"',
      ),
      '"client_credentials" signs in with no person. "token_exchange" trades the token of a gateway\'s user.',
    ),
    audience: optional(text, 'Whom an exchanged token is for, as the provider names it.'),
    /** A PEM or JWK file, for `private_key_jwt`. */
    privateKeyFile: optional(text, 'A PEM or JWK file, for private_key_jwt.'),
  })

const DOMAIN = 'a host such as "example.com", "*.example.com" or "localhost:3000", without "https://" or a path'
const DOMAIN_FORM = /^(\*|(\*\.)?[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*\.?|\[[\da-f:.]+\])(:\d{1,5})?$/iu
const SANDBOX =
  'true, false, or an object with the lists allowWrite, denyWrite, allowRead, denyRead, allowedDomains, deniedDomains'

/** It is strict, since a misspelt rule must not be passed over. */
function sandboxSchema() {
  const paths = () => z.array(matching(/\S/, 'a path'), 'a list of paths')
  const domains = () => z.array(matching(DOMAIN_FORM, DOMAIN), 'a list of hosts')
  const rules = {
    allowWrite: optional(paths(), 'More files and folders that the server may change.'),
    denyWrite: optional(paths(), 'Files and folders that it may not change.'),
    allowRead: optional(paths(), 'Hidden files and folders, such as ~/.aws, that it may read after all.'),
    denyRead: optional(paths(), 'More files and folders that it may not read.'),
    allowedDomains: optional(domains(), 'The only hosts that it may reach. An empty list means no network.'),
    deniedDomains: optional(domains(), 'Hosts that it may not reach.'),
  }
  return z.union([flag, z.strictObject(rules, SANDBOX)], SANDBOX)
}

export const stdioSchema = lazily(() =>
  openObject({
    type: optional(z.literal('stdio'), TRANSPORT),
    command: described(
      matching(/\S/, 'the name of one program, in double quotes'),
      'The program to run. No shell splits it.',
    ),
    args: optional(list, "The program's arguments."),
    env: optional(table, 'Variables to add to the environment of the program.'),
    cwd: optional(text, 'The folder to run in.'),
    envFile: optional(text, 'A .env file with more variables.'),
    inheritEnv: optional(flag, 'false passes on only the basic variables, such as PATH and HOME.'),
    sandbox: optional(sandboxSchema(), 'Confines the program and all that it starts.'),
    ...common,
  }),
)

export const remoteSchema = lazily(() =>
  openObject({
    type: described(z.enum(['http', 'streamable-http', 'sse', 'ws']), TRANSPORT),
    url: described(z.string(TEXT), "The server's address. An empty one means that it is not configured yet."),
    headers: optional(table, 'HTTP headers to send. Write a secret as ${VAR}.'),
    headersHelper: optional(text, 'A shell command that prints more headers as a JSON object.'),
    oauth: optional(oauthSchema(), 'How to sign in, where discovery is not enough.'),
    ...common,
  }),
)

export type OAuthSettings = z.infer<ReturnType<typeof oauthSchema>>

export type SandboxSettings = Exclude<z.infer<ReturnType<typeof sandboxSchema>>, boolean>

export interface StdioEntry extends z.infer<ReturnType<typeof stdioSchema>> {
  type: 'stdio'
}

export interface RemoteEntry extends z.infer<ReturnType<typeof remoteSchema>> {
  type: 'http' | 'sse' | 'ws'
}

/** A server as written: its references are not expanded. */
export type Entry = StdioEntry | RemoteEntry

/** Expansion has no escape. It runs once, so a default that gives `$` leaves what follows as text, in Claude Code too. */
export const DOLLAR = '${MCPMOOR_DOLLAR:-$}'

/** Other clients use these names for other things. A value of another kind stays in the entry, and is not used. */
export const TOLERANT_FIELDS = { roots: list, shared: flag }

/** The folders that an entry names as its roots. */
export const rootsOf = ({ roots }: Entry): string[] | undefined => (roots ? list.safeParse(roots).data : undefined)

const GATEWAY_PROGRAM = /(^|[\\/\s])mcpmoor(@\S*|\.\w+)?$/

/** Whether an entry runs `mcpmoor serve`, directly or through `npx`, `node` or the like. */
export function runsGateway(entry: Entry): boolean {
  if (entry.type !== 'stdio') return false
  const words = [entry.command, ...(entry.args ?? [])]
  const program = words.findIndex((word) => GATEWAY_PROGRAM.test(word))
  return program >= 0 && words.includes('serve', program)
}
