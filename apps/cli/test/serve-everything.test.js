// Each feature of the published server-everything is used twice, directly and through the gateway, and must give the same.
import { CLI, closeAfterTest, everythingServer, sandbox } from '@mcpmoor/testkit'
import { CLIENT_KINDS, ResultSchema, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test } from 'vitest'

const ANSWERS = {
  'elicitation/create': ({ mode }) =>
    mode === 'url' ? { action: 'accept' } : { action: 'accept', content: { name: 'Ada', interpretation: 'first' } },
  'sampling/createMessage': ({ messages }) => ({ role: 'assistant', model: 'm', content: messages[0].content }),
  'roots/list': () => ({ roots: [] }),
}

const CALLS = {
  echo: { message: 'hi' },
  'get-annotated-message': { messageType: 'error', includeImage: true },
  'get-resource-links': { count: 3 },
  'get-resource-reference': { resourceType: 'Text', resourceId: 2 },
  'get-structured-content': { location: 'Chicago' },
  'get-sum': { a: 2, b: 'not a number' },
  'get-tiny-image': {},
  'gzip-file-as-resource': { name: 'a.gz', data: 'data:text/plain,hello' },
  'trigger-elicitation-request': {},
  'trigger-url-elicitation': { url: 'https://example.com/consent', elicitationId: 'one' },
  'trigger-sampling-request': { prompt: 'Say hi' },
}

/** Less the time of day, and the members that revision 2026-07-28 adds to every result. */
function comparable({ _meta, resultType, ttlMs, cacheScope, ...result }) {
  return JSON.parse(JSON.stringify(result).replace(/\d+:\d\d:\d\d(\s?[AP]M)?/gu, 'TIME'))
}

async function tour(client, prefix) {
  const { asked } = client
  const seen = {}
  const call = (name, args, options) => client.call(prefix + name, args, options)
  const unprefixed = (items) =>
    items
      .filter(({ name }) => name.startsWith(prefix))
      .map((item) => ({ ...item, name: item.name.slice(prefix.length) }))
  for (const [name, args] of Object.entries(CALLS)) seen[name] = comparable(await call(name, args))
  // An output schema is not listed, and revision 2026-07-28 has no `execution`.
  seen.tools = unprefixed((await client.listTools()).tools).map(({ outputSchema, execution, ...tool }) => tool)
  const withUrl = () =>
    call('trigger-url-elicitation', { url: 'https://example.com/x', elicitationId: 'two', errorPath: true })
  // An earlier client gets the URL in an error, and calls again by itself. A modern one is asked, within the one call.
  seen.urlRequired = comparable(await withUrl().catch(({ data }) => (asked.push(data.elicitations[0].url), withUrl())))
  seen.urls = asked

  const totals = new Set()
  const long = await call(
    'trigger-long-running-operation',
    { duration: 0.6, steps: 3 },
    // The SDK adds a report without a total when the server happens to ask for roots meanwhile.
    { onprogress: ({ total }) => total && totals.add(total) },
  )
  seen.progress = [comparable(long), [...totals]]

  seen.prompts = unprefixed((await client.listPrompts()).prompts)
  seen.prompt = comparable(
    await client.getPrompt({ name: `${prefix}resource-prompt`, arguments: { resourceType: 'Text', resourceId: '1' } }),
  )
  const argument = { name: 'name', value: '' }
  seen.names = comparable(
    await client.complete({
      ref: { type: 'ref/prompt', name: `${prefix}completable-prompt` },
      argument,
      context: { arguments: { department: 'Sales' } },
    }),
  )
  seen.templates = (await client.listResourceTemplates()).resourceTemplates
  seen.ids = comparable(
    await client.complete({
      ref: { type: 'ref/resource', uri: seen.templates[0].uriTemplate },
      argument: { name: 'resourceId', value: '3' },
    }),
  )
  seen.resources = (await client.listResources()).resources
  for (const uri of [seen.resources[0].uri, 'demo://resource/dynamic/text/3', 'demo://resource/session/a.gz']) {
    seen[uri] = comparable(await client.readResource({ uri }))
  }
  return seen
}

/** A client whose `asked` holds the URLs that it was to open. */
async function connect(kind, target) {
  const asked = []
  const elicit = (params) => (params.url && asked.push(params.url), ANSWERS['elicitation/create'](params))
  const client = await closeAfterTest(sdkClient(kind, target, { ...ANSWERS, 'elicitation/create': elicit }))
  return Object.assign(client, { asked })
}

async function clients(kind) {
  const box = sandbox()
  // A second server makes the gateway route by name and URI, as it does in real use.
  box.configure({ all: everythingServer(), off: { command: 'none', disabled: true } })
  const place = { cwd: box.project, env: { ...box.env, ENABLE_TOOL_SEARCH: 'false' } }
  const direct = await connect(kind === 'v1' ? 'v1' : 'v2', { ...everythingServer(), ...place })
  const gateway = await connect(kind, { command: process.execPath, args: [CLI, 'serve'], ...place })
  return { box, direct, gateway }
}

test.each(CLIENT_KINDS)('a %s client gets the same through the gateway', async (kind) => {
  const { box, direct, gateway } = await clients(kind)
  const [expected, actual] = await Promise.all([tour(direct, ''), tour(gateway, 'all__')])
  expect(actual).toEqual(expected)
  expect(expected.tools.length).toBeGreaterThan(Object.keys(CALLS).length)
  expect((await gateway.call('all__get-roots-list')).content[0].text).toContain(box.project)
  expect(JSON.parse((await gateway.call('all__get-env')).content[0].text).CLAUDE_PROJECT_DIR).toBe(box.project)

  const { uri } = expected.resources[0]
  await (kind === 'modern' ? gateway.listen({ resourceSubscriptions: [uri] }) : gateway.subscribeResource({ uri }))
  await gateway.call('all__toggle-subscriber-updates')
  await expect.poll(() => gateway.heardOf('resources/updated')[0]?.uri).toBe(uri)

  const _meta = kind === 'modern' ? { 'io.modelcontextprotocol/logLevel': 'debug' } : undefined
  await gateway.callTool({ name: 'all__toggle-simulated-logging', arguments: {}, _meta })
  await expect.poll(() => gateway.heardOf('message').some(({ data }) => /level.message/.test(data))).toBe(true)
})

test('a task is followed through the gateway as it is directly, its question included', async () => {
  const { direct, gateway } = await clients('v1')
  async function research(client, name) {
    const ask = (method, params) => client.request({ method, params }, ResultSchema)
    const { task } = await ask('tools/call', { name, arguments: { topic: 'moors', ambiguous: true }, task: {} })
    const { taskId } = task
    const listed = (await ask('tasks/list', {})).tasks.map((task) => task.taskId === taskId)
    const { content } = await ask('tasks/result', { taskId })
    const told = client.heardOf('tasks/status').some((status) => status.taskId === taskId)
    return { listed, content, told, status: (await ask('tasks/get', { taskId })).status }
  }
  const [expected, actual] = await Promise.all([
    research(direct, 'simulate-research-query'),
    research(gateway, 'all__simulate-research-query'),
  ])
  expect(actual).toEqual(expected)
  expect(actual).toMatchObject({ listed: [true], status: 'completed' })
})
