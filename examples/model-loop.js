// Gives the configured servers to a model. It starts with a few small tools, and finds the others by search.
//   node model-loop.js "read a text file" '{"path":"notes.txt"}'
import { openHost, toolResultText } from '@mcpmoor/host'
import { createModelView } from '@mcpmoor/host/model'

const [task, input = '{}'] = process.argv.slice(2)

/**
 * Stands in for your model's API, and follows a script: search, call the first hit, and say its result.
 *
 * @param {{ system: string, tools: object[], messages: { role: string, content: string }[] }} request
 */
async function askModel({ messages }) {
  const { content } = messages[messages.length - 1]
  if (messages.length === 1) return { call: { name: 'search_tools', arguments: { query: content } } }
  if (messages.length > 3) return { text: content }
  const [found] = JSON.parse(content).tools
  if (!found) return { text: 'No tool does that.' }
  return { call: { name: 'call_tool', arguments: { name: found.name, arguments: JSON.parse(input) } } }
}

const host = await openHost({ cwd: process.cwd(), env: process.env })
const view = createModelView(host, { profile: 'claude' })
const conversation = view.conversation()

try {
  const tools = (await view.tools()).map(({ value }) => value)
  const messages = [{ role: 'user', content: task }]
  for (;;) {
    const reply = await askModel({ system: conversation.instructions(), tools, messages })
    if (!reply.call) {
      console.log(reply.text)
      break
    }
    console.log(`> ${reply.call.name} ${JSON.stringify(reply.call.arguments)}`)
    // A mistake that the model can mend comes back as a result, and a long result is cut to size.
    const result = await conversation.call(reply.call.name, reply.call.arguments)
    messages.push(
      { role: 'assistant', content: JSON.stringify(reply.call) },
      { role: 'tool', content: toolResultText(result) },
    )
  }
} finally {
  conversation.close()
  view.close()
  await host.close()
}
