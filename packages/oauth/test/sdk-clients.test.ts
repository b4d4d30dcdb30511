import { closeAfterTest, remoteServer } from '@mcpmoor/testkit'
import { oidcServer } from '@mcpmoor/testkit/oauth'
import * as v2 from '@modelcontextprotocol/client'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { expect, test } from 'vitest'
import { authorizedFetch, logout } from '../src/index.ts'
import { accountAt, signedIn } from './accounts.ts'

test.each([
  ['1', { Client, StreamableHTTPClientTransport }],
  ['2', v2],
])('a client of SDK %s stays signed in to a real provider', async (_, sdk) => {
  const provider = await oidcServer()
  const { account, signIn } = accountAt(provider)
  async function connect() {
    const client = closeAfterTest(new sdk.Client({ name: 'test', version: '1' }))
    await client.connect(
      new sdk.StreamableHTTPClientTransport(new URL(account.url), { fetch: authorizedFetch(account) }),
    )
    return client
  }
  await expect(connect()).rejects.toThrow('needs a sign-in')
  await signIn()
  const client = await connect()
  const call = async (name) => (await client.callTool({ name, arguments: {} })).content[0].text
  provider.expireAccessTokens()
  expect(await call('whoami')).toBe('alice')
  expect(provider.grants.map(({ type }) => type)).toEqual(['authorization_code', 'refresh_token'])

  await expect(call('write')).rejects.toThrow('more permissions: notes:write')
  await signIn()
  expect(await call('write')).toBe('{}')
  expect((await logout(account)).revoked).toBe(true)
  await expect(call('whoami')).rejects.toThrow('needs a sign-in')
})

test('the token goes to no other origin, directly or by a redirect', async () => {
  const { provider, account } = await signedIn()
  const other = await remoteServer()
  provider.mcp.intercept = (_, res) => res.writeHead(307, { location: other.url }).end()
  for (const url of [other.url, account.url]) await (await authorizedFetch(account)(url)).text()
  expect(provider.mcp.requests.at(-1).headers.authorization).toBe('Bearer access-1')
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined])
})
