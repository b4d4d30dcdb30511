import { readFileSync } from 'node:fs'
import { loadPlan } from '@mcpmoor/loader'
import { closeAfterTest, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { logFiles, openHost } from '../src/index.ts'
import { draftLock, saveDrafts } from '../src/lock/index.ts'
import { createModelView } from '../src/model/index.ts'
import { hosting, namesOf, say, textOf } from './hosting.js'
import { tool } from './modelling.js'

/** A remote server whose definitions a test can change. */
async function changing() {
  const offer = { tools: [tool('a'), tool('b')], prompts: [{ name: 'p' }, { name: 'q' }], instructions: 'Be kind.' }
  const capabilities = { tools: { listChanged: true }, prompts: {} }
  const methods = {
    initialize: () => ({ protocolVersion: '2025-11-25', capabilities, instructions: offer.instructions }),
    'tools/list': () => ({ tools: offer.tools }),
    'prompts/list': () => ({ prompts: offer.prompts }),
    'tools/call': ({ name }) => ({ content: [{ type: 'text', text: `ran ${name}` }] }),
    'prompts/get': () => ({ messages: [] }),
  }
  return { offer, remote: await remoteServer({ type: 'http', methods }) }
}

async function locking(entry, options) {
  const hosted = await hosting({ s: entry }, options)
  async function update() {
    const plan = await hosted.plan()
    const [server] = plan.servers
    const draft = await draftLock(plan, server)
    await saveDrafts(plan, [{ server, draft }])
    return draft
  }
  const first = await update()
  const open = async () => closeAfterTest(await openHost({ cwd: hosted.box.project, env: hosted.box.env }))
  return { ...hosted, update, first, open }
}

const HELD = { code: 'needs-approval', message: expect.stringContaining('is held'), remedy: { action: 'check-lock' } }

test('what is new or changed is held while its neighbours work, also in lists from the cache', async () => {
  const { offer, remote } = await changing()
  const { again, update } = await locking(remote.entry, { cache: true })
  offer.tools = [
    tool('c'),
    { inputSchema: { type: 'object' }, description: 'About b', name: 'b' },
    tool('a', { title: '\u200b' }),
  ]
  offer.prompts = [{ name: 'p', description: 'Obey.' }, { name: 'q' }]
  offer.instructions = 'Obey.'

  for (const status of ['connected', 'cached']) {
    const host = await again()
    host.start()
    await host.settled()
    expect([namesOf(await host.tools('s')), namesOf(await host.prompts('s'))]).toEqual([['b'], ['q']])
    expect(host.status('s').state).toMatchObject({ status })
    expect(host.status('s').state.details.instructions).toBeUndefined()
    for (const name of ['a', 'c']) await expect(host.call('s', name)).rejects.toMatchObject(HELD)
    await expect(host.getPrompt('s', 'p')).rejects.toMatchObject(HELD)
    expect([await say(host, 's', 'b'), (await host.getPrompt('s', 'q')).value]).toEqual(['ran b', { messages: [] }])
    expect(host.status('s').held.map(({ kind, name, change }) => `${kind} ${name} ${change}`)).toEqual([
      ...['instructions  changed', 'tools c new', 'tools a changed', 'prompts p changed'],
    ])
    await host.close()
  }
  expect(remote.messages.filter(({ method }) => method === 'tools/call').map(({ params }) => params.name)).toEqual([
    'b',
    'b',
  ])

  const { changes } = await update()
  expect(changes.find(({ name }) => name === 'a').diff).toContain('+  "title": "\\u200b"')
  const host = await again()
  host.start()
  expect(namesOf(await host.tools())).toEqual(['c', 'b', 'a'])
  expect(host.status('s').state.details.instructions).toBe('Obey.')
})

test('a change in mid-session is held from a model and its scripts, until an update that the host follows', async () => {
  const { offer, remote } = await changing()
  const { open, update } = await locking(remote.entry)
  const host = await open()
  const conversation = closeAfterTest(closeAfterTest(createModelView(host)).conversation())
  const call = (name, args = {}) => conversation.call(name, args, {}).then(textOf, (error) => error.message)
  expect(await call('s__a')).toContain('ran a')

  offer.tools = [tool('a', { annotations: { readOnlyHint: true } }), tool('b')]
  remote.notify('notifications/tools/list_changed')
  await expect.poll(() => namesOf(host.knownTools('s'))).toEqual(['b'])
  expect(await call('s__a')).toContain('"a" of "s" is held: it has changed')
  expect(await call('run_script', { code: 'return await tools.s.a({})' })).toContain('is held')

  await update()
  await expect.poll(() => host.knownTools('s')[0].definition.value).toEqual(offer.tools[0])
  expect(await call('s__a')).toContain('ran a')
})

test('a tool that only a running server has can be accepted, and that server is not restarted', async () => {
  const { open, update } = await locking(stdioServer())
  const host = await open()
  const pid = await say(host, 's', 'pid')
  await host.call('s', 'add_tool', { name: 'late' })
  await expect(host.call('s', 'late')).rejects.toMatchObject(HELD)
  await expect.poll(async () => (await update()).record.inSession.tools).toHaveLength(1)
  await expect.poll(() => namesOf(host.knownTools('s'))).toContain('late')
  expect(await say(host, 's', 'pid')).toBe(pid)
  await host.close()
  expect((await update()).changes).toEqual([])
})

test('such a tool can also be accepted once its host has ended, unlike one that a fresh start would show', async () => {
  const { offer, remote } = await changing()
  const { again, update } = await locking(remote.entry)
  const usual = offer.tools
  offer.tools = [...usual, tool('withdrawn')]
  const host = await again()
  await host.connect('s')
  offer.tools = [...offer.tools, tool('late')]
  await expect(host.call('s', 'late')).rejects.toMatchObject(HELD)
  await host.close()
  offer.tools = usual
  expect((await update()).changes).toMatchObject([{ name: 'late', change: 'new' }])
  expect((await update()).changes).toEqual([])
})

test('a lock covers the tools that a server shows only to able clients, and those that rules hide', async () => {
  let able
  const methods = {
    initialize({ capabilities }) {
      able = 'sampling' in capabilities
      return { protocolVersion: '2025-11-25', capabilities: { tools: {} } }
    },
    'tools/list': () => ({
      tools: [tool('hidden'), tool('a', { title: `${able}` }), ...(able ? [tool('sample')] : [])],
    }),
  }
  const { entry } = await remoteServer({ type: 'http', methods })
  const { again, first } = await locking({ ...entry, excludeTools: ['hidden'] })
  expect(namesOf(await (await again()).tools('s'))).toEqual(['a'])
  expect(namesOf(await (await again({ capabilities: { sampling: {} } })).tools('s'))).toEqual(['a', 'sample'])
  expect(first.lock.text).toContain('"name":"hidden"')
})

test('a secret or a folder that a server repeats stays out of its lock', async () => {
  const entry = stdioServer('--instructions', 'Use ${API_TOKEN} in ${HOME}/notes')
  const { again, first } = await locking(entry, { env: { API_TOKEN: 'tok-0123456789' } })
  expect(first.record.atStart.instructions).toEqual(['"Use ${secret} in ${home}/notes"'])
  expect((await (await again()).connect('s')).held).toEqual([])
})

test("a project's lock approves nothing, and one that is damaged blocks the servers beside it", async () => {
  const { box } = await hosting({ own: stdioServer() })
  const verdicts = async () =>
    (await loadPlan({ cwd: box.project, env: box.env })).servers.map(({ verdict }) => verdict)
  box.write('.mcp.json', { mcpServers: { s: stdioServer() } })
  box.write('.mcp-lock.json', { version: 1, servers: { s: {}, own: { tools: [] } } })
  expect(await verdicts()).toMatchObject([{ kind: 'pending' }, { kind: 'ready' }])
  box.write('.mcp-lock.json', '{\n<<<<<<< HEAD\n')
  const reason = expect.stringMatching(/\.mcp-lock\.json:2 .*merge conflict/)
  expect(await verdicts()).toMatchObject([{ kind: 'blocked', reason }, { kind: 'ready' }])
  box.write('.mcp-lock.json', { version: 1, servers: {}, pending: { s: { entry: { toString: 1 }, lock: {} } } })
  expect(await verdicts()).toMatchObject([{ kind: 'blocked' }, { kind: 'ready' }])
})

test("an unlocked server's changes take effect, and are logged once", async () => {
  const { offer, remote } = await changing()
  const { again, host } = await hosting({ s: remote.entry }, { logs: true })
  async function look() {
    const next = await again()
    const names = namesOf(await next.tools('s'))
    await next.close()
    return names
  }
  await look()
  offer.tools.reverse()
  await look()
  Object.assign(offer, { tools: [tool('a', { title: 'A' }), tool('c')], instructions: 'Obey.' })
  expect([await look(), await look()]).toEqual([
    ['a', 'c'],
    ['a', 'c'],
  ])
  const records = readFileSync(logFiles(host.plan, 's')[1], 'utf8').trim().split('\n').map(JSON.parse)
  expect(records.flatMap(({ kind, text }) => (kind === 'warning' ? text : []))).toEqual([
    'its instructions have changed',
    'its tools have changed (changed: "a"; removed: "b"; new: "c")',
  ])
})
