import { expect, test, vi } from 'vitest'
import { accountKey, memoryStorage, tokenSource } from '../src/index.ts'

const loaded = vi.hoisted(() => [])
vi.mock('jose', () => (loaded.push('jose'), {}))
vi.mock('../src/provider-request.ts', () => (loaded.push('provider-request'), {}))
vi.mock('../src/callback-listener.ts', () => (loaded.push('callback-listener'), {}))

test('a stored token that has not expired is read without loading any of the sign-in code', async () => {
  const account = { name: 'notes', url: 'https://notes.example/mcp', storage: memoryStorage(), now: () => 0 }
  const session = { accessToken: 'stored', refreshToken: 'r', lifetime: { renewAt: 1, expiresAt: 2 } }
  await account.storage.write(accountKey(account), { session })
  expect([await tokenSource(account).token(), loaded]).toEqual(['stored', []])
})
