import { expect, test } from 'vitest'
import { challengeHeader } from '../src/challenge.ts'
import { authorizedFetch } from '../src/index.ts'
import { signedIn } from './accounts.ts'

test('a 401 that answers a call renews the token, and the call is not sent again', async () => {
  const { provider, account } = await signedIn()
  let runs = 0
  provider.mcp.intercept = (_, res) => {
    runs++
    res.writeHead(401).end('{"jsonrpc":"2.0","id":7,"error":{"code":-32000,"message":"sent, but not filed"}}')
  }
  const body = '{"jsonrpc":"2.0","id":7,"method":"tools/call"}'
  const response = await authorizedFetch(account)(account.url, { method: 'POST', body })
  expect(await response.text()).toContain('sent, but not filed')
  expect(runs).toBe(1)
})

test('a challenge is found under the name that a gateway gave it', () => {
  expect(challengeHeader(new Headers({ 'X-Amzn-Remapped-WWW-Authenticate': 'Bearer' }))).toBe('Bearer')
})
