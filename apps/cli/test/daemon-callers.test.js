import { CLI, closeAfterTest, needsPosix, sandbox, stdioServer } from '@mcpmoor/testkit'
import { spawnSync } from 'node:child_process'
import { chmodSync, readdirSync } from 'node:fs'
import { delimiter } from 'node:path'
import { expect, test } from 'vitest'

function project(servers) {
  const box = sandbox({ git: true })
  box.env.MCPMOOR_HOME = box.at('~/own')
  box.write('sub/file', '')
  box.configure(servers ?? { srv: stdioServer() })
  closeAfterTest({ close: () => box.run(['down']) })
  return { ...box, count: (options, ...flags) => box.run(['call', 'srv', 'counter', ...flags], options) }
}

test('another terminal, pane, login or agent shell uses the server that is up', async () => {
  const box = project()
  await box.run(['up'], { env: { TERM: 'xterm', ITERM_SESSION_ID: 'a', SSH_AUTH_SOCK: '/a', DISPLAY: ':0' } })
  const sessions = [
    { TERM: 'tmux-256color', TMUX: '/tmp/tmux,1,0', TMUX_PANE: '%3', SHLVL: '2', OLDPWD: '/', COLUMNS: '80' },
    { SSH_CONNECTION: 'a 1 b 22', SSH_TTY: '/dev/pts/1', SSH_AUTH_SOCK: '/b', XDG_SESSION_ID: '7', LC_ALL: 'C' },
    { CLAUDECODE: '1', GIT_EDITOR: 'true', PAGER: 'cat', PATH: `${box.at('sub')}${delimiter}${box.env.PATH}` },
  ]
  for (const [index, env] of sessions.entries())
    expect(await box.count({ env })).toMatchObject({ stdout: String(index + 1), stderr: '' })
})

test('any other variable counts, whether it is changed, added or absent', async () => {
  const box = project()
  await box.run(['up'], { env: { STAGE: 'live', DRY_RUN: '1' } })
  const { stdout, stderr } = await box.run(['call', 'srv', 'env', 'name=STAGE'], {
    env: { STAGE: 'trial', TIDE: 'high' },
  })
  expect(stdout).toBe('trial')
  expect(stderr).toContain('differs from it in $DRY_RUN, $STAGE, $TIDE;')
})

test('a PATH that finds another program counts', async () => {
  needsPosix('a shell script')
  const { command, args } = stdioServer()
  const box = project({ srv: { command: 'server', args } })
  const pathWith = (folder) => {
    chmodSync(box.write(`${folder}/server`, `#!/bin/sh\nexec "${command}" "$@"\n`), 0o755)
    return { env: { PATH: `${box.at(folder)}:${box.env.PATH}` } }
  }
  await box.run(['up'], pathWith('one'))
  expect((await box.count(pathWith('two'))).stderr).toContain('differs from it in $PATH;')
})

test('a subfolder gets a server of its own, and is told how to use the other', async () => {
  const box = project()
  await box.run(['up'])
  await box.count()
  const { stdout, stderr } = await box.run(['call', 'srv', 'cwd'], { cwd: 'sub' })
  expect(stdout).toBe(box.at('sub'))
  expect(stderr).toMatch(/its folder, its roots; to use it, add: --project /)
  expect((await box.count({ cwd: 'sub' }, '--project', box.project)).stdout).toBe('2')
})

test('a subfolder uses the server whose folder and roots are the same there, and not one whose roots differ', async () => {
  const box = project({})
  const { command, args } = stdioServer()
  box.write('.mcp.json', { mcpServers: { srv: { command, args, roots: ['.'] }, plain: { command, args } } })
  await box.run(['approve', 'srv', 'plain'])
  await box.run(['up'])
  await box.count()
  // The repository's server inherits no token, so another one changes nothing for it.
  expect(await box.count({ cwd: 'sub', env: { A_TOKEN: 'v' } })).toMatchObject({ stdout: '2', stderr: '' })
  expect((await box.run(['call', 'plain', 'roots'], { cwd: 'sub' })).stderr).toContain('differs from it in its roots;')
})

test('up names a state folder that cannot be made', async () => {
  const box = project()
  const { code, stderr } = await box.run(['up'], { env: { MCPMOOR_HOME: box.at('sub/file/own') } })
  expect(stderr).toMatch(/daemons cannot be written to: [^]*MCPMOOR_HOME/)
  expect(code).toBe(1)
})

test('up leaves nothing behind where no byte can be written', () => {
  needsPosix('a limit on the size of files')
  const box = project()
  const line = ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI, 'up']
  const { stderr } = spawnSync('sh', line, { cwd: box.project, env: box.env, encoding: 'utf8' })
  expect(stderr).toContain('daemons cannot be written to')
  expect(readdirSync(box.at('~/own/daemons'))).toEqual([])
})
