import { credentialsFor } from '@mcpmoor/credentials'
import { loadPlan } from '@mcpmoor/loader'
import { resolveLaunch } from '@mcpmoor/scopes'
import { sandbox } from '@mcpmoor/testkit'
import { expect, test, vi } from 'vitest'
import stored from './earlier-release.json' with { type: 'json' }

// The files are those that `login` of the first release wrote, at a provider that advertises no PKCE.
test('a sign-in of the first release is refreshed with no new look at its provider', async () => {
  const box = sandbox()
  box.configure({ notes: { type: 'http', url: stored.url } })
  for (const [file, text] of Object.entries(stored.files)) box.write(file, text)
  const plan = await loadPlan({ cwd: box.project, env: { ...box.env, MCPMOOR_KEYCHAIN: 'off' } })
  const [server] = plan.servers
  const fetch = vi.fn(async () => Response.json({ access_token: 'access-2', expires_in: 3600 }))
  const tokens = credentialsFor(plan, server).tokens(resolveLaunch(plan, server), { fetch })

  await tokens.refused({ status: 401, token: 'access-1' })

  expect(await tokens.token()).toBe('access-2')
  expect(fetch).toHaveBeenCalledExactlyOnceWith(
    stored.tokenEndpoint,
    expect.objectContaining({ body: expect.stringContaining('refresh_token=refresh-1') }),
  )
})
