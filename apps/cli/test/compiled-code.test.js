import { CLI, sandbox, stdioServer } from '@mcpmoor/testkit'
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

const SESSION = [
  { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {} } },
  { id: 2, method: 'tools/list' },
]
const COUNT_REFUSED = `process.on('exit', () => {
  const scripts = [...process.mainModule.exports.chunks.values()].map(({ script }) => script)
  console.error('not from the cache:', scripts.filter((script) => script.cachedDataRejected !== false).length)
})
require('v8').setFlagsFromString = () => {}`

/** The bundle as a user gets it from a build with another version of Node. */
function installed() {
  const box = sandbox()
  box.configure({ srv: stdioServer() })
  const dist = box.at('dist')
  cpSync(dirname(CLI), dist, { recursive: true, filter: (file) => !/compiled-\d/.test(file) })
  const input = SESSION.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('')
  const run = (args, { flags = [], env } = {}) =>
    spawnSync(process.execPath, [...flags, join(dist, 'mcpmoor.js'), ...args], {
      cwd: box.project,
      env: { ...box.env, ...env },
      input,
      encoding: 'utf8',
    })
  const counting = { flags: ['--require', box.write('count.cjs', COUNT_REFUSED)] }
  return { run, counting, code: join(dist, `compiled-${process.versions.v8}`) }
}

const CALL = ['call', 'srv', 'echo', 'text=hi']

test('a command starts from the code that its first run compiled', () => {
  const { run, counting, code } = installed()
  expect(run(CALL, counting).stderr).toMatch(/not from the cache: [1-9]/)
  run(CALL)
  expect(run(CALL, counting)).toMatchObject({ stdout: 'hi', stderr: 'not from the cache: 0\n' })

  // A crash of the machine can leave a new file empty, or cut short.
  readdirSync(code).forEach((name, at) => truncateSync(join(code, name), at % 2 && 100))
  expect(run(CALL).stdout).toBe('hi')
  expect(run(CALL, counting).stderr).toBe('not from the cache: 0\n')
})

test("what serve saves is good for other commands, although it changes V8's flags", () => {
  const { run, counting, code } = installed()
  expect(run(['serve']).status).toBe(0)
  expect(readdirSync(code).length).toBeGreaterThan(20)
  run(CALL)
  expect(run(CALL, counting).stderr).toBe('not from the cache: 0\n')
})

test('compiled code is not named as JavaScript, which tools that read the package would parse', () => {
  const { run, code } = installed()
  run(CALL)
  const built = readdirSync(dirname(CLI)).filter((name) => name.startsWith('compiled-'))
  expect(built).not.toEqual([])
  const names = [code, ...built.map((name) => join(dirname(CLI), name))].flatMap((folder) => readdirSync(folder))
  expect(names.filter((name) => name.endsWith('.js'))).toEqual([])
})

test('nothing is saved under flags of the user, or where it cannot be', () => {
  const { run, code } = installed()
  expect(run(CALL, { env: { NODE_OPTIONS: '--max-old-space-size=500' } }).stdout).toBe('hi')
  expect(existsSync(code)).toBe(false)
  writeFileSync(code, '')
  expect(run(CALL)).toMatchObject({ status: 0, stdout: 'hi', stderr: '' })
})
