// How each subject does each job. A subject leaves out the jobs that it does not have.
import { randomUUID } from 'node:crypto'
import { pathToFileURL } from 'node:url'
import { stdioClient } from './client.js'
import { sseClient, streamableClient } from './http-clients.js'
import { ECHO_SERVER, printedUrl, program } from './stage.js'

/** Like the peers, list every tool and pass every result whole. */
const PASS_THROUGH = { ENABLE_TOOL_SEARCH: 'false', MAX_MCP_OUTPUT_TOKENS: '100000000' }

const overStdio = (child) => ({ child, connect: () => stdioClient(child) })

function floor(stage) {
  const rawCall = (text) => stage.run([program('raw-call'), ...ECHO_SERVER.args, text])
  return {
    help: () => stage.run([program('one-line')]),
    add: () => stage.run([program('one-line')]),
    call: rawCall,
    gateway: () => overStdio(stage.start(ECHO_SERVER.args)),
  }
}

function mcpmoor(stage, cli) {
  const run = (...args) => stage.run([cli, ...args])
  const reset = () => stage.configure({ srv: ECHO_SERVER })
  return {
    reset,
    help: () => run('--help'),
    add: () => run('add', '--scope', 'user', 'added', '--', 'true'),
    saved: () => stage.readJson('~/.claude.json').mcpServers,
    call: (text) => run('call', 'srv', 'echo', `text=${text}`),
    pid: () => run('call', 'srv', 'pid'),
    up() {
      run('up')
      stage.onClear(() => run('down'))
    },
    gateway: () => overStdio(stage.start([cli, 'serve'], PASS_THROUGH)),
    runsFromSource: Boolean(process.features.typescript),
    searchingGateway: () => overStdio(stage.start([cli, 'serve'])),
    async httpGateway(args = [], env = {}) {
      const token = randomUUID()
      const child = stage.start([cli, 'serve', '--http', '127.0.0.1:0', ...args], {
        ...PASS_THROUGH,
        ...(args.includes('--jwt-issuer') || { MCPMOOR_SERVE_TOKEN: token }),
        ...env,
      })
      const url = await printedUrl(child)
      return { child, url, token, connect: () => streamableClient(url, token) }
    },
  }
}

function mcporter(stage, cli) {
  const run = (...args) => stage.run([cli, ...args])
  const file = '~/.mcporter/mcporter.json'
  const reset = (more) => stage.write(file, { imports: [], mcpServers: { srv: { ...ECHO_SERVER, ...more } } })
  // Its gateway serves only what its daemon keeps alive.
  const keepAlive = () => {
    reset({ lifecycle: 'keep-alive' })
    stage.onClear(() => run('daemon', 'stop'))
  }
  return {
    reset,
    help: () => run('--help'),
    add: () => run('config', 'add', 'added', '--scope', 'home', '--command', 'true'),
    saved: () => stage.readJson(file).mcpServers,
    call: (text) => run('call', 'srv.echo', `text=${text}`),
    pid: () => run('call', 'srv.pid'),
    up() {
      keepAlive()
      run('daemon', 'start')
    },
    gateway() {
      keepAlive()
      return overStdio(stage.start([cli, 'serve', '--stdio']))
    },
  }
}

function mcpHub(stage, cli) {
  const preloads = [
    import.meta.resolve('@mcpmoor/testkit/listen-on-loopback'),
    pathToFileURL(program('no-connections')),
  ]
  async function httpGateway() {
    // The preload replaces the port. With nothing on the PATH, it cannot fall back to curl for its marketplace.
    const args = [...preloads.map((url) => `--import=${url}`), cli, '--port', '37373', '--config', stage.at('hub.json')]
    const child = stage.start(args, { PATH: stage.policy, XDG_DATA_HOME: stage.at('~/data') })
    const url = `${await printedUrl(child)}/mcp`
    return { child, connect: () => sseClient(url) }
  }
  return {
    reset() {
      stage.write('hub.json', { mcpServers: { srv: ECHO_SERVER } })
      // A fresh marketplace cache, so that its start is not charged for a download.
      const cache = { registry: { servers: [{ id: 'none' }] }, lastFetchedAt: Date.now(), serverDocumentation: {} }
      stage.write('~/data/mcp-hub/cache/registry.json', cache)
    },
    help: () => stage.run([cli, '--help']),
    gateway: httpGateway,
    httpGateway,
  }
}

export const SUBJECTS = { floor, mcpmoor, mcporter, 'mcp-hub': mcpHub }
