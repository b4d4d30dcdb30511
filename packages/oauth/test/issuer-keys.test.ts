import { oidcServer } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { discoverJwksUrl } from '../src/index.ts'

const ISSUER = 'https://login.example/tenant'
const serving = (place, metadata) => ({
  fetch: async (url) => (url === place ? Response.json(metadata) : new Response('', { status: 404 })),
})
const OPENID = `${ISSUER}/.well-known/openid-configuration`

test("a real provider's keys are found", async () => {
  const { issuer } = await oidcServer()
  expect((await (await fetch(await discoverJwksUrl(issuer))).json()).keys[0]).toHaveProperty('kty')
})

test.each([OPENID, 'https://login.example/.well-known/oauth-authorization-server/tenant'])(
  'the keys are found by %s, with no token endpoint',
  async (place) => {
    const options = serving(place, { issuer: ISSUER, jwks_uri: 'https://keys.example/' })
    expect(await discoverJwksUrl(ISSUER, options)).toBe('https://keys.example/')
  },
)

test.each([
  [{ issuer: `${ISSUER}/`, jwks_uri: 'https://keys.example/' }, 'must match exactly'],
  [{ issuer: ISSUER, jwks_uri: 'http://keys.example/' }, 'neither https nor loopback'],
  [{ issuer: ISSUER }, 'names its keys'],
])('the metadata %j is refused', async (metadata, words) => {
  await expect(discoverJwksUrl(ISSUER, serving(OPENID, metadata))).rejects.toThrow(words)
})
