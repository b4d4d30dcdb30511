import { McpmoorError } from '@mcpmoor/diagnostics'
import { until } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { tokenSource } from '../src/index.ts'
import { failureOf, scripted, signedIn } from './accounts.ts'

const full = () => Promise.reject(new McpmoorError('not-saved', 'a.json was not saved: the disk is full'))
const refuse = (tokens, token) => tokens.refused({ status: 401, token })

test('a refresh token is not spent while its successor could not be saved', async () => {
  const { account, tokens, provider } = await signedIn()
  account.storage.reserve = full
  const error = await failureOf(refuse(tokens, 'access-1'))
  expect(error.message).toContain('the disk is full')
  expect(provider.seen.token).toHaveLength(1)
  account.storage.reserve = undefined
  expect(await refuse(tokens, 'access-1')).toBe(true)
})

test('a rotated token whose save fails is used, and is saved before anybody else may refresh', async () => {
  const { account, tokens, provider, record } = await signedIn()
  const { write } = account.storage
  account.storage.write = full
  expect(await refuse(tokens, 'access-1')).toBe(true)
  expect(await tokens.token()).toBe('access-2')
  const other = refuse(tokenSource({ ...account }), 'access-1')
  account.storage.write = write
  await until(async () => (await record()).session.refreshToken === 'refresh-2')
  expect(await other).toBe(true)
  expect(provider.seen.token).toHaveLength(2)
})

test('a machine gets and keeps a token where nothing can be written', async () => {
  const { account, tokens, provider, signIn } = await scripted({}, { grant: 'client_credentials', clientId: 'app' })
  await signIn({ clientSecret: 'hush-hush' })
  account.storage.exclusive = full
  for (const round of [1, 2]) {
    expect(await refuse(tokens, `access-${round}`)).toBe(true)
    expect(await tokens.token()).toBe(`access-${round + 1}`)
  }
  expect(provider.seen.token).toHaveLength(3)
})
