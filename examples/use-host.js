// Shows the state of each configured server, or calls one tool.
//   node use-host.js
//   node use-host.js files read_text_file '{"path":"notes.txt"}'
import { McpmoorError, openHost } from '@mcpmoor/host'

const [server, tool, input = '{}'] = process.argv.slice(2)
const host = await openHost({ cwd: process.cwd(), env: process.env })

try {
  if (tool) {
    const { value } = await host.call(server, tool, JSON.parse(input))
    for (const part of value.content) console.log(part.text ?? `[${part.type}]`)
    if (value.isError) process.exitCode = 1
  } else {
    const statuses = await Promise.all(host.statuses().map(({ name }) => host.connect(name)))
    for (const { name, state, toolCount = 0 } of statuses) console.log(`${name}: ${state.status}, ${toolCount} tools`)
  }
} catch (error) {
  if (!(error instanceof McpmoorError)) throw error
  console.error(`${error.code}: ${error.message}${error.hint ? `; ${error.hint}` : ''}`)
  process.exitCode = 1
} finally {
  await host.close()
}
