// Puts a server that is written with the MCP SDK beside the configured ones, with no process or socket between.
//   node in-process-server.js
import { inProcess, openHost, toolResultText } from '@mcpmoor/host'
import { McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'

const server = new McpServer({ name: 'units', version: '1.0.0' })
server.registerTool(
  'knots_to_kmh',
  { description: 'Converts a speed from knots to km/h', inputSchema: z.object({ knots: z.number() }) },
  ({ knots }) => ({ content: [{ type: 'text', text: `${knots * 1.852} km/h` }] }),
)

const host = await openHost({ cwd: process.cwd(), env: process.env, inProcess: { units: inProcess(server) } })
const result = await host.call('units', 'knots_to_kmh', { knots: 10 })
console.log(toolResultText(result))
await host.close()
