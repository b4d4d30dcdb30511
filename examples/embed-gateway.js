// An MCP server on stdio that serves all the configured servers, and follows changes to the configuration.
//   node embed-gateway.js
import { loadPlan, watchPlan } from '@mcpmoor/host/plan'
import { serveStdio } from '@mcpmoor/serve'

const sources = { cwd: process.cwd(), env: process.env }
const warn = console.error

const gateway = serveStdio(await loadPlan(sources), { input: process.stdin, output: process.stdout, warn })
const watcher = watchPlan(sources, (plan) => gateway.apply(plan), { onError: warn })

await gateway.closed
watcher.close()
