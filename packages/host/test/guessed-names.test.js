import { stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { textOf } from './hosting.js'
import { conversing, offering, tool } from './modelling.js'

test.each([
  ['call_tool', (server) => ({ name: `${server}__edit` })],
  ['run_script', (server) => ({ code: `await tools.${server}.edit()` })],
  ['run_script', (server) => ({ code: `await describe("${server}", "edit")` })],
  ['read_resource', (server) => ({ server, uri: 'file:///a' })],
])('%s answers for a hidden server that is down as for one that does not exist', async (name, argumentsFor) => {
  const hide = (operation, _, next) =>
    operation.server === 'payroll' && operation.method === 'tools/list' ? { tools: [] } : next(operation)
  const servers = { open: await offering([tool('view')]), payroll: stdioServer('--fail', 'secret failure') }
  const request = { principal: { id: 'ann', claims: {} } }
  const { host, call } = await conversing(servers, { middleware: [hide], request })
  await host.settled()
  const answer = async (server) => textOf(await call(name, argumentsFor(server))).replaceAll(server, 'NAME')
  expect(await answer('payroll')).toBe(await answer('missing'))
})

test('a search goes on from an offset', async () => {
  const { call } = await conversing({ s: await offering(['a', 'b', 'c', 'd'].map((end) => tool(`file_${end}`))) })
  const search = async (offset) => JSON.parse(textOf(await call('search_tools', { query: 'file', limit: 1, offset })))
  const [first, second] = [await search(0), await search(1)]
  expect([second.tools[0].name, ...second.more]).toEqual(first.more)
})
