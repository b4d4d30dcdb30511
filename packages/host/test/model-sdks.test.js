import { createAnthropic } from '@ai-sdk/anthropic'
import Anthropic from '@anthropic-ai/sdk'
import { stdioServer } from '@mcpmoor/testkit'
import { generateText, stepCountIs } from 'ai'
import OpenAI from 'openai'
import { describe, expect, test } from 'vitest'
import { aiSdkTools } from '../src/model-sdks/ai-sdk.ts'
import { anthropicTools } from '../src/model-sdks/anthropic.ts'
import { openAiChatTools, openAiResponsesTools } from '../src/model-sdks/openai.ts'
import { hosting, say } from './hosting.js'
import { scriptedModel } from './scripted-model.js'

const model = 'scripted'
const opening = () => [{ role: 'user', content: 'Go' }]
const PNG = expect.stringMatching(/^iVBOR/)
const PNG_URL = expect.stringMatching(/^data:image\/png;base64,iVBOR/)

const anthropicApi = {
  answers: ({ messages }) => messages.at(-1).content,
  failure: { is_error: true },
  image: { content: [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } }] },
}

/** A whole tool loop with each SDK, and how its API writes the answers of the last turn. */
const SDKS = {
  'the AI SDK': {
    ...anthropicApi,
    async loop(host, client, options) {
      const { tools } = await aiSdkTools(host, options)
      const settings = { tools, prompt: 'Go', stopWhen: stepCountIs(9), maxOutputTokens: 9 }
      return (await generateText({ model: createAnthropic(client)('claude-sonnet-4-5'), ...settings })).text
    },
  },
  "Anthropic's messages": {
    ...anthropicApi,
    async loop(host, client, options) {
      const { tools, runTools } = await anthropicTools(host, options)
      for (const messages = opening(); ;) {
        const { content } = await new Anthropic(client).messages.create({ model, max_tokens: 9, tools, messages })
        const results = await runTools(content)
        if (results.length === 0) return content[0].text
        messages.push({ role: 'assistant', content }, { role: 'user', content: results })
      }
    },
  },
  "Anthropic's tool runner": {
    ...anthropicApi,
    async loop(host, client, options) {
      const { tools } = await anthropicTools(host, options)
      const runner = new Anthropic(client).beta.messages.toolRunner({
        model,
        max_tokens: 9,
        tools,
        messages: opening(),
      })
      return (await runner).content[0].text
    },
  },
  "OpenAI's chat completions": {
    answers: ({ messages }) => messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1),
    failure: { content: expect.stringMatching(/^The tool failed/) },
    image: { role: 'user', content: [{ type: 'text' }, { type: 'image_url', image_url: { url: PNG_URL } }] },
    async loop(host, client, options) {
      const { tools, runTools } = await openAiChatTools(host, options)
      for (const messages = opening(); ;) {
        const [{ message }] = (await new OpenAI(client).chat.completions.create({ model, tools, messages })).choices
        if (!message.tool_calls) return message.content
        messages.push(message, ...(await runTools(message.tool_calls)))
      }
    },
  },
  "OpenAI's responses": {
    answers: ({ input }) => input,
    failure: { output: expect.stringMatching(/^The tool failed/) },
    image: { output: [{ type: 'input_image', image_url: PNG_URL }] },
    async loop(host, client, options) {
      const { tools, runTools } = await openAiResponsesTools(host, options)
      for (let input = opening(); ;) {
        const response = await new OpenAI(client).responses.create({ model, tools, input })
        input = await runTools(response.output)
        if (input.length === 0) return response.output_text
      }
    },
  },
}

describe.each(Object.entries(SDKS))('%s', (_, { loop, answers, failure, image }) => {
  /** Gives the answers to each turn, as the model got them. */
  async function converse(host, turns, options) {
    const { client, requests } = await scriptedModel(...turns)
    expect(await loop(host, client, options)).toBe('Done')
    return requests.slice(1).map(answers)
  }

  test('gives the model text, an image, and each kind of failure', async () => {
    const { host } = await hosting({ s: stdioServer() }, { settings: { permissions: { ask: ['mcp__s__pid'] } } })
    const [[text], pictures, failures] = await converse(host, [
      [['s__echo', { text: 'ahoy' }]],
      [['s__image']],
      [
        ['s__error', { message: 'aground' }],
        ['s__error', { message: 'adrift', code: -32000 }],
        ['s__pid'],
        ['s__none'],
      ],
    ])
    expect(JSON.stringify(text)).toContain('"ahoy"')
    expect(text).not.toMatchObject(failure)
    expect(pictures.at(-1)).toMatchObject(image)
    expect(failures).toMatchObject([failure, failure, failure, failure])
    expect(JSON.stringify(failures)).toMatch(/aground.*adrift.*nobody to ask.*s__none/)
  })

  test('searches, calls, and reads on in a result that was cut', async () => {
    const { host } = await hosting({ s: stdioServer() })
    const turns = [
      [['search_tools', { query: 'big' }]],
      [['call_tool', { name: 's__big', arguments: '{"size":900000,"fill":"x"}' }]],
      (request) => [['read_result', { id: /read_result \{\\"id\\":\\"([^\\]+)/.exec(request)[1], offset: 899_990 }]],
    ]
    const [found, cut, page] = (await converse(host, turns, { toolSearch: true })).map((turn) => JSON.stringify(turn))
    expect(found).toContain('s__big')
    expect(cut.length).toBeLessThan(30_000)
    expect(page).toMatch(/"x{10}[^x]/)
  })
})

const use = (name, input = {}) => [{ type: 'tool_use', id: 'a', name, input }]
const functionCall = (name, text) => [{ type: 'function_call', call_id: 'a', name, arguments: text }]
const namesIn = ({ tools }) => tools.map(({ name }) => name)

test('many tools are found by search, unless that is turned off', async () => {
  const { host } = await hosting({ s: stdioServer('--many-tools', 130) })
  expect(namesIn(await openAiResponsesTools(host))).toEqual([
    'search_tools',
    'call_tool',
    'call_readonly_tool',
    'run_script',
    'read_result',
    'search_result',
    'list_resources',
    'read_resource',
  ])
  expect(namesIn(await anthropicTools(host, { toolSearch: false }))).toContain('s__tool_129')
  await expect(openAiChatTools(host, { toolSearch: false })).rejects.toMatchObject({ code: 'limit-exceeded' })
})

test('ENABLE_TOOL_SEARCH counts unless the option is given', async () => {
  const { host } = await hosting({ s: stdioServer() }, { env: { ENABLE_TOOL_SEARCH: 'true' } })
  expect(namesIn(await anthropicTools(host))).toContain('search_tools')
  expect(namesIn(await anthropicTools(host, { toolSearch: false }))).toContain('s__echo')
})

test("the instructions have the servers' own, and name a server that failed", async () => {
  const { host } = await hosting({
    s: stdioServer('--instructions', 'Mind the tide'),
    t: stdioServer('--fail', 'sunk'),
  })
  expect((await aiSdkTools(host)).instructions).toMatch(/"t" failed to connect.*Mind the tide/s)
})

test('there are no instructions when there is nothing to say', async () => {
  expect((await aiSdkTools((await hosting({ s: stdioServer() })).host)).instructions).toBeUndefined()
})

test("a conversation's own audience confirms its calls", async () => {
  const { host } = await hosting({ s: stdioServer() }, { settings: { permissions: { ask: ['mcp__s__counter'] } } })
  const { runTools } = await anthropicTools(host, { audience: { confirm: async () => true } })
  expect(await runTools(use('s__counter'))).toMatchObject([{ is_error: false, content: [{ text: '1' }] }])
})

test('arguments that come as text keep their digits, and broken ones run nothing', async () => {
  const { runTools } = await openAiResponsesTools((await hosting({ s: stdioServer() })).host)
  const output = async (...call) => (await runTools(functionCall(...call)))[0].output
  expect(await output('s__raw_arguments', '{"id":12345678901234567891}')).toContain('12345678901234567891')
  expect(await output('s__counter', '{"a":')).toContain('not a JSON object')
  expect(await output('s__counter', '[]')).toContain('not a JSON object')
  expect(await output('s__counter', '')).toBe('1')
})

test('every kind of content reaches the model once, as text or an image', async () => {
  const { host } = await hosting({ s: stdioServer() })
  const { runTools } = await anthropicTools(host)
  const shown = async (result) => (await runTools(use('s__raw_result', { json: JSON.stringify(result) })))[0].content
  const text = (text) => ({ type: 'text', text })
  const [picture] = (await host.call('s', 'image')).value.content
  const blob = { type: 'resource', resource: { uri: 'test://a', mimeType: 'image/png', blob: picture.data } }

  expect(await shown({ content: [] })).toEqual([text('[The result is empty.]')])
  expect(await shown({ content: [text('{"a":1}')], structuredContent: { a: 1 } })).toEqual([text('{"a":1}')])
  expect(await shown({ content: [text('One')], structuredContent: { a: 1 } })).toEqual([text('One'), text('{"a":1}')])
  expect(await shown({ content: [picture], structuredContent: { content: [picture] } })).toMatchObject([
    { type: 'image' },
  ])
  expect(await shown({ content: [blob] })).toMatchObject([{ type: 'image' }])
  expect(await shown({ content: [picture], isError: true })).toEqual([text('The tool failed.')])
  expect(await shown({ content: [{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }] })).toEqual([
    text(expect.stringContaining('3 bytes of audio/wav')),
  ])
})

test('a signal cancels the call at its server, and rejects with its reason', async () => {
  const { host } = await hosting({ s: stdioServer() })
  const { runTools } = await anthropicTools(host)
  const state = async () => JSON.parse(await say(host, 's', 'state'))
  const controller = new AbortController()
  const running = runTools(use('s__sleep', { ms: 1e6 }), { signal: controller.signal })
  await expect.poll(async () => (await state()).running).toBeGreaterThan(0)
  controller.abort(new Error('enough'))
  await expect(running).rejects.toThrow('enough')
  await expect.poll(async () => (await state()).cancelled).toHaveLength(1)
})

test("a user's tools pass the middleware as theirs, and their audience confirms", async () => {
  const guard = (operation, { principal }, next) => {
    if (operation.name === 'echo') throw new Error(`not for ${principal.id}`)
    return next(operation)
  }
  const settings = { permissions: { ask: ['mcp__s__counter'] } }
  const { host } = await hosting({ s: stdioServer() }, { middleware: [guard], settings })
  const audience = { confirm: async () => true }
  const { runTools } = await anthropicTools(host.forPrincipal({ id: 'ada', claims: {} }, audience))
  expect(await runTools(use('s__echo'))).toMatchObject([{ is_error: true, content: [{ text: 'not for ada' }] }])
  expect(await runTools(use('s__counter'))).toMatchObject([{ is_error: false, content: [{ text: '1' }] }])
})
