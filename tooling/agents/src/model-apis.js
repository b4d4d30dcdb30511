// @ts-check
// As much of each model API as it takes to ask for one tool call at a time.

/**
 * @typedef {{ name: string, args: object, namespace?: string } | { script: string }} ToolCall
 * @typedef {{ type?: string, role?: string, content?: unknown, parts?: object[], tools?: object[] }} Message
 * @typedef {object} ModelRequest
 * @property {string} [model]
 * @property {{ defer_loading?: boolean }[]} [tools]
 * @property {Message[]} [messages]
 * @property {Message[]} [input]
 * @property {Message[]} [contents]
 *
 * @typedef {object} ModelApi
 * @property {RegExp} path
 * @property {(request: ModelRequest) => unknown} lastResult The newest tool result in a request.
 * @property {(call: ToolCall | undefined, id: string) => string} stream A reply. Without a call, it ends the turn.
 */

const LAST_WORDS = 'Finished.'

/** @param {object} event */
const data = (event) => `data: ${JSON.stringify(event)}\n\n`
/** @type {(type: string, fields?: object) => string} */
const named = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`

/** @param {ToolCall} call */
function functionCall(call) {
  if ('script' in call) throw new Error('Only the Responses API takes a script.')
  return call
}

/** @type {ModelApi} */
export const ANTHROPIC_MESSAGES = {
  path: /\/v1\/messages$/,
  lastResult: ({ messages = [] }) =>
    messages.flatMap(({ content }) => (Array.isArray(content) ? content : [])).findLast((block) => block.tool_use_id),
  stream(call, id) {
    const usage = { input_tokens: 10, output_tokens: 10 }
    const tool = call && functionCall(call)
    const [block, delta] = tool
      ? [
          { type: 'tool_use', id, name: tool.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(tool.args) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: LAST_WORDS },
        ]
    return [
      named('message_start', {
        message: { id, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
      }),
      named('content_block_start', { index: 0, content_block: block }),
      named('content_block_delta', { index: 0, delta }),
      named('content_block_stop', { index: 0 }),
      named('message_delta', { delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage }),
      named('message_stop'),
    ].join('')
  },
}

/** @type {(call: ToolCall | undefined, id: string) => object} */
function responseItem(call, id) {
  if (!call) return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: LAST_WORDS }] }
  if ('script' in call)
    return { type: 'custom_tool_call', call_id: id, namespace: 'functions', name: 'exec', input: call.script }
  const { name, namespace, args } = call
  return { type: 'function_call', call_id: id, namespace, name, arguments: JSON.stringify(args) }
}

/** @type {ModelApi} */
export const OPENAI_RESPONSES = {
  path: /\/v1\/responses$/,
  lastResult: ({ input = [] }) => input.findLast(({ type }) => type?.endsWith('_output')),
  stream: (call, id) =>
    named('response.created', { response: { id } }) +
    named('response.output_item.done', { item: responseItem(call, id) }) +
    named('response.completed', { response: { id } }),
}

/** @type {ModelApi} */
export const OPENAI_CHAT = {
  path: /\/v1\/chat\/completions$/,
  lastResult: ({ messages = [] }) => messages.findLast(({ role }) => role === 'tool'),
  stream(call, id) {
    const tool = call && functionCall(call)
    const delta = tool
      ? { tool_calls: [{ index: 0, id, function: { name: tool.name, arguments: JSON.stringify(tool.args) } }] }
      : { content: LAST_WORDS }
    return `${data({ id, choices: [{ index: 0, delta, finish_reason: tool ? 'tool_calls' : 'stop' }] })}data: [DONE]\n\n`
  },
}

/** @type {ModelApi} */
export const GEMINI = {
  path: /:streamGenerateContent$/,
  lastResult: ({ contents = [] }) =>
    contents.flatMap(({ parts = [] }) => parts).findLast((part) => 'functionResponse' in part),
  stream(call) {
    const part = call ? { functionCall: functionCall(call) } : { text: LAST_WORDS }
    return data({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] })
  },
}
