import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { parseMcpJson } from './index.ts'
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
  [false, 'a', { command: 'x', env: { PORT: 1.5 } }],
  [false, 'a', { type: 'http', url: 'https://x.test', oauth: { authServerMetadataUrl: 'http://x.test' } }],
  [false, 'workspace', { command: 'x' }],
])('an editor and the reader agree (%s): %s %j', (valid, name, entry) => {
  const file = { mcpServers: { [name]: entry } }
  expect(validate(file)).toBe(valid)
  expect(parseMcpJson(JSON.stringify(file)).servers).toHaveLength(valid ? 1 : 0)
})

test('every field has a description', () => {
  const [stdio, remote] = mcpJsonSchema().properties.mcpServers.additionalProperties.anyOf
  const fields = Object.entries({ ...stdio.properties, ...remote.properties, ...remote.properties.oauth.properties })
  expect(fields.filter(([, field]) => !field.description)).toEqual([])
})

test('the zod schema keeps unknown fields', () => {
  const entry = { type: 'http', url: '', mine: 1, oauth: { mine: 2 } }
  expect(entrySchema.parse(entry)).toEqual(entry)
})
