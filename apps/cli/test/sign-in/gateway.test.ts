import { CLI, closeAfterTest } from '@mcpmoor/testkit'
import { oidcServer } from '@mcpmoor/testkit/oauth'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test } from 'vitest'
import { person } from './person.ts'

test('the gateway names the command to ask for, and follows a login and a logout with no restart', async () => {
  const provider = await oidcServer()
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  const gateway = { command: process.execPath, args: [CLI, 'serve'], env: me.box.env, cwd: me.box.project }
  const agent = await closeAfterTest(sdkClient('v2', gateway))
  const whoami = async () => (await agent.call('call_tool', { name: 'notes__whoami', arguments: {} })).content[0].text

  expect(JSON.stringify(await agent.call('search_tools', { query: 'whoami' }))).toContain('mcpmoor login notes')
  expect(await whoami()).toContain('mcpmoor login notes')
  await me.login('notes')
  expect(await whoami()).toBe('alice')
  provider.expireAccessTokens()
  expect(await whoami()).toBe('alice')

  await me.run(['logout', 'notes'])
  expect(await whoami()).toContain('mcpmoor login notes')
  await me.login('notes', { account: 'bob' })
  expect(await whoami()).toBe('bob')
  await agent.close()
  expect(me.leaked(provider.issued)).toEqual([])
})
