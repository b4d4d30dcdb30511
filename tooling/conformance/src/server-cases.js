import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { createInterface } from 'node:readline'
import { sandbox } from '@mcpmoor/testkit/bare'
import { scenarioServer } from './scenario-server.js'
import { listScenarios, runSuite } from './suite.js'

const TOKEN = 'conformance-token'

/** The suite cannot send a token, and the gateway takes no request without one. This adds it, and changes nothing else. */
async function tokenRelay(target) {
  const relay = createServer((incoming, response) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${TOKEN}` }
    const outgoing = request(target, { method: incoming.method, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders()
      answer.pipe(response)
    })
    incoming.pipe(outgoing.on('error', () => response.destroy()))
    response.on('close', () => outgoing.destroy())
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  return relay
}

async function runScenario(scenario) {
  const [box, server] = [sandbox(), await scenarioServer()]
  box.configure({ suite: server.entry })
  const env = { MCPMOOR_SERVE_TOKEN: TOKEN, ENABLE_TOOL_SEARCH: 'false' }
  const gateway = box.spawn(['serve', '--http', '0', '--no-prefix', '--json'], { env })
  const [line] = await once(createInterface({ input: gateway.stdout }), 'line')
  const relay = await tokenRelay(JSON.parse(line).url)
  try {
    return await runSuite(['server', '--url', `http://127.0.0.1:${relay.address().port}/mcp`, '--scenario', scenario])
  } finally {
    relay.close().closeAllConnections()
    await box.close()
    await server.close()
  }
}

/** Each server scenario, against the built `mcpmoor serve --http`. */
export async function serverCases() {
  return (await listScenarios('server')).map((scenario) => ({
    name: `server ${scenario}`,
    run: () => runScenario(scenario),
  }))
}
