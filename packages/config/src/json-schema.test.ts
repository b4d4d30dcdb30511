import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { mcpJsonSchema, parseMcpJson } from './index.ts'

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
