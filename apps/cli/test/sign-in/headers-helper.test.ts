import { existsSync } from 'node:fs'
import { isAlive, readPids, remoteServer } from '@mcpmoor/testkit'
import { scriptedProvider } from '@mcpmoor/testkit/oauth'
import { expect, test } from 'vitest'
import { person } from './person.ts'

async function withHelper(script, { project = false, env } = {}) {
  const server = await remoteServer()
  const me = person(env)
  const headersHelper = `"${process.execPath}" "${me.box.write('helper.cjs', script)}"`
  const mcpServers = { api: { ...server.entry, headers: { 'X-From': 'entry' }, headersHelper } }
  me.box.write(project ? '.mcp.json' : '~/.claude.json', { mcpServers })
  return { server, me, tools: () => me.run(['tools', 'api']) }
}

test.each([
  ['fails', 'console.error("vault is sealed"); process.exit(7)', /7.*vault is sealed/s],
  ['prints rubbish', 'console.log("token hush-8841")', /JSON/],
  ['prints a list', 'console.log("[]")', /object/],
  ['prints a number as a header', 'console.log(\'{"X-Key": 1}\')', /string/],
])('a helper that %s gives a clear error, and the server is not contacted', async (_, script, words) => {
  const { server, tools } = await withHelper(script)
  const { code, stderr } = await tools()
  expect([code, server.requests]).toEqual([3, []])
  expect(stderr).toMatch(/headersHelper/)
  expect(stderr).toMatch(words)
  expect(stderr).not.toContain('hush-8841')
})

test('a helper that hangs is ended, with a clear error', async () => {
  const script = 'require("fs").appendFileSync(__dirname + "/pid", process.pid + "\\n"); setInterval(() => {}, 1000)'
  const { me, tools } = await withHelper(script)
  expect(await tools()).toMatchObject({ code: 3, stderr: expect.stringMatching(/headersHelper.*10 s/) })
  await expect.poll(() => new Set(readPids(me.box.at('pid')).map(isAlive))).toEqual(new Set([false]))
})

test("a project's helper runs only in a trusted folder, and gets no credentials", async () => {
  const script =
    'require("fs").writeFileSync(__dirname + "/env", JSON.stringify(process.env)); console.log(\'{"X-From": "helper"}\')'
  const credentials = { ANTHROPIC_API_KEY: 'hush-1', my_token: 'hush-2', DB_DSN: 'hush-3', MCP_CLIENT_SECRET: 'hush-4' }
  const { server, me, tools } = await withHelper(script, { project: true, env: { ...credentials, REGION: 'eu' } })
  const from = () => server.requests.at(-1).headers['x-from']
  await me.run(['approve', 'api'])
  expect(await tools()).toMatchObject({ code: 0, stderr: expect.stringContaining('mcpmoor trust') })
  expect([from(), existsSync(me.box.at('env'))]).toEqual(['entry', false])

  await me.run(['trust'])
  await tools()
  expect(from()).toBe('helper')
  expect(me.box.readJson('env')).toMatchObject({ REGION: 'eu', CLAUDE_CODE_MCP_SERVER_NAME: 'api' })
  expect(me.box.read('env')).not.toContain('hush-')
})

test("a login and a refresh pass an access proxy with the helper's headers, which no other origin gets", async () => {
  const provider = await scriptedProvider()
  const { mcp } = provider
  provider.metadata.token_endpoint = `${mcp.origin}/token`
  const guarded = mcp.intercept
  mcp.intercept = (req, res) => {
    if (req.headers['x-gate'] !== 'pass-7c41') return res.writeHead(403, { 'content-type': 'text/html' }).end('<p>')
    return req.url === '/token' ? res.end(JSON.stringify(provider.issue({}))) : guarded(req, res)
  }
  const seen = []
  provider.on.register = (_, res) => void seen.push(res.req.headers['x-gate'])
  const me = person()
  const helper = me.box.write('helper.cjs', `console.log(JSON.stringify({ 'X-Gate': 'pass-' + '7c41' }))`)
  me.box.configure({
    api: { ...mcp.entry, headers: { 'x-GATE': 'old' }, headersHelper: `"${process.execPath}" "${helper}"` },
  })
  expect((await me.login('api')).code).toBe(0)
  provider.expireAccessTokens()
  expect([await me.whoami('api'), seen, me.leaked(['pass-7c41'])]).toEqual(['alice', [undefined], []])
})
