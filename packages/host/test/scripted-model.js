import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { closeAfterTest } from '@mcpmoor/testkit'

const usage = { input_tokens: 1, output_tokens: 1 }
const asText = (input) => (typeof input === 'string' ? input : JSON.stringify(input))

/** By the end of the path: each API's answer that makes these calls, or that says "Done" when there are none. */
const ANSWERS = {
  messages: (calls) => ({
    type: 'message',
    role: 'assistant',
    usage,
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    content: calls.length > 0 ? calls.map((call) => ({ type: 'tool_use', ...call })) : [{ type: 'text', text: 'Done' }],
  }),
  completions: (calls) => ({
    choices: [
      {
        message: {
          role: 'assistant',
          content: calls.length > 0 ? null : 'Done',
          tool_calls:
            calls.length > 0
              ? calls.map(({ id, name, input }) => ({
                  id,
                  type: 'function',
                  function: { name, arguments: asText(input) },
                }))
              : undefined,
        },
      },
    ],
  }),
  responses: (calls) => ({
    object: 'response',
    output:
      calls.length > 0
        ? calls.map(({ id, name, input }) => ({ type: 'function_call', call_id: id, name, arguments: asText(input) }))
        : [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done' }] }],
  }),
}

/**
 * A model API on loopback. Each turn is a list of `[name, input]` calls, or a function of the request's text that gives
 * one. `requests` has the bodies that it got.
 */
export async function scriptedModel(...turns) {
  const requests = []
  const server = createServer(async (request, response) => {
    const body = await json(request)
    const turn = turns[requests.push(body) - 1] ?? []
    const calls = (Array.isArray(turn) ? turn : turn(JSON.stringify(body))).map(([name, input = {}], at) => ({
      id: `call_${requests.length}_${at}`,
      name,
      input,
    }))
    const answer = ANSWERS[request.url.split('?')[0].split('/').at(-1)](calls)
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ id: `answer_${requests.length}`, model: body.model, ...answer }))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  closeAfterTest({ close: () => server.close().closeAllConnections() })
  return { requests, client: { baseURL: `http://127.0.0.1:${server.address().port}`, apiKey: 'dummy', maxRetries: 0 } }
}
