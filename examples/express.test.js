import { createHandler, loadPlan } from '@mcpmoor/serve'
import { closeAfterTest, sandbox, stdioServer } from '@mcpmoor/testkit'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import express from 'express'
import { once } from 'node:events'
import { describe, expect, test } from 'vitest'

describe.each([
  ['alone', []],
  ['after express.json', [express.json()]],
  ['after express.raw', [express.raw({ type: '*/*' })]],
])('the gateway, mounted in Express %s,', (_, parsers) => {
  test.each([
    ['v1', '/mcp'],
    ['modern', '/mcp'],
    ['v1', '/mcp/sse'],
  ])("serves a %s client at %s, as the program's user", async (kind, path) => {
    const box = sandbox()
    box.configure({ s: stdioServer() })
    const gateway = await createHandler(await loadPlan({ cwd: box.project, env: box.env }), {
      authenticate: ({ headers }) => (headers.authorization === 'Bearer ada' ? { id: 'ada', claims: {} } : undefined),
    })
    closeAfterTest(gateway)
    const server = express()
      .use('/mcp', ...parsers, gateway.handle)
      .listen(0, '127.0.0.1')
    await once(server, 'listening')
    closeAfterTest({ close: () => server.close().closeAllConnections() })
    const url = `http://127.0.0.1:${server.address().port}${path}`

    const client = await closeAfterTest(sdkClient(kind, { url, token: 'ada' }))
    expect((await client.call('s__echo', { text: 'ahoy' })).content).toEqual([{ type: 'text', text: 'ahoy' }])
    expect((await fetch(url, { method: 'POST' })).status).toBe(401)
  })
})
