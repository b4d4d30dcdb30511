import { CLI, closeAfterTest, needsProgram, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { hasTerminal } from './pseudo-terminal.js'

const ODD = 'odd $(touch hit) `touch hit`; it\'s "x" *!'

const SHELLS = {
  bash: { start: 'bash --norc -i', load: 'eval "$(mcpmoor completion bash)"' },
  zsh: { start: 'zsh -f -i', load: 'autoload -U compinit; compinit -u -D; eval "$(mcpmoor completion zsh)"' },
  fish: { start: 'fish --private --no-config -i', load: 'mcpmoor completion fish | source' },
}

async function prepared() {
  const box = sandbox()
  const tools = JSON.stringify(
    [ODD, '--settings=x', 'two\nlines'].map((name) => ({ name, inputSchema: { type: 'object' } })),
  )
  box.configure({ files: stdioServer('--tools', tools, '--pidfile', box.at('pids')) })
  box.write('.mcp.json', { mcpServers: { [ODD]: { command: 'x' }, 'team:docs': { command: 'x' } } })
  box.write('other/.mcp.json', { mcpServers: { elsewhere: { command: 'x' } } })
  await box.run(['tools', 'files'])
  return box
}

/** A real shell in a terminal. Its `mcpmoor` completes for real, and writes down the words of any other run. */
function openShell(box, { start, load }) {
  const run = `[ "$1" = completion ] && exec '${process.execPath}' '${CLI}' "$@"`
  box.write('~/bin/mcpmoor', `#!/bin/sh\n${run}\nprintf '%s\\t' "$@" >> ~/typed; echo >> ~/typed\n`, { mode: 0o755 })
  const env = {
    ...box.env,
    TERM: 'vt100',
    HISTFILE: '/dev/null',
    PATH: `${box.at('~/bin')}:${box.env.PATH}`,
    fish_features: 'no-query-term',
  }
  const child = spawn('script', ['-qfc', `stty cols 200 rows 50; exec ${start}`, '/dev/null'], {
    cwd: box.project,
    env,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  closeAfterTest({ close: () => child.kill() && once(child, 'close') })
  const runs = () =>
    existsSync(box.at('~/typed')) ? readFileSync(box.at('~/typed'), 'utf8').split('\t\n').slice(0, -1) : []
  return async (keys) => {
    const count = runs().length
    if (count === 0) {
      child.stdin.write(`${load}; mcpmoor ready\n`)
      await until(() => runs().length > 0)
    }
    child.stdin.write(`mcpmoor ${keys}\n`)
    await until(() => runs().length > Math.max(count, 1))
    return runs().at(-1).split('\t')
  }
}

describe.for(Object.keys(SHELLS))('in %s', (shell) => {
  test('Tab completes commands, options, servers and tools as text, and starts nothing', async ({ skip }) => {
    skip(!hasTerminal, 'it needs a pseudo-terminal')
    needsProgram(shell)
    const box = await prepared()
    const type = openShell(box, SHELLS[shell])
    expect(await type('doct\t--no-c\tfil\t')).toEqual(['doctor', '--no-connect', 'files'])
    expect(await type('call files ech\t')).toEqual(['call', 'files', 'echo'])
    expect(await type('call files echo te\thi')).toEqual(['call', 'files', 'echo', 'text=hi'])
    expect(await type('import --scope=us\twind\t')).toEqual(['import', '--scope=user', 'windsurf'])
    expect(await type('get team:d\t')).toEqual(['get', 'team:docs'])
    expect(await type('--project oth\t get else\t')).toEqual([
      '--project',
      expect.stringMatching(/^other\/?$/),
      'get',
      'elsewhere',
    ])
    for (const quote of ['', '"', "'"]) expect(await type(`approve ${quote}od\t`)).toEqual(['approve', ODD])
    expect(await type('call files od\t')).toEqual(['call', 'files', ODD])
    expect(existsSync(box.at('hit'))).toBe(false)
    expect(box.read('pids').trim().split('\n')).toHaveLength(1)
  })
})

test('a name that would become an option or a second line is not offered', async () => {
  const { stdout } = await (await prepared()).run(['completion', 'fish', '--line=mcpmoor mcp call -- files '])
  expect(stdout).toContain('\necho\n')
  expect(stdout).not.toMatch(/--settings|lines/)
})
