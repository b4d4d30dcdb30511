import * as z from 'zod/mini'

// Each message completes the sentence "FIELD must be …". The schemas are built on first use, not on import.
function build() {
  const text = z.string('text in double quotes')
  const flag = z.boolean('true or false')
  const texts = z.array(text, 'a list of strings, such as ["a", "b"]')
  const table = z.record(z.string(), text, 'an object of strings, such as {"NAME": "value"}')
  const https = text.check(z.regex(/^https:\/\//, 'an https:// URL'))
  const portRange = 'a port number from 1 to 65535'
  const milliseconds = 'a number of milliseconds, without quotes'

  const common = {
    timeout: z.optional(z.number(milliseconds).check(z.gte(0, milliseconds))),
    alwaysLoad: z.optional(flag),
    disabled: z.optional(flag),
    includeTools: z.optional(texts),
    excludeTools: z.optional(texts),
  }
  const oauth = z.looseObject(
    {
      clientId: z.optional(text),
      callbackPort: z.optional(z.int(portRange).check(z.gte(1, portRange), z.lte(65_535, portRange))),
      callbackHost: z.optional(text),
      authServerMetadataUrl: z.optional(https),
      scopes: z.optional(z.string('one string, with spaces between the scopes')),
      resource: z.optional(z.union([text, z.literal(false)], 'a URL in double quotes, or false')),
      issuer: z.optional(text),
      authorizeParams: z.optional(table),
      clientMetadataUrl: z.optional(https),
      grant: z.optional(
        z.enum(['authorization_code', 'client_credentials'], '"authorization_code" or "client_credentials"'),
      ),
      privateKeyFile: z.optional(text),
    },
    'an object',
  )
  const stdio = z.looseObject({
    type: z.optional(z.literal('stdio')),
    command: text.check(z.regex(/\S/, 'the program to run')),
    args: z.optional(texts),
    env: z.optional(table),
    cwd: z.optional(text),
    envFile: z.optional(text),
    inheritEnv: z.optional(flag),
    ...common,
  })
  const remote = z.looseObject({
    type: z.enum(['http', 'streamable-http', 'sse', 'ws']),
    url: text,
    headers: z.optional(table),
    headersHelper: z.optional(text),
    oauth: z.optional(oauth),
    ...common,
  })
  return { stdio, remote, oauth }
}

let built: ReturnType<typeof build> | undefined

/** The zod schemas of an entry. They both check a file and generate the JSON Schema for editors. */
export const entrySchemas = (): ReturnType<typeof build> => (built ??= build())
