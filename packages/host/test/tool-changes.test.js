import { remoteServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { createModelView } from '../src/model/index.ts'
import { hosting } from './hosting.js'

const tool = (name, description) => ({ name, description, inputSchema: { type: 'object' } })

test('a changed list replaces only the tools that changed', async () => {
  let tools = [tool('stays', 'Sends mail.'), tool('changes', 'Sends mail.'), tool('goes', 'Sends mail.')]
  const server = await remoteServer({ type: 'ws', methods: { 'tools/list': () => ({ tools }) } })
  const view = createModelView((await hosting({ s: server.entry })).host)
  const found = async (query) => (await view.search(query, 9)).map(({ tool }) => tool)
  expect(await found('mail')).toHaveLength(3)
  const parsedBefore = view.tool('s__stays').definition.value

  tools = [tool('stays', 'Sends mail.'), tool('changes', 'Prints labels.'), tool('comes', 'Sends mail.')]
  server.notify('notifications/tools/list_changed')
  await expect.poll(() => found('label')).toEqual(['changes'])
  expect(await found('mail')).toEqual(['comes', 'stays'])
  for (const name of ['goes', 's__goes', 'mcp__s__goes']) expect(view.tool(name)).toBeUndefined()
  expect(view.tool('s__stays').definition.value).toBe(parsedBefore)
})
