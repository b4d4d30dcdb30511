// @ts-check
// One call to the published memory server, from start to exit, with four entries for the same package.
import { match } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { timed } from '../sampling.js'

/** @typedef {ReturnType<typeof import('../stage.js').createStage>} Stage */

const PACKAGE = '@modelcontextprotocol/server-memory'
const NPX = { command: 'npx', args: ['-y', PACKAGE] }
const NETWORK_SETTING = /^(?:(?:https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i

/** @type {WeakSet<Stage>} */
const prepared = new WeakSet()

/** Installs the package, once for npx and once for the locks, and gives each entry a first run. @param {Stage} stage @param {string} cli */
function prepare(stage, cli) {
  const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim()
  const network = Object.entries(process.env).filter(([name]) => NETWORK_SETTING.test(name))
  Object.assign(stage.env, Object.fromEntries(network), { npm_config_registry: registry, MCP_TIMEOUT: '60000' })
  const configure = (/** @type {object} */ servers) => stage.write('.mcp.json', { mcpServers: servers })
  const servers = { npx: NPX, locked: NPX, sandboxed: { ...NPX, sandbox: true } }
  configure(servers)
  stage.run([cli, 'approve', ...Object.keys(servers)])
  for (const name of ['locked', 'sandboxed']) stage.run([cli, 'lock', name])

  const packages = stage.at('~/mcpmoor/packages')
  const installed = readdirSync(packages).find((name) => /^npm-\w+$/.test(name))
  const node = { command: 'node', args: [`${packages}/${installed}/node_modules/${PACKAGE}/dist/index.js`] }
  configure({ ...servers, node })
  stage.run([cli, 'approve', 'node'])
  for (const name of ['node', ...Object.keys(servers)]) stage.run([cli, 'call', name, 'read_graph'])
}

export const startUp = {
  needs: 'saved',
  rounds: 11,
  figures: {
    node: { label: 'start-up: node ENTRY', unit: 'ms' },
    npx: { label: 'start-up: npx', unit: 'ms' },
    locked: { label: 'start-up: locked', unit: 'ms' },
    sandboxed: { label: 'start-up: locked, in the sandbox', unit: 'ms' },
    ratio: { label: 'start-up: locked, to node ENTRY', unit: '×', limit: 1.2 },
  },
  /** @param {unknown} _subject @param {{ cli: string }} options @param {Stage} stage */
  async measure(_subject, { cli }, stage) {
    Object.assign(stage.env, { MCPMOOR_HOME: stage.at('~/mcpmoor') })
    if (!prepared.has(stage)) prepare(stage, cli)
    prepared.add(stage)
    /** @type {Record<string, number>} */
    const times = {}
    for (const name of ['node', 'locked', 'sandboxed', 'npx'])
      times[name] = await timed(() => match(stage.run([cli, 'call', name, 'read_graph']), /"entities"/))
    return { ...times, ratio: Number(times.locked) / Number(times.node) }
  },
}
