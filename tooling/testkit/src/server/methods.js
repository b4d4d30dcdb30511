import { PIXEL } from './tools.js'

const REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05']
const RESOURCES = [
  { uri: 'test://greeting', name: 'greeting', mimeType: 'text/plain', text: 'Hello from a resource' },
  { uri: 'test://pixel', name: 'pixel', mimeType: 'image/png', blob: PIXEL },
]
const TEMPLATES = [{ uriTemplate: 'test://items/{id}', name: 'item', mimeType: 'text/plain' }]
const PROMPTS = [
  { name: 'plain', description: 'A prompt with no arguments' },
  { name: 'greet', description: 'Greets someone', arguments: [{ name: 'name', required: true }, { name: 'tone' }] },
]
const COMPLETIONS = ['alice', 'alex', 'bob']

/** With `cursor: 'empty'` the second page's cursor is `""`; with `'repeat'` the last page points at itself. */
function page(key, items, { cursor }, { pageSize = Infinity, cursor: quirk }) {
  const start = cursor === undefined ? 0 : cursor === '' ? pageSize : Number(cursor)
  const end = start + pageSize
  let nextCursor = end < items.length ? String(end) : undefined
  if (quirk === 'empty' && nextCursor && start === 0) nextCursor = ''
  if (quirk === 'repeat') nextCursor ??= String(start)
  if (quirk === 'endless') nextCursor = String(end)
  return { [key]: items.slice(start, end), nextCursor }
}

const lister =
  (key, items) =>
  (params, { core }) =>
    page(key, items(core), params, core.options)

/** Each handler returns a result, or its JSON text, or throws `{ code, message, data }`. */
export const METHODS = {
  initialize(params, { core: { options }, peer }) {
    peer.client = params
    const more = { resources: { subscribe: true, listChanged: true }, prompts: { listChanged: true }, completions: {} }
    return {
      protocolVersion: options.revision ?? REVISIONS.find((known) => known === params.protocolVersion) ?? REVISIONS[0],
      capabilities: options.capabilities ?? {
        tools: { listChanged: true },
        logging: {},
        ...(!options.toolsOnly && more),
      },
      serverInfo: { name: options.name ?? 'test-server', version: '1.0.0' },
      instructions: options.instructions,
    }
  },
  ping: () => ({}),
  'logging/setLevel': () => ({}),
  'tools/list': lister('tools', (core) => core.tools.map(({ run: _run, result: _result, ...tool }) => tool)),
  async 'tools/call'({ name, arguments: input = {} }, context) {
    const tool = context.core.tools.find((tool) => tool.name === name)
    if (!tool) throw { code: -32602, message: `Unknown tool: ${name}` }
    return tool.result ?? tool.run(input, context)
  },
  'resources/list': lister('resources', ({ options: { manyResources = 0 } }) => [
    ...RESOURCES.map(({ uri, name, mimeType }) => ({ uri, name, mimeType })),
    ...Array.from({ length: manyResources }, (_, n) => ({ uri: `test://items/${n}`, name: `item ${n}` })),
  ]),
  'resources/templates/list': lister('resourceTemplates', () => TEMPLATES),
  'resources/read'({ uri }) {
    const id = /^test:\/\/items\/(.+)$/.exec(uri)?.[1]
    const found = id ? { mimeType: 'text/plain', text: `Item ${id}` } : RESOURCES.find((known) => known.uri === uri)
    if (!found) throw { code: -32002, message: 'Resource not found', data: { uri } }
    return { contents: [{ ...found, uri, name: undefined }] }
  },
  'resources/subscribe'({ uri }, { peer }) {
    peer.subscriptions.add(uri)
    return {}
  },
  'resources/unsubscribe'({ uri }, { peer }) {
    peer.subscriptions.delete(uri)
    return {}
  },
  'prompts/list': lister('prompts', () => PROMPTS),
  'prompts/get'({ name, arguments: input = {} }) {
    if (!PROMPTS.some((prompt) => prompt.name === name)) throw { code: -32602, message: `Unknown prompt: ${name}` }
    if (name === 'greet' && !input.name) throw { code: -32602, message: 'Missing argument: name' }
    const text = name === 'plain' ? 'A plain prompt' : `Greet ${input.name}${input.tone ? ` (${input.tone})` : ''}`
    return { messages: [{ role: 'user', content: { type: 'text', text } }] }
  },
  'completion/complete': ({ argument }) => ({
    completion: { values: COMPLETIONS.filter((value) => value.startsWith(argument.value)) },
  }),
}
