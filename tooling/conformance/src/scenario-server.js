// The server behind the gateway. Its names and the shapes of its answers are those that the scenarios ask for.
import { setTimeout as delay } from 'node:timers/promises'
import { remoteServer } from '@mcpmoor/testkit/bare'
import { PIXEL } from '@mcpmoor/testkit/server/tools'

const STEP_MS = 50
const text = (text) => ({ type: 'text', text })
const IMAGE = { type: 'image', data: PIXEL, mimeType: 'image/png' }
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'An embedded note' } })
const tool = (name, run, inputSchema = { type: 'object' }) => ({ name, description: name, inputSchema, run })
const giving = (name, ...content) => tool(name, () => ({ content }))

const stepping = (name, step) =>
  tool(name, async (_, context) => {
    for (const share of [0, 50, 100]) await delay(STEP_MS, step(share, context))
    return { content: [text('Done')] }
  })

const asking = (name, method, params) =>
  tool(name, async (input, { ask }) => {
    const { result, error } = await ask(method, params(input))
    return { content: [text(JSON.stringify(result ?? error))], isError: Boolean(error) }
  })

const form = (name, properties) =>
  asking(name, 'elicitation/create', ({ message = name }) => ({
    message,
    requestedSchema: { type: 'object', properties },
  }))

const titled = ['value1', 'value2'].map((value) => ({ const: value, title: value.toUpperCase() }))
const options = { type: 'string', enum: ['option1', 'option2', 'option3'] }

const TOOLS = [
  giving('test_simple_text', text('Plain words')),
  giving('test_image_content', IMAGE),
  giving('test_audio_content', { type: 'audio', data: btoa('RIFF\0\0\0\0WAVE'), mimeType: 'audio/wav' }),
  giving('test_embedded_resource', embedded('test://embedded-resource')),
  giving('test_multiple_content_types', text('Three kinds'), IMAGE, embedded('test://mixed-content-resource')),
  tool('test_error_handling', () => ({ content: [text('It failed on purpose')], isError: true })),
  stepping('test_reconnection', () => {}),
  stepping('test_tool_with_logging', (share, { notify }) =>
    notify('notifications/message', { level: 'info', data: `At ${share}%` }),
  ),
  stepping('test_tool_with_progress', (progress, { notify, params }) =>
    notify('notifications/progress', { ...params._meta, progress, total: 100 }),
  ),
  asking('test_sampling', 'sampling/createMessage', ({ prompt }) => ({
    messages: [{ role: 'user', content: text(prompt) }],
    maxTokens: 100,
  })),
  form('test_elicitation', { username: { type: 'string' }, email: { type: 'string' } }),
  form('test_elicitation_sep1034_defaults', {
    name: { type: 'string', default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  }),
  form('test_elicitation_sep1330_enums', {
    untitledSingle: options,
    titledSingle: { type: 'string', oneOf: titled },
    legacyEnum: { type: 'string', enum: ['opt1', 'opt2'], enumNames: ['One', 'Two'] },
    untitledMulti: { type: 'array', items: options },
    titledMulti: { type: 'array', items: { anyOf: titled } },
  }),
  tool('json_schema_2020_12_tool', () => ({ content: [] }), {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    $defs: { address: { type: 'object', properties: { city: { type: 'string' } } } },
    properties: { name: { type: 'string' }, address: { $ref: '#/$defs/address' } },
    additionalProperties: false,
  }),
]

const PROMPTS = {
  test_simple_prompt: () => [text('A plain prompt')],
  test_prompt_with_arguments: ({ arg1, arg2 }) => [text(`Given ${arg1} and ${arg2}`)],
  test_prompt_with_embedded_resource: ({ resourceUri }) => [embedded(resourceUri), text('Read it')],
  test_prompt_with_image: () => [IMAGE, text('Look at it')],
}
const URIS = ['test://static-text', 'test://static-binary', 'test://watched-resource']

const METHODS = {
  'prompts/list': () => ({ prompts: Object.keys(PROMPTS).map((name) => ({ name, description: name })) }),
  'prompts/get': ({ name, arguments: given }) => ({
    messages: PROMPTS[name](given).map((content) => ({ role: 'user', content })),
  }),
  'resources/list': () => ({ resources: URIS.map((uri) => ({ uri, name: uri, description: uri })) }),
  'resources/templates/list': () => ({
    resourceTemplates: [{ uriTemplate: 'test://template/{id}/data', name: 'data' }],
  }),
  'resources/read': ({ uri }) => ({
    contents: [
      uri.endsWith('binary') ? { uri, mimeType: 'image/png', blob: PIXEL } : { uri, mimeType: 'text/plain', text: uri },
    ],
  }),
}

export const scenarioServer = () =>
  remoteServer({ type: 'http', reply: 'sse', noBuiltins: true, tools: TOOLS, methods: METHODS })
