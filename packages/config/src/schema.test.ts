import { Ajv } from 'ajv'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseEntry, parseMcpJson } from './index.ts'
import { entrySchema, mcpJsonSchema } from './schema.ts'

// `npx vitest run packages/config -u` writes the file anew.
test('the shipped schema is the generated one', async () => {
  await expect(`${JSON.stringify(mcpJsonSchema(), null, 2)}\n`).toMatchFileSnapshot('../mcp.schema.json')
})

const validate = new Ajv().compile(mcpJsonSchema())

test.each([
  [true, 'a', { command: 'x', args: ['y'], other: 1 }],
  [true, 'a', { type: 'streamable-http', url: '', oauth: { callbackPort: 80, resource: false } }],
  [false, 'a', { url: 'https://x.test' }],
  [false, 'a', { command: 'x', env: { PORT: 1 } }],
  [false, 'a', { type: 'http', url: 'https://x.test', oauth: { authServerMetadataUrl: 'http://x.test' } }],
  [false, 'workspace', { command: 'x' }],
])('an editor and the reader agree (%s): %s %j', (valid, name, entry) => {
  const file = { mcpServers: { [name]: entry } }
  expect([validate(file), parseMcpJson(JSON.stringify(file)).servers.length === 1]).toEqual([valid, valid])
})

test('the zod schema and the reader agree on every field', () => {
  const value = fc.constantFrom(
    '',
    'x',
    'https://x.test',
    'client_credentials',
    -1,
    80,
    1.5,
    1e6,
    true,
    false,
    ['a'],
    [1],
    { a: 'b' },
    { a: 1 },
  )
  const some = (names, of) => fc.dictionary(fc.constantFrom(...names), of, { maxKeys: 2 })
  const [stdio, remote] = mcpJsonSchema().properties.mcpServers.additionalProperties.anyOf.map(
    ({ properties }) => properties,
  )
  const optional = (fields) => Object.keys(fields).filter((name) => name !== 'type' && name !== 'url')
  const entry = fc.oneof(
    some(optional(stdio), value).map((fields) => ({ command: 'x', ...fields })),
    some(optional(remote), value).map((fields) => ({ type: 'http', url: '', ...fields })),
    some(optional(remote.oauth.properties), value).map((oauth) => ({ type: 'sse', url: '', oauth })),
  )
  const check = (written) => void expect(!parseEntry(written).faults).toBe(entrySchema.safeParse(written).success)
  fc.assert(fc.property(entry, check), { seed: 1, numRuns: 2000 })
})
