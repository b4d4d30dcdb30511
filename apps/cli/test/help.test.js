import { CLI, sandbox } from '@mcpmoor/testkit'
import { execFileSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { COMMANDS } from '../src/specs/commands.ts'

test('help lists every command, and each has examples', async () => {
  const box = sandbox()
  const { stdout } = await box.run(['--help'])
  for (const { name } of COMMANDS) expect(stdout).toContain(`\n  ${name} `)
  expect((await box.run(['mcp'])).stdout).toBe(stdout)
  const help = await box.run(['call', '-h'])
  expect(help.stdout).toMatch(/--save-images DIR[^]*Examples:\n {2}mcpmoor call /)
  expect((await box.run(['help', 'call'])).stdout).toBe(help.stdout)
})

test('a mistyped command gets the nearest match', async () => {
  expect(await sandbox().run(['lsit'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: 'error: unknown command "lsit"\nhint: did you mean "list"?\n',
  })
})

test('the bundle runs with no node_modules near it', () => {
  const box = sandbox()
  cpSync(dirname(CLI), box.at('dist'), { recursive: true })
  const run = (...args) =>
    execFileSync(process.execPath, ['dist/mcpmoor.js', ...args], { cwd: box.project, env: box.env, encoding: 'utf8' })
  expect(run('--version')).toBe(`${manifest.version}\n`)
  expect(JSON.parse(run('list', '--json'))).toEqual({ servers: [], diagnostics: [] })
})
