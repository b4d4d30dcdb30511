// A server whose one tool evaluates an expression, and answers with its value or with the code of its error.
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'

const require = createRequire(import.meta.url)
const [fs, net] = [require('node:fs'), require('node:net')]
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const connect = (...to) =>
  new Promise((resolve, reject) => {
    const socket = net.connect(...to).on('error', reject)
    socket.on('data', (data) => resolve(String(data))).on('close', () => resolve('closed'))
  })

async function evaluate({ code, fails }) {
  try {
    return {
      content: [
        {
          type: 'text',
          text: JSON.stringify(
            (await new Function('fs', 'require', 'connect', `return ${code}`)(fs, require, connect)) ?? 'done',
          ),
        },
      ],
    }
  } catch (error) {
    const { code, message } = error.cause ?? error
    return { content: [{ type: 'text', text: JSON.stringify(fails ? message : (code ?? message)) }], isError: fails }
  }
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line)
  const serverInfo = { name: 'confined', version: '1' }
  if (method === 'initialize')
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } })
  else if (method === 'tools/list')
    send({ id, result: { tools: [{ name: 'evaluate', inputSchema: { type: 'object' } }] } })
  else if (method === 'tools/call') send({ id, result: await evaluate(params.arguments) })
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'unknown' } })
})
