import { renameSync, rmSync, symlinkSync } from 'node:fs'
import { resolveLaunch, toolAccess } from '@mcpmoor/scopes'
import { sandbox } from '@mcpmoor/testkit'
import { expect, onTestFinished, test } from 'vitest'
import { approve, loadPlan, reject, watchPlan } from './index.ts'

const entry = { command: 'x' }
const summary = (plan) => plan?.servers.map(({ name, verdict }) => `${name} ${verdict.kind}`).join()

/** By default it looks only when the test says so. */
async function watching(box, intervalMs = 1e9) {
  const options = { cwd: box.project, env: box.env, policyDir: box.policy }
  await loadPlan(options)
  const plans = []
  const watcher = watchPlan(options, (plan) => plans.push(plan), { intervalMs })
  onTestFinished(watcher.close)
  return { options, plans, refresh: watcher.refresh, now: async () => summary(await watcher.refresh()) }
}

test('sees a new file, a rename, the target of a link, and a removal', async () => {
  const box = sandbox()
  const { plans } = await watching(box, 10)
  const latest = () => expect.poll(() => summary(plans.at(-1)))
  box.configure({ a: entry })
  await latest().toBe('a ready')
  symlinkSync(box.write('dotfiles/claude.json', { mcpServers: { b: entry } }), box.at('link'))
  renameSync(box.at('link'), box.at('~/.claude.json'))
  await latest().toBe('b ready')
  box.write('dotfiles/claude.json', { mcpServers: { c: entry } })
  await latest().toBe('c ready')
  box.write('../policy/managed-settings.d/new.json', { allowedMcpServers: [] })
  await latest().toBe('c blocked')
  rmSync(box.at('~/.claude.json'))
  await latest().toBe('')
})

test('is silent when only foreign keys change, but not when a hidden value does', async () => {
  const box = sandbox()
  const servers = { a: { ...entry, envFile: '.env' } }
  box.configure(servers)
  box.write('.env', 'A=1')
  const { plans, refresh } = await watching(box)
  box.configure(servers, { numStartups: 2, tips: { more: 'lines' } })
  await refresh()
  expect(plans).toEqual([])
  box.write('.env', 'A=2')
  await refresh()
  expect(plans.map((plan) => resolveLaunch(plan, plan.servers[0]).ownEnv)).toEqual([{ A: '2' }])
})

test.each(['{"mcpServ', ''])(
  'files that become %j keep their servers and rules, while the others take effect',
  async (text) => {
    const box = sandbox()
    const files = [
      box.configure({ u: entry }),
      box.write('.mcp.json', { mcpServers: { p: entry } }),
      box.write('.claude/settings.json', { permissions: { deny: ['mcp__u__drop'] } }),
    ]
    const { options, now, refresh } = await watching(box)
    await approve(options, ['p'])
    for (const file of files) box.write(file, text)
    const plan = await refresh()
    expect([summary(plan), toolAccess(plan, { name: 'u' }, 'drop')]).toEqual(['p ready,u ready', 'deny'])
    expect(plan.unreadable.toSorted()).toEqual(files.toSorted())

    box.write('../policy/managed-settings.json', { deniedMcpServers: [{ serverName: 'u' }] })
    expect(await now()).toBe('p ready,u blocked')
    await reject(options, ['p'])
    expect(await now()).toBe('p rejected,u blocked')
    for (const file of files) box.write(file, {})
    expect(await refresh()).toMatchObject({ servers: [], unreadable: [] })
  },
)

test('a broken policy blocks at once, and a policy that is being saved lifts nothing', async () => {
  const box = sandbox()
  box.configure({ a: entry, b: entry })
  const file = box.write('../policy/managed-settings.json', { deniedMcpServers: [{ serverName: 'a' }] })
  const { now } = await watching(box)
  const seen = []
  for (const text of ['', '{"den', '', '{}']) seen.push((box.write(file, text), await now()))
  expect(seen).toEqual(['a blocked,b ready', 'a blocked,b blocked', 'a blocked,b blocked', 'a ready,b ready'])
})

test('without an earlier plan it starts with the current one, and outlives a listener that throws', async () => {
  const box = sandbox()
  const errors = []
  const fail = (plan) => Promise.reject(new Error(summary(plan)))
  const watcher = watchPlan({ cwd: box.project, env: box.env, policyDir: box.policy }, fail, {
    onError: (error) => errors.push(error.message),
  })
  await watcher.refresh()
  box.configure({ a: entry })
  await expect.poll(() => errors).toEqual(['', 'a ready'])
  watcher.close()
})
