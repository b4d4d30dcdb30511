import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createHttp2Server } from 'node:http2'
import { buffer } from 'node:stream/consumers'
import { closeAfterTest, needsPosix, remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test } from 'vitest'

const token = 'a-token-for-this-test'

async function serving(servers, args, env) {
  needsPosix('signals')
  const box = sandbox()
  box.configure(servers)
  const child = box.spawn(['serve', '--http', '0', '--json', ...args], { env: { MCPMOOR_SERVE_TOKEN: token, ...env } })
  const { url } = JSON.parse(await once(child.stdout, 'data'))
  const probe = async (path) => (await fetch(new URL(path, url))).status
  const stop = () => (child.kill('SIGTERM'), once(child, 'exit'))
  return { box, url, probe, stop, connect: (answers) => closeAfterTest(sdkClient('v1', { url, token }, answers)) }
}

async function collector(create = createServer) {
  const received = []
  const server = create(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await buffer(request) })
    response.end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  closeAfterTest({
    close() {
      server.close()
      server.closeAllConnections?.()
    },
  })
  return { received, url: `http://127.0.0.1:${server.address().port}` }
}

test('SIGTERM lets a call and its question end, refuses new ones, and leaves the audit log whole', async () => {
  const { box, probe, stop, connect } = await serving({ s: stdioServer() }, ['--audit', 'audit.jsonl'])
  let asked, answer
  const question = new Promise((resolve) => (asked = resolve))
  const client = await connect({ 'elicitation/create': () => new Promise((resolve) => asked((answer = resolve))) })
  expect([await probe('/healthz'), await probe('/readyz')]).toEqual([200, 200])
  const running = client.callTool({ name: 's__elicit', arguments: {} })
  await question
  const exited = stop()
  await expect.poll(() => probe('/readyz')).toBe(503)
  expect(await probe('/healthz')).toBe(200)
  await expect(client.callTool({ name: 's__counter' })).rejects.toThrow('the request was not run')
  answer({ action: 'accept', content: { name: 'late' } })
  expect((await running).content[0].text).toContain('late')
  await exited
  expect(JSON.parse(box.read('audit.jsonl').trim().split('\n').at(-1))).toMatchObject({ tool: 'elicit', outcome: 'ok' })
})

test('a call that outlasts --drain-timeout does not hold up the exit', async () => {
  const server = await remoteServer()
  const { stop, connect } = await serving({ s: server.entry }, ['--drain-timeout', '1s'])
  const client = await connect()
  client.callTool({ name: 's__sleep', arguments: { ms: 600_000 } }).catch(() => {})
  await expect.poll(() => server.messages.some(({ method }) => method === 'tools/call')).toBe(true)
  expect(await stop()).toEqual([143, null])
})

test("spans and durations follow OpenTelemetry's conventions, and the trace reaches the server", async () => {
  const [{ received, url }, server] = [await collector(), await remoteServer()]
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', OTEL_SERVICE_NAME: 'team' }
  const { stop, connect } = await serving({ s: server.entry }, [], env)
  const client = await connect()
  const [traceId, parentId] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7']
  const _meta = { traceparent: `00-${traceId}-${parentId}-01`, baggage: 'a=b' }
  await client.callTool({ name: 's__error', arguments: { message: 'hush-hush' }, _meta })
  await stop()

  const sent = (path) => received.filter((request) => request.path === path).map(({ body }) => JSON.parse(body))
  const valuesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]))
  const resources = sent('/v1/traces').flatMap(({ resourceSpans }) => resourceSpans)
  expect(valuesOf(resources[0].resource)['service.name']).toBe('team')
  const spans = resources.flatMap(({ scopeSpans }) => scopeSpans[0].spans)
  const [inbound, outbound] = ['s__error', 'error'].map((tool) =>
    spans.find(({ name }) => name === `tools/call ${tool}`),
  )
  expect(inbound).toMatchObject({ traceId, parentSpanId: parentId, kind: 2, status: { code: 2 } })
  expect(outbound).toMatchObject({ traceId, parentSpanId: inbound.spanId, kind: 3, status: { code: 2 } })
  expect(valuesOf(outbound)).toMatchObject({
    'mcp.method.name': 'tools/call',
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': 'error',
    'error.type': 'tool_error',
    'network.transport': 'tcp',
    'server.port': server.port,
  })
  expect(server.messages.find(({ method }) => method === 'tools/call').params._meta).toMatchObject({
    traceparent: `00-${traceId}-${outbound.spanId}-01`,
    baggage: 'a=b',
  })
  const { metrics } = sent('/v1/metrics').at(-1).resourceMetrics[0].scopeMetrics[0]
  expect(metrics.map(({ name, unit }) => `${name} ${unit}`).sort()).toEqual([
    'mcp.client.operation.duration s',
    'mcp.server.operation.duration s',
  ])
  expect(received.map(({ body }) => body).join()).not.toContain('hush-hush')
})

test.each([
  ['', createServer, '/v1/traces', 'application/x-protobuf'],
  ['grpc', createHttp2Server, '/opentelemetry.proto.collector.trace.v1.TraceService/Export', 'application/grpc'],
])('the protocol "%s" is used, with the headers, for the signals that are on', async (protocol, create, path, type) => {
  const { received, url } = await collector(create)
  const { stop, connect } = await serving({}, [], {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_HEADERS: 'x-team=blue',
    OTEL_METRICS_EXPORTER: 'none',
  })
  await connect()
  await stop()
  expect(received).toMatchObject([{ path, headers: { 'content-type': type, 'x-team': 'blue' } }])
  expect(received[0].body.includes('mcp.method.name')).toBe(true)
})
