import { PassThrough } from 'node:stream'
import { createInterface } from 'node:readline'
import { loadPlan } from '@mcpmoor/host/plan'
import { closeAfterTest, sandbox } from '@mcpmoor/testkit'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { serveHttp, serveStdio } from '../src/index.ts'

export const NO_SEARCH = { ENABLE_TOOL_SEARCH: 'false' }
export const textOf = (result) => result.content[0].text
export const namesOf = ({ tools }) => tools.map(({ name }) => name)
const describeRemedy = ({ action, server }) => `press ${action} for ${server}`

async function planned(servers, { env, settings, files = {}, box = sandbox() }) {
  box.configure(servers)
  if (settings) box.write('~/.claude/settings.json', settings)
  for (const [file, content] of Object.entries(files)) box.write(file, content)
  const plan = () => loadPlan({ cwd: box.project, env: { ...box.env, ...env } })
  return { box, plan }
}

/** An HTTP gateway in this process. `connect(kind, answers)` gives an SDK client of it. */
export async function overHttp(servers, options = {}) {
  const { box, plan } = await planned(servers, options)
  const gateway = closeAfterTest(await serveHttp(await plan(), { port: 0, describeRemedy, ...options }))
  const connect = (kind = 'v1', answers, target) =>
    closeAfterTest(sdkClient(kind, { url: gateway.url, token: gateway.token, ...target }, answers))
  return { box, plan, gateway, connect }
}

/** A stdio gateway in this process, with a client that shows the lines as they are written. */
export async function overStdio(servers, options = {}) {
  const { box, plan } = await planned(servers, options)
  const [input, output] = [new PassThrough(), new PassThrough()]
  const gateway = closeAfterTest(serveStdio(await plan(), { input, output, describeRemedy, ...options }))
  const lines = []
  const waiting = new Map()
  const reader = createInterface({ input: output }).on('line', (line) => {
    const message = { ...JSON.parse(line), line }
    lines.push(message)
    if (!message.method) waiting.get(message.id)?.(message)
  })
  let nextId = 0
  const write = (message) =>
    input.write(`${typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const request = (method, params = {}) => {
    const id = ++nextId
    write(
      `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${typeof params === 'string' ? params : JSON.stringify(params)}}`,
    )
    return Object.assign(new Promise((resolve) => waiting.set(id, resolve)), { id })
  }
  const hello = {
    protocolVersion: options.protocolVersion ?? '2025-06-18',
    capabilities: options.capabilities ?? {},
    clientInfo: { name: 'raw', version: '1' },
  }
  const greeted = request('initialize', hello).then(
    ({ result }) => (write({ method: 'notifications/initialized' }), result),
  )
  return {
    box,
    plan,
    gateway,
    input,
    output,
    reader,
    lines,
    write,
    request,
    hello: options.clock ? greeted : await greeted,
    call: async (name, args) => (await request('tools/call', { name, arguments: args })).result,
    heard: (method) => lines.filter((line) => line.method === method),
  }
}
