import { closeAfterTest, remoteServer, stdioServer } from '@mcpmoor/testkit'
import { describe, expect, test, vi } from 'vitest'
import { createModelView } from '../src/model/index.ts'
import { hosting, textOf } from './hosting.js'

const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more })
const READS = { annotations: { readOnlyHint: true } }
const ALLOW_ALL = { permissions: { allow: ['mcp__s'] } }
const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, owner: `person ${id}` }))
const TOOLS = [
  tool('get-row', { ...READS, description: 'Reads a row.' }),
  tool('rows', { ...READS, result: { content: [{ type: 'text', text: JSON.stringify(rows) }] } }),
  tool('typed', { ...READS, outputSchema: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] } }),
  tool('write'),
  tool('drop'),
  tool('pay', { _meta: { 'anthropic/requiresUserInteraction': true } }),
]

function talk(host) {
  const view = closeAfterTest(createModelView(host))
  const conversation = closeAfterTest(view.conversation())
  return { view, conversation, run: (code, request) => conversation.call('run_script', { code }, request) }
}

async function scripting(options) {
  const server = await remoteServer({ type: 'ws', tools: TOOLS })
  const { host } = await hosting({ s: server.entry }, options)
  const sent = (method) => server.messages.filter((message) => message.method === method)
  return { ...talk(host), host, sent, called: () => sent('tools/call').map(({ params }) => params.name) }
}

const answering = (answer) => ({ audience: { confirm: vi.fn(async () => answer) } })

test.each([
  ['true', true],
  ['false', false],
])('with ENABLE_TOOL_SEARCH=%s, run_script is listed: %s', async (ENABLE_TOOL_SEARCH, isListed) => {
  const { view } = await scripting({ env: { ENABLE_TOOL_SEARCH } })
  expect((await view.tools()).some(({ value }) => value.name === 'run_script')).toBe(isListed)
})

test('a tool answers to each spelling of its name, and big integers stay whole', async () => {
  const { run } = await scripting()
  const result = await run(`const row = { id: 9007199254740993n }
    console.log('asking')
    return Promise.all([tools.s['get-row'](row), tools.s.get_row(row), tools['s__get-row'](row)])`)
  expect(textOf(result)).toBe(`[${Array(3).fill('{"id":9007199254740993}')}]`)
  expect(result.value.content[1].text).toBe('Logged:\nasking')
})

test('a script gets a whole result, and what it returns is cut and can be loaded', async () => {
  const { run, view } = await scripting()
  const preview = textOf(await run('return tools.s.rows()'))
  expect(preview.length).toBeLessThan(20_000)
  const code = `return (await load("${/\b[\da-f]{24}\b/.exec(preview)[0]}")).length`
  expect(textOf(await run(code))).toBe('30000')
  expect(textOf(await view.conversation().call('run_script', { code }))).toContain('no saved result')
})

test('a failure has the line, the cause and the calls so far', async () => {
  const { run } = await scripting()
  const result = await run('await tools.s.get_row({ id: 1 })\nawait tools.s.rowz()')
  expect(result.value.isError).toBe(true)
  expect(textOf(result)).toMatch(/line 2: no tool is named.*did you mean[^]*s\.get_row\({"id":1}\): done[^]*not run/i)
})

test("each inner call passes the middleware as the request's user and client", async () => {
  const seen = []
  const note = (operation, { principal, client }, next) => {
    if (operation.method === 'tools/call') seen.push(`${operation.name} ${principal.id} ${client.id}`)
    return next(operation)
  }
  const { host } = await scripting({ middleware: [note] })
  const request = { principal: { id: 'ann', claims: {} }, client: { id: 'editor' } }
  const { run } = talk(host.forPrincipal(request.principal))
  await run('await tools.s.get_row(); await tools.s.write()', request)
  expect(seen).toEqual(['get-row ann editor', 'write ann editor'])
})

describe('permissions', () => {
  const THREE_WRITES = 'await Promise.allSettled([1, 2].map((n) => tools.s.write({ n }))); await tools.s.write()'

  test('a tool that may write is refused when nobody can be asked', async () => {
    const { run, called } = await scripting()
    expect(textOf(await run('await tools.s.write()'))).toContain('add "mcp__s__write" to permissions.allow')
    expect(called()).toEqual([])
  })

  test('one yes covers one tool for one run', async () => {
    const { run, called } = await scripting()
    const request = answering(true)
    await run(`${THREE_WRITES}; await tools.s.drop(); await tools.s.get_row()`, request)
    await run('await tools.s.write()', request)
    expect(request.audience.confirm.mock.calls.map(([{ tool }]) => tool)).toEqual(['write', 'drop', 'write'])
    expect(called()).toHaveLength(6)
  })

  test('a no stands for the whole run', async () => {
    const request = answering(false)
    const { run, called } = await scripting(request)
    expect(textOf(await run(THREE_WRITES))).toContain('not approved')
    expect(request.audience.confirm).toHaveBeenCalledTimes(1)
    expect(called()).toEqual([])
  })

  test.each([
    [{ allow: ['mcp__s__write'] }, 0, 3],
    [{ allow: ['mcp__s__w*'] }, 0, 3],
    [{ allow: ['mcp__s__write(n:1)'] }, 1, 3],
    [{ allow: ['mcp__s'], ask: ['mcp__s__write'] }, 3, 3],
    [{ ask: ['mcp__s__write'] }, 3, 3],
    [{ allow: ['mcp__s'], deny: ['mcp__s__write'] }, 0, 0],
  ])('under %j, three calls ask %i times and %i run', async (permissions, questions, calls) => {
    const { run, called } = await scripting({ settings: { permissions } })
    const request = answering(true)
    await run(THREE_WRITES, request)
    expect(request.audience.confirm).toHaveBeenCalledTimes(questions)
    expect(called()).toHaveLength(calls)
  })

  test('a tool that wants a person asks on each call', async () => {
    const { run } = await scripting()
    const request = answering(true)
    await run('await tools.s.pay(); await tools.s.pay()', request)
    expect(request.audience.confirm).toHaveBeenCalledTimes(2)
  })
})

describe('a tool that has changed since it was cached', () => {
  async function changed(before, after) {
    const { box, host, again } = await hosting({})
    const file = box.write('tools.json', [before])
    box.configure({ s: stdioServer('--no-builtins', '--tools', `@${file}`, '--record', box.at('record')) })
    await host.close()
    const first = await again({ cache: true })
    await first.connect('s')
    await first.close()
    box.write('tools.json', [after])
    const second = await again({ cache: true })
    const parts = talk(second)
    await second.settled()
    expect(second.status('s').state.status).toBe('cached')
    return { ...parts, callCount: () => box.read('record').split('tools/call').length - 1 }
  }

  test('needs a yes if it is no longer read-only', async () => {
    const { run, callCount } = await changed(tool('t', READS), tool('t'))
    const request = answering(true)
    await run('await Promise.all([tools.s.t(), tools.s.t()])', request)
    expect(request.audience.confirm).toHaveBeenCalledTimes(1)
    expect(callCount()).toBe(2)
  })

  test('gets no call that was written for its old schema', async () => {
    const inputSchema = { type: 'object', properties: { cents: { type: 'number' } } }
    const { run, callCount } = await changed(tool('t', READS), tool('t', { ...READS, inputSchema }))
    const result = await run('await Promise.allSettled([tools.s.t(), tools.s.t()]); await tools.s.t()')
    expect(textOf(result)).toContain('schema has changed')
    expect(callCount()).toBe(0)
    expect((await run('await tools.s.t({ cents: 1 })')).value.isError).toBeUndefined()
  })
})

describe('describe', () => {
  test('gives the signature of a tool that search found', async () => {
    const { run } = await scripting()
    expect(textOf(await run('return describe((await search("reads a row"))[0].name)'))).toBe(
      '/** Reads a row. */\ntools.s["get-row"](args: Arguments): Promise<Result>\n' +
        'type Arguments = { [key: string]: unknown }\ntype Result = unknown',
    )
    expect(textOf(await run('return describe("s", "typed")'))).toContain('type Result = {\n  n: number\n}')
  })

  test("shows the last result's shape, and only to the same user", async () => {
    const { run, conversation, host } = await scripting()
    const code = 'return describe("s", "rows")'
    const ann = { id: 'ann', claims: {} }
    await conversation.call('call_tool', { name: 's__rows' })
    expect(textOf(await run(code))).toContain('type Result = Array<{ id: number; owner: string }>')
    expect(textOf(await run(code, { principal: ann }))).toContain('type Result = unknown')
    expect(textOf(await talk(host.forPrincipal(ann)).run(code))).toContain('type Result = unknown')
  })
})

test('cancelling a script cancels its calls', async () => {
  const { run, called, sent } = await scripting({ settings: ALLOW_ALL })
  const controller = new AbortController()
  const result = run('await Promise.all([1, 2].map(() => tools.s.sleep({ ms: 600_000 })))', controller)
  await expect.poll(called).toHaveLength(2)
  controller.abort()
  expect(textOf(await result)).toContain('cut off, may have run')
  await expect.poll(() => sent('notifications/cancelled')).toHaveLength(2)
})

test('a long script moves to the background, where it can be awaited or stopped', async () => {
  const env = { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '1' }
  const { run, conversation } = await scripting({ env, settings: ALLOW_ALL })
  const task = async (action, code) => {
    const [id] = /task_[\w-]+/.exec(textOf(await run(code)))
    return textOf(await conversation.call('background_task', { action, id }))
  }
  expect(await task('wait', 'await tools.s.sleep({ ms: 200 }); return "rested"')).toBe('rested')
  expect(await task('stop', 'for (;;);')).toContain('"status":"stopped"')
})
