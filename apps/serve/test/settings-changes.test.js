import { stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { overStdio, textOf } from './serving.js'

test.each([
  ['a credential that no entry names', { CRM_TOKEN: 'second-value' }, '1'],
  ["another server's credential", { MAIL_TOKEN: 'second-value' }, '2'],
  ["the agent's own credential", { ANTHROPIC_API_KEY: 'second-value' }, '2'],
  ['a credential that is new', { OTHER_TOKEN: 'second-value' }, '2'],
])('after a change to %s, a server that inherits it restarts only if it may be using it', async (_, change, count) => {
  const env = { CRM_TOKEN: 'first-value', MAIL_TOKEN: 'first-value', ANTHROPIC_API_KEY: 'first-value' }
  const servers = { crm: stdioServer(), mail: { ...stdioServer(), env: { KEY: '${MAIL_TOKEN}' } } }
  const { call, box, gateway, plan } = await overStdio(servers, { settings: { env } })
  await call('crm__counter')
  box.write('~/.claude/settings.json', { env: { ...env, ...change } })
  await gateway.apply(await plan())
  expect(textOf(await call('crm__counter'))).toBe(count)
})
