import { createHost } from '../src/index.ts'
import { loadPlan } from '@mcpmoor/loader'
import { closeAfterTest, remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

async function planned() {
  const box = sandbox()
  const far = await remoteServer()
  box.write('.env', 'FROM_FILE=low')
  box.configure({
    near: { ...stdioServer(), envFile: '.env', env: { BOTH: '${TIDE} ${FROM_FILE}' } },
    far: { ...far.entry, headers: { 'x-tide': '${TIDE}' } },
  })
  return { far, plan: await loadPlan({ cwd: box.project, env: { ...box.env, TIDE: 'high' } }) }
}

test.each([
  ['a spread', (plan) => ({ ...plan, servers: plan.servers.map((server) => ({ ...server })) })],
  ['structuredClone', structuredClone],
])('a host works from a plan copied by %s', async (_, copy) => {
  const { plan, far } = await planned()
  const host = createHost(copy(plan))
  closeAfterTest(host)
  expect((await host.call('near', 'env', { name: 'BOTH' })).value.content[0].text).toBe('high low')
  await host.call('far', 'echo', { text: 'hi' })
  expect(far.requests[0].headers['x-tide']).toBe('high')
})

test('a host refuses a plan that went through JSON', async () => {
  const { plan } = await planned()
  expect(() => createHost(JSON.parse(JSON.stringify(plan)))).toThrow('has lost its variables and its policy')
})
