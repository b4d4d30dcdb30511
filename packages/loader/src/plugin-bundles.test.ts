import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { closeAfterTest, sandbox } from '@mcpmoor/testkit'
import { bundle } from '@mcpmoor/testkit/bundles'
import { certificate } from '@mcpmoor/testkit/certificate'
import { expect, test } from 'vitest'
import { loadPlan } from './index.ts'

function plugin(bytes, mcpServers = './notes.mcpb') {
  const box = sandbox()
  box.write('p/.claude-plugin/plugin.json', { name: 'p', mcpServers })
  box.write('p/notes.mcpb', bytes)
  return { box, load: (env) => loadPlan({ cwd: box.project, env: { ...box.env, ...env }, pluginDirs: ['p'] }) }
}

test("a plugin's bundle loads with the user's options, and follows its file", async () => {
  const user_config = { folders: { type: 'directory', multiple: true }, key: { required: true, sensitive: true } }
  const config = { args: ['server/index.js', '${user_config.folders}'], env: { KEY: '${user_config.key}' } }
  const { box, load } = plugin(bundle({ user_config, config }))
  const options = (folders) => ({ pluginConfigs: { 'p@inline': { mcpServers: { notes: { folders } } } } })
  box.write('~/.claude/settings.json', options(['/a', '/b']))
  box.write('.claude/settings.json', options(['/']))

  const [{ name, entry, verdict }] = (await load()).servers
  expect([name, verdict.kind, entry.args.slice(1)]).toEqual(['plugin:p:notes', 'ready', ['/a', '/b']])
  expect(entry.env).toEqual({ KEY: '${MCP_PLUGIN_P_KEY}' })
  expect((await load()).servers[0].entry).toEqual(entry)

  box.write('p/notes.mcpb', bundle({ version: '2.0.0' }))
  expect(readFileSync((await load()).servers[0].entry.args[0], 'utf8')).toContain('2.0.0')
  expect(existsSync(entry.args[0])).toBe(false)
})

test('a bundle that the policy denies is not unpacked', async () => {
  const { box, load } = plugin(bundle())
  box.write(`${box.policy}/managed-settings.json`, { allowedMcpServers: [] })
  const [{ verdict, entry }] = (await load()).servers
  expect([verdict.kind, existsSync(entry.args[0])]).toEqual(['blocked', false])
})

test('a faulty bundle is reported, and its neighbours load', async () => {
  const { load } = plugin(bundle({ files: [{ name: '../x' }] }), ['./notes.mcpb', { other: { command: 'x' } }])
  const { servers, diagnostics } = await load()
  expect(servers.map(({ name }) => name)).toEqual(['plugin:p:other'])
  expect(diagnostics).toMatchObject([{ code: 'invalid-plugin', message: expect.stringContaining('../x') }])
})

test('a bundle at an address is asked for once, whether or not that works', async () => {
  const { key, cert } = await certificate('127.0.0.1')
  const asked = []
  const server = createServer({ key, cert }, (req, res) => {
    asked.push(req.url)
    res.writeHead(req.url === '/notes.mcpb' ? 200 : 404).end(bundle())
  })
  await new Promise((resolve) => closeAfterTest(server).listen(0, '127.0.0.1', resolve))
  const addresses = ['notes', 'lost'].map((name) => `https://127.0.0.1:${server.address().port}/${name}.mcpb`)
  const { box, load } = plugin('', addresses)
  const env = { NODE_EXTRA_CA_CERTS: box.write('ca.pem', cert) }
  for (const { servers, diagnostics } of [await load(env), await load(env)]) {
    expect(existsSync(servers[0].entry.args[0])).toBe(true)
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('HTTP 404') }])
  }
  expect(asked).toHaveLength(2)
})
