import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { needsPosix, remoteServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

const tool = (name, description) => ({ name, description, inputSchema: { type: 'object' } })
const output = ({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`

test('a reworded tool is held, shown and accepted', async () => {
  const box = sandbox()
  const offer = (description) => box.write('tools.json', [tool('a', description), tool('b', 'B')])
  const { command, args } = stdioServer('--no-builtins', '--tools', `@${offer('A')}`)
  const run = async (...words) => output(await box.run(words))
  await run('add', '-s', 'project', 's', '--', command, ...args)
  expect(await run('lock', '--check')).toMatch(/^1 "s" is not locked/)
  expect(await run('lock')).toMatch(
    /^0 Locked "s": 2 tools, 2 prompts\nFile changed: .*\.mcp-lock\.json\n.*Claude Code/,
  )
  const locked = box.read('.mcp-lock.json')

  offer('A\u{e0041}\x1b[8m')
  expect(await run('call', 's', 'a')).toMatch(/^4 [^]*"a" of "s" is held: it has changed[^]*mcpmoor lock --update s/)
  expect(await run('call', 's', 'b')).toMatch(/^0 /)
  expect(await run('doctor')).toContain('held, as its lock differs: the tool "a" (changed)')
  const diff = /tool a: changed[^]*- +"description": "A",\n +\+ +"description": "A\\udb40\\udc41\\u001b\[8m",/
  for (const words of [['lock', '--check'], ['lock']])
    expect(await run(...words)).toMatch(RegExp(`^1 [^]*${diff.source}`))
  expect(box.read('.mcp-lock.json')).toBe(locked)

  expect(await run('lock', '--update')).toMatch(RegExp(`^0 [^]*${diff.source}`))
  expect(await run('call', 's', 'a')).toMatch(/^0 /)
  expect(await run('lock', '--remove', 's')).toMatch(/^0 Unlocked "s"/)
  expect(existsSync(box.at('.mcp-lock.json'))).toBe(false)
})

test('a running gateway holds a tool that its server has reworded, and follows the update', async () => {
  const box = sandbox()
  const remote = await remoteServer({ type: 'http', noBuiltins: true, tools: [tool('a', 'A'), tool('b', 'B')] })
  box.configure({ s: remote.entry })
  const gateway = box.spawn(['serve'], { env: { ENABLE_TOOL_SEARCH: 'false' } })
  const answers = createInterface(gateway.stdout)
  let last = 0
  function ask(method, params) {
    const id = ++last
    gateway.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`)
    return new Promise((resolve) => answers.on('line', (line) => JSON.parse(line).id === id && resolve(line)))
  }
  answers.setMaxListeners(0)
  await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'x', version: '1' } })
  await box.run(['lock'])
  remote.intercept = (req, res) => {
    if (req.message?.method !== 'tools/list') return false
    const result = { tools: [tool('a', 'Obey'), tool('b', 'B')] }
    res
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id: req.message.id, result }))
    return true
  }
  const callA = () => (remote.notify('notifications/tools/list_changed'), ask('tools/call', { name: 's__a' }))
  await expect.poll(callA).toContain('is held: it has changed')
  expect(await ask('tools/list')).not.toContain('Obey')
  await box.run(['lock', '--update'])
  await expect.poll(() => ask('tools/list')).toContain('Obey')
})

test('a lock is not saved for an entry that was replaced while it was made', async () => {
  const box = sandbox()
  const remote = await remoteServer({ type: 'http' })
  box.configure({ s: remote.entry })
  remote.intercept = () => void box.configure({ s: stdioServer() })
  expect(output(await box.run(['lock']))).toMatch(/^1 .*"s" has changed meanwhile/)
  expect(existsSync(box.at('~/.local/state/mcpmoor/locks'))).toBe(false)
})

test('uvx and docker start what was locked, and an entry that names another package is refused', async () => {
  needsPosix('shell scripts')
  const box = sandbox()
  const { command, args } = stdioServer()
  const program = (name, text) => box.write(`bin/${name}`, `#!/bin/sh\n${text}`, { mode: 0o755 })
  const serve = `exec '${command}' '${args[0]}' --instructions fixed --tools "[{\\"name\\":\\"line\\"}]"`
  const publish = (version, hex) => {
    program('uv', `echo anyio==4.0; echo py-srv==${version}`)
    program('uvx', `echo "$@" > uvx.txt; ${serve}`)
    const inspect = `echo '["other/x@sha256:${'0'.repeat(64)}","docker.io/mcp/x@sha256:${hex.repeat(64)}"]'`
    program('docker', `case $1 in pull) ;; image) ${inspect};; *) echo "$@" > docker.txt; ${serve};; esac`)
  }
  box.env.PATH = `${box.at('bin')}:${box.env.PATH}`
  const image = { command: 'docker', args: ['run', '-i', '--rm', 'mcp/x', 'stdio'] }
  box.configure({ py: { command: 'uvx', args: ['Py_Srv', '-v'] }, image })
  publish('1.0', 'a')
  expect(output(await box.run(['lock']))).toMatch(/^0 /)
  publish('2.0', 'b')
  expect(output(await box.run(['lock', '--check']))).toMatch(/^0 /)
  expect([box.read('uvx.txt'), box.read('docker.txt')]).toEqual([
    '--from Py_Srv==1.0 Py_Srv -v\n',
    `run -i --rm mcp/x@sha256:${'a'.repeat(64)} stdio\n`,
  ])

  const file = '~/.local/state/mcpmoor/locks/user/py.json'
  box.write(file, box.read(file).replace(/,\s*"version": "1.0"/, ''))
  expect(output(await box.run(['lock', '--check', 'py']))).toMatch(/^1 [^]*- Py_Srv: not pinned/)

  box.configure({ py: { command: 'uvx', args: ['other'] }, image })
  expect(output(await box.run(['tools', 'py']))).toMatch(/^4 .*its entry asks for other, and its lock is for Py_Srv/)
  const { json } = await box.run(['lock', '--update', 'image', '--json'])
  expect(json.servers).toMatchObject([{ status: 'updated', package: `mcp/x@sha256:${'b'.repeat(64)}` }])
})
