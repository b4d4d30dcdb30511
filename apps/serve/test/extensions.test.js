import { closeAfterTest, remoteServer, until } from '@mcpmoor/testkit'
import { extensionClient, extensionHttpServer } from '@mcpmoor/testkit/extension-server'
import { manualClock } from '@mcpmoor/testkit/manual-clock'
import { describe, expect, test } from 'vitest'
import { envelope, post, scriptedModernServer } from './modern.js'
import { overHttp, overStdio, textOf } from './serving.js'

const TASKS = { extensions: { 'io.modelcontextprotocol/tasks': {} } }
const SUBSCRIPTION = 'io.modelcontextprotocol/subscriptionId'
/** Each token is a program of the same user. */
const authenticate = ({ headers }) => ({ id: 'ann', claims: { client_id: headers.authorization } })

async function twoServers(options) {
  const [one, two] = await Promise.all(['one', 'two'].map((label) => closeAfterTest(extensionHttpServer(label))))
  const served = await overHttp({ one: one.entry, two: two.entry }, options)
  const { url, token } = served.gateway
  const join = (own = token, mode) => closeAfterTest(extensionClient({ url, token: own }, mode))
  return { ...served, one, two, join }
}

const start = async ({ tasks }, name, args = {}) => (await tasks.callTool({ name, arguments: args })).task.taskId

describe('tasks', () => {
  test('a client with the extension gets the task, also through call_tool, and equal ids stay apart', async () => {
    const client = await (await twoServers()).join()
    const first = await start(client, 'one__render')
    const second = await start(client, 'call_tool', { name: 'two__broken' })
    expect(textOf((await client.tasks.waitFor(first)).result)).toBe('rendered')
    expect(await client.tasks.waitFor(second)).toMatchObject({ taskId: second, error: { message: 'out of ink' } })
  })

  test("a task's question names its server, and the answer reaches it", async () => {
    const client = await (await twoServers()).join()
    const id = await start(client, 'two__greet')
    expect((await client.tasks.get(id)).inputRequests.who.params.message).toBe('"two" asks: Who?')
    await client.tasks.update(id, { who: { action: 'accept', content: { name: 'Ann' } } })
    expect(textOf((await client.tasks.waitFor(id)).result)).toBe('Hello Ann')
  })

  test("the host answers a task's question for roots", async () => {
    const client = await (await twoServers()).join()
    const { result } = await client.tasks.waitFor(await start(client, 'one__roots'))
    expect(textOf(result)).toContain('file://')
  })

  test("a task's result is cut to size", async () => {
    const client = await (await twoServers()).join()
    const { result } = await client.tasks.waitFor(await start(client, 'one__render', { size: 100_000 }))
    expect(textOf(result)).toContain('read_result')
  })

  test("one client can neither see nor cancel another's task", async () => {
    const { join, one } = await twoServers({ authenticate })
    const [mine, other] = [await join('a'), await join('b')]
    const id = await start(mine, 'one__endless')
    await expect(other.tasks.get(id)).rejects.toThrow('no task')
    await expect(other.tasks.cancel(id)).rejects.toThrow('no task')
    expect(one.started[0].signal.aborted).toBe(false)
    await mine.tasks.cancel(id)
    expect(one.started[0].signal.aborted).toBe(true)
  })

  test.for(['v1', 'modern'])(
    'a %s client without the extension gets the result, and is asked the questions',
    async (kind) => {
      const { connect, one } = await twoServers()
      const client = await connect(kind, {
        'elicitation/create': () => ({ action: 'accept', content: { name: 'Bo' } }),
      })
      expect(textOf(await client.call('one__greet'))).toBe('Hello Bo')
      expect(one.started).toHaveLength(1)
    },
  )

  test('giving up such a call cancels its task', async () => {
    const { connect, one } = await twoServers()
    const stop = new AbortController()
    const options = { signal: stop.signal, onprogress: () => stop.abort() }
    await expect((await connect('v1')).call('one__endless', {}, options)).rejects.toThrow()
    await until(() => one.started[0].signal.aborted)
  })

  test('a stdio client finds its task again after the gateway has restarted', async () => {
    const { entry } = await closeAfterTest(extensionHttpServer())
    const _meta = envelope(TASKS)
    const first = await overStdio({ one: entry })
    const { taskId } = (await first.request('tools/call', { name: 'one__render', arguments: {}, _meta })).result
    await first.gateway.close()
    const { request } = await overStdio({ one: entry })
    expect((await request('tasks/get', { taskId, _meta })).result.status).toBe('completed')
    expect((await request('tasks/get', { taskId, _meta: envelope() })).error.code).toBe(-32021)
  })

  test("a stream reports on the client's own tasks", async () => {
    const task = { taskId: 't', status: 'working' }
    const server = await scriptedModernServer({ tools: {}, ...TASKS }, ({ method, params }, notify) => {
      if (method === 'tools/list') return { tools: [{ name: 'go', inputSchema: { type: 'object' } }] }
      if (method === 'tools/call') return { resultType: 'task', ...task }
      if (method !== 'subscriptions/listen') return undefined
      notify('notifications/subscriptions/acknowledged', params)
      notify('notifications/tasks', { ...task, status: 'completed', result: { content: [] } })
      return new Promise(() => {})
    })
    const { request, heard } = await overStdio({ s: server.entry })
    const _meta = envelope(TASKS)
    await request('tools/call', { name: 's__go', _meta })
    const { id } = request('subscriptions/listen', { notifications: { taskIds: ['t', 'foreign'] }, _meta })
    await until(() => heard('notifications/tasks').length > 0)
    expect(heard('notifications/subscriptions/acknowledged')[0].params.notifications).toEqual({ taskIds: ['t'] })
    expect(heard('notifications/tasks')[0].params).toMatchObject({ status: 'completed', _meta: { [SUBSCRIPTION]: id } })
  })

  describe('of revision 2025-11-25', () => {
    async function olderTasks(options) {
      const server = await closeAfterTest(
        remoteServer({
          type: 'ws',
          tools: [{ name: 'slow', inputSchema: { type: 'object' }, execution: { taskSupport: 'required' } }],
          methods: { 'tools/call': () => ({ task: { taskId: 't' } }), 'tasks/result': () => result },
        }),
      )
      let finish
      const result = new Promise((resolve) => (finish = () => resolve({ content: [{ type: 'text', text: 'done' }] })))
      const client = await overStdio({ s: server.entry }, options)
      const sent = (method) => server.messages.find((message) => message.method === method)
      async function report(progress) {
        server.notify('notifications/progress', {
          progressToken: sent('tools/call').params._meta.progressToken,
          progress,
        })
        await until(() => client.heard('notifications/progress').length === progress)
      }
      return { ...client, sent, report, finish }
    }

    test('progress keeps a task alive past the idle limit', async () => {
      const clock = manualClock()
      const env = { CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '1000' }
      const { request, hello, sent, report, finish } = await olderTasks({ clock, env })
      await hello
      const answer = request('tools/call', { name: 's__slow', _meta: { progressToken: 'p' } })
      await until(() => sent('tasks/result'))
      for (const progress of [1, 2, 3]) {
        await report(progress)
        await clock.advance(700)
      }
      finish()
      expect(textOf((await answer).result)).toBe('done')
    })

    test('a client that asked for the task hears its progress', async () => {
      const { request, heard, report } = await olderTasks()
      await request('tools/call', { name: 's__slow', task: {}, _meta: { progressToken: 'p' } })
      await report(1)
      expect(heard('notifications/progress')[0].params.progressToken).toBe('p')
    })
  })
})

describe('skills', () => {
  test.for(['auto', 'legacy'])(
    "each server's skills verify and stay its own, for a client in %s mode",
    async (mode) => {
      const { skills } = await (await twoServers()).join(undefined, mode)
      const listed = (await skills.list()).skills
      expect(listed.map(({ uri }) => uri)).toEqual([
        'skill://mcpmoor~one/deploy/SKILL.md',
        'skill://one/SKILL.md',
        'skill://mcpmoor~two/deploy/SKILL.md',
        'skill://two/SKILL.md',
      ])
      const notes = await Promise.all(listed.map(async (skill) => (await skills.read(skill, 'notes/more.md')).text))
      expect(notes).toEqual(['deploying at one', 'more of one', 'deploying at two', 'more of two'])
      expect((await skills.get(listed[2].uri)).skill).toEqual(listed[2])
      expect((await skills.readDirectory('skill://mcpmoor~two/deploy/notes')).resources).toMatchObject([
        { uri: 'skill://mcpmoor~two/deploy/notes/more.md' },
      ])
    },
  )

  test('a skill is found by its URI alone, unless two servers have it', async () => {
    const client = await (await twoServers()).join()
    expect((await client.readResource({ uri: 'skill://two/notes/more.md' })).contents[0].text).toBe('more of two')
    expect((await client.skills.get('skill://one/SKILL.md')).skill.frontmatter.name).toBe('one')
    await expect(client.skills.get('skill://deploy/SKILL.md')).rejects.toThrow('several servers')
    await expect(client.skills.get('skill://none/SKILL.md')).rejects.toMatchObject({ code: -32602 })
  })
})

describe('events', () => {
  const next = async (subscription) => (await subscription[Symbol.asyncIterator]().next()).value

  test('a type keeps its name unless two servers have it', async () => {
    const { events } = await (await twoServers()).join()
    const names = (await events.list()).events.map(({ name }) => name)
    expect(names).toEqual(['mcpmoor:one:message', 'one.only', 'mcpmoor:two:message', 'two.only'])
  })

  test.for(['push', 'poll'])('each client gets the events of its own subscription, by %s', async (delivery) => {
    const { join, one, two } = await twoServers()
    const name = 'mcpmoor:two:message'
    const subscribe = async (room) => (await join()).events.subscribe({ name, arguments: { room }, delivery })
    const [hall, attic] = [await subscribe('hall'), await subscribe('attic')]
    await one.emit('message', { room: 'hall', from: 'one' })
    for (const room of ['attic', 'hall']) await two.emit('message', { room, from: 'two' })
    expect(await next(hall)).toMatchObject({ name, data: { room: 'hall', from: 'two' } })
    expect(await next(attic)).toMatchObject({ name, data: { room: 'attic', from: 'two' } })
  })

  test("one client cannot end another's webhook", async () => {
    const capabilities = { extensions: { 'io.modelcontextprotocol/events': {} } }
    const server = await scriptedModernServer(capabilities, ({ method }) =>
      method === 'events/list' ? { events: [{ name: 'ping' }] } : { id: 'sub', refreshBefore: null },
    )
    const { gateway } = await overHttp({ s: server.entry }, { authenticate })
    const params = { name: 'ping', delivery: { mode: 'webhook', url: 'https://hooks.invalid/a', secret: 'whsec_x' } }
    const ask = async (token, method) => (await post({ ...gateway, token }, method, params)).body
    expect((await ask('a', 'events/subscribe')).result.id).toBe('sub')
    expect((await ask('b', 'events/unsubscribe')).error.message).toContain('another client')
    expect((await ask('a', 'events/unsubscribe')).error).toBeUndefined()
  })
})

test('every operation of an extension passes the middleware', async () => {
  const seen = new Set()
  const middleware = [
    (operation, _context, next) => (seen.add(`${operation.server} ${operation.method}`), next(operation)),
  ]
  const client = await (await twoServers({ middleware })).join()
  await client.tasks.update(await start(client, 'one__greet'), {})
  await client.skills.get('skill://one/SKILL.md')
  await client.events.subscribe({ name: 'one.only', delivery: 'push' })
  const methods = ['tasks/update', 'skills/list', 'skills/get', 'events/list', 'events/stream']
  expect([...seen]).toEqual(expect.arrayContaining(methods.map((method) => `one ${method}`)))
})
