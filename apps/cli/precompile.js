// @ts-check
// Runs the usual commands once in a temporary home, and keeps the code that V8 compiled for them beside the bundle.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

// Code that was compiled under other V8 flags would be refused, so `serve` may not set its own here.
const SAVE_CODE = `require('v8').setFlagsFromString = () => {}
process.on('exit', () => {
  const { chunks, writeCompiledCode } = process.mainModule.exports
  for (const [name, { script }] of chunks) writeCompiledCode(name, script)
})`

const SERVER = `require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method } = JSON.parse(line)
  const tools = [{ name: 'echo', description: 'Echoes', inputSchema: { type: 'object', properties: { text: { type: 'string' } } } }]
  const result = { initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} } }, 'tools/list': { tools } }[method]
  if (id) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? { content: [{ type: 'text', text: 'hi' }] } }))
})`

const SESSION = [
  { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {} } },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
  { id: 3, method: 'tools/call', params: { name: 'search_tools', arguments: { query: 'echo' } } },
  { id: 4, method: 'tools/call', params: { name: 's__echo', arguments: { text: 'hi' } } },
]

/**
 * A command that fails, as it may under the machine's policy, only leaves less code compiled.
 * @param {string} cli The built entry file.
 */
export function precompile(cli) {
  const home = mkdtempSync(join(tmpdir(), 'mcpmoor-build-'))
  const [preload, server] = [join(home, 'save-code.cjs'), join(home, 'server.cjs')]
  writeFileSync(preload, SAVE_CODE)
  writeFileSync(server, SERVER)
  const { PATH, SystemRoot } = process.env
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, MCPMOOR_HOME: home, MCPMOOR_POLICY_DIR: home }
  const input = SESSION.map((message) => `${JSON.stringify(message)}\n`).join('')
  const commands = [['--help'], ['add', '-s', 'user', 's', '--', process.execPath, server], ['serve'], ['list']]
  for (const args of [...commands, ['tools', 's'], ['call', 's', 'echo', 'text=hi'], ['serve']])
    spawnSync(process.execPath, ['--require', preload, cli, ...args], { cwd: home, env, input, timeout: 30_000 })
  rmSync(home, { recursive: true, force: true })
}
