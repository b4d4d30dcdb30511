import { browse, scriptedProvider } from '@mcpmoor/testkit/oauth'
import { accountKey, login, memoryStorage, tokenSource } from '../src/index.ts'

/** An account at `provider`, with a clock that the test moves and a person who follows every link. */
export function accountAt(provider, settings = {}, more = {}) {
  const clock = { now: Date.now() }
  const account = {
    name: 'notes',
    url: provider.url,
    storage: memoryStorage(),
    settings,
    now: () => clock.now,
    ...more,
  }
  const pages = []
  const notes = []
  return {
    ...{ provider, account, clock, pages, notes },
    tokens: tokenSource(account),
    record: () => account.storage.read(accountKey(account)),
    signIn: (options = {}) =>
      login(account, { visit: (url) => pages.push(browse(url)), note: (text) => notes.push(text), ...options }),
  }
}

export const scripted = async (quirks = {}, settings = {}, more = {}) =>
  accountAt(await scriptedProvider(quirks), settings, more)

export async function signedIn(quirks = {}, settings = {}) {
  const kit = await scripted(quirks, settings)
  await kit.signIn()
  return kit
}

export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error('it did not fail')),
    (error) => error,
  )

export const HOUR = 3_600_000
