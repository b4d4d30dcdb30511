// The least that an MCP server on stdio can be. Every subject is measured in front of it.
import { answer } from '../answer.js'
import { eachLine } from '../lines.js'

const tool = (name, description, properties) => ({ name, description, inputSchema: { type: 'object', properties } })
const TOOLS = [
  tool('echo', 'Says the text again.', { text: { type: 'string' } }),
  tool('big', 'Makes a text of this length.', { length: { type: 'integer' } }),
  tool('pid', 'Tells which process answers.', {}),
]

function call({ name, arguments: input }) {
  if (name === 'echo') return input.text
  return name === 'big' ? 'x'.repeat(input.length) : String(process.pid)
}

eachLine(process.stdin, (line) => {
  const reply = answer(JSON.parse(line), TOOLS, call)
  if (reply) process.stdout.write(`${reply}\n`)
})
