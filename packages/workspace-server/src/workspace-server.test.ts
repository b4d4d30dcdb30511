import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { workspaceServer } from './index.ts'

const WINDOWS = process.platform === 'win32'

/** A root with these files, beside a folder `root-outside` that holds a secret. */
function workspace(files = {}) {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'workspace-')))
  onTestFinished(() => fs.rmSync(top, { recursive: true }))
  const at = (name) => join(top, 'root', name)
  fs.mkdirSync(at('.'))
  for (const [name, content] of Object.entries({ ...files, '../root-outside/secret.txt': 'secret' })) {
    fs.mkdirSync(dirname(at(name)), { recursive: true })
    fs.writeFileSync(at(name), content)
  }
  const [roots, timers] = [[at('.')], new Set()]
  const clock = { now: Date.now, after: (_, task) => (timers.add(task), () => timers.delete(task)) }
  const env = {
    PATH: process.env.PATH,
    HOME: join(top, 'home'),
    MINE: 'kept',
    MCPMOOR_SERVE_TOKEN: 'hidden',
    MCP_CLIENT_SECRET: 'hidden',
  }
  const server = workspaceServer({ roots: () => roots, files: true, shell: true, env, clock })
  const raw = (name, args, signal?) => server.call(name, args, { signal })
  const call = async (name, args, signal?) => {
    const { content, isError } = await raw(name, args, signal)
    return `${isError ? 'ERROR ' : ''}${content[0].text}`
  }
  const timeOut = () => timers.forEach((task) => task())
  return { at, roots, raw, call, timeOut, content: (name) => fs.readFileSync(at(name), 'utf8') }
}

test('only what was asked for is offered, marked as reading or changing', async () => {
  const server = (files, shell) => workspaceServer({ roots: () => [], files, shell, env: { HOME: tmpdir() } })
  const marks = (tools) =>
    tools.map(({ name, annotations: a }) => `${name}${a.readOnlyHint ? '' : a.destructiveHint ? '!' : '?'}`)
  expect(marks(server(true, false).tools)).toEqual(['read', 'write!', 'edit!', 'list', 'glob', 'grep'])
  expect(marks(server(false, true).tools)).toEqual(['shell!'])
  await expect(server(true, false).call('shell', {})).rejects.toMatchObject({ code: 'unknown-tool' })
})

test.each([
  ['read', {}, '"path" is required'],
  ['read', { path: 'a', limit: '2' }, '"limit" must be an integer'],
  ['read', { file_path: 'a' }, 'no argument "file_path"'],
  ['read', { path: 'missing' }, 'No such file'],
  ['read', { path: '.' }, 'is a folder'],
  ['read', { path: 'binary' }, 'not UTF-8 text'],
  ['read', { path: 'a', offset: 9 }, 'only 1 lines'],
  ['write', { path: '~/a', content: '' }, 'cannot start with ~'],
  ['write', { path: '.', content: '' }, 'is a folder'],
  ['edit', { path: 'a', old_string: 'b', new_string: '' }, 'does not occur'],
  ['edit', { path: 'a', old_string: 'aa', new_string: '' }, 'more than once'],
  ['glob', { pattern: '../*' }, 'must be relative'],
  ['glob', { pattern: '{a,b}'.repeat(30) }, '64 alternatives'],
  ['grep', { pattern: '(' }, 'Invalid regular expression'],
])('%s %j is refused with the reason', async (name, args, reason) => {
  const { call, content } = workspace({ a: 'aaa', binary: 'a\0' })
  expect(await call(name, args)).toSatisfy((text) => text.startsWith('ERROR') && text.includes(reason))
  expect(content('a')).toBe('aaa')
})

describe.skipIf(WINDOWS)('the roots', () => {
  const linked = () => {
    const space = workspace({ 'in.txt': 'no secret' })
    const links = {
      file: '../root-outside/secret.txt',
      folder: '../root-outside',
      dangling: '../root-outside/new',
      chain: 'dangling',
      inner: 'in.txt',
      fresh: 'made/new.txt',
      loop: 'loop',
    }
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, space.at(name))
    return space
  }

  test.each([
    '../root-outside/secret.txt',
    '..',
    'file',
    'folder',
    'folder/a/b',
    'dangling',
    'dangling/a',
    'chain',
    'file/a',
  ])('no tool reaches %s', async (path) => {
    const { call, at, content } = linked()
    const edit = { old_string: 'secret', new_string: 'x' }
    for (const [name, args] of Object.entries({
      read: {},
      write: { content: 'x' },
      edit,
      list: {},
      glob: { pattern: '*' },
      grep: { pattern: '.' },
    })) {
      expect(await call(name, { path, ...args })).toMatch(/^ERROR .* is outside the workspace/)
    }
    expect([fs.readdirSync(at('../root-outside')), content('file')]).toEqual([['secret.txt'], 'secret'])
  })

  test('a search follows no link out', async () => {
    const { call } = linked()
    expect(await call('grep', { pattern: 'secret' })).toBe('in.txt:1:no secret\ninner:1:no secret')
    expect(await call('glob', { pattern: 'folder/*' })).toBe('No matches.')
  })

  test('links that stay inside work and stay links, and a loop ends', async () => {
    const { call, at, content } = linked()
    for (const path of ['inner', 'fresh']) await call('write', { path, content: path })
    expect([content('in.txt'), content('made/new.txt'), fs.readlinkSync(at('inner'))]).toEqual([
      'inner',
      'fresh',
      'in.txt',
    ])
    expect(await call('read', { path: 'loop' })).toContain('too many symbolic links')
  })

  test('a root counts from the moment that it is added, even if it is a link', async () => {
    const { call, at, roots } = linked()
    roots.push(at('folder'))
    expect(await call('read', { path: at('../root-outside/secret.txt') })).toBe('secret')
  })

  test('a named pipe is not waited for', async () => {
    const { call, at } = workspace()
    execFileSync('mkfifo', [at('pipe')])
    expect(await call('read', { path: 'pipe' })).toContain('not an ordinary file')
    expect(await call('grep', { pattern: 'x' })).toBe('No matches.')
  })
})

test('read gives lines, says where to go on, and shows images', async () => {
  const { call, raw } = workspace({ a: '\ufeffone\ntwo\nthree', long: 'x'.repeat(600_000), 'i.PNG': 'abc' })
  expect(await call('read', { path: 'a' })).toBe('one\ntwo\nthree')
  expect(await call('read', { path: 'a', offset: 2, limit: 1 })).toBe(
    'two\n[The file goes on: read again with offset 3.]',
  )
  expect((await call('read', { path: 'long' })).slice(500_000)).toMatch(/^\n\[Line 1 is cut/)
  expect((await raw('read', { path: 'i.PNG' })).content).toEqual([
    { type: 'image', data: 'YWJj', mimeType: 'image/png' },
  ])
})

test('an edit keeps line ends, odd bytes and the mode, and takes its text literally', async () => {
  const { call, at } = workspace({ a: Buffer.from('\xff\r\none\r\ntwo\r\n', 'latin1') })
  fs.chmodSync(at('a'), 0o750)
  const { mode } = fs.statSync(at('a'))
  await call('edit', { path: 'a', old_string: 'one\ntwo', new_string: '$&\né' })
  expect(fs.readFileSync(at('a'), 'latin1')).toBe('\xff\r\n$&\r\n\xc3\xa9\r\n')
  expect([fs.statSync(at('a')).mode, fs.readdirSync(at('.'))]).toEqual([mode, ['a']])
})

test('edits made side by side all land', async () => {
  const { call, content } = workspace({ a: 'a b c a' })
  await Promise.all(
    [...'abc'].map((old) =>
      call('edit', { path: 'a', old_string: old, new_string: old.toUpperCase(), replace_all: true }),
    ),
  )
  expect(content('a')).toBe('A B C A')
})

const TREE = {
  'a.ts': 'Alpha\r\nbeta\r\n',
  'src/b.tsx': 'alpha',
  'src/[id]/c.ts': '',
  'src/d.md': 'alpha',
  'node_modules/e.ts': 'alpha',
}

test.skipIf(WINDOWS).each([
  ['list', {}, 'a.ts node_modules/ src/'],
  ['glob', { pattern: '*.ts' }, 'a.ts'],
  ['glob', { pattern: '**/*.{ts,tsx}' }, 'a.ts src/[id]/c.ts src/b.tsx'],
  ['glob', { pattern: './src/[id]/?.ts' }, 'src/[id]/c.ts'],
  ['glob', { pattern: '[!a-c].*', path: 'src' }, 'src/d.md'],
  ['glob', { pattern: 'node_modules/**' }, 'node_modules/e.ts'],
  ['grep', { pattern: '^alpha$' }, 'src/b.tsx:1:alpha src/d.md:1:alpha'],
  ['grep', { pattern: '^alpha$', ignore_case: true, glob: '*.ts*' }, 'a.ts:1:Alpha src/b.tsx:1:alpha'],
  ['grep', { pattern: '^\\p{Ll}', path: 'a.ts' }, 'a.ts:2:beta'],
])('%s %j gives %s', async (name, args, expected) => {
  expect((await workspace(TREE).call(name, args)).replaceAll('\n', ' ')).toBe(expected)
})

test('grep bounds its matches and the length of each', async () => {
  const { call } = workspace({ many: 'x\n'.repeat(500), wide: `${'-'.repeat(1e6)}here${'-'.repeat(1e6)}` })
  expect((await call('grep', { pattern: 'x' })).split('\n').slice(199)).toEqual([
    'many:200:x',
    expect.stringContaining('Stopped after 200'),
  ])
  expect(await call('grep', { pattern: 'here' })).toMatch(/^wide:1:…-{100}here-{296}…$/)
})

test('a pattern that backtracks without end holds up nothing else, and is stopped', async () => {
  const { call, timeOut } = workspace({ ['a'.repeat(100)]: `${'a'.repeat(100)}!` })
  const cancel = new AbortController()
  const [timed, cancelled] = [call('grep', { pattern: '(a+)+$' }), call('grep', { pattern: '(a+)+$' }, cancel.signal)]
  expect(await call('grep', { pattern: '!' })).toContain(':1:')
  expect(await call('glob', { pattern: `${'*a'.repeat(40)}b` })).toBe('No matches.')
  cancel.abort()
  await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' })
  timeOut()
  expect(await timed).toMatch(/^ERROR \[Stopped after 10 s/)
})

describe.skipIf(WINDOWS)('shell', () => {
  /** A process that has ended may linger as a zombie where nothing collects orphans. */
  const isRunning = (pid) => {
    try {
      if (process.platform === 'linux') return !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
      return process.kill(pid, 0)
    } catch {
      return false
    }
  }

  test("runs in the root, with no input and none of mcpmoor's secrets", async () => {
    const { call, at } = workspace()
    expect(await call('shell', { command: 'cat; pwd; echo $MINE$MCPMOOR_SERVE_TOKEN$MCP_CLIENT_SECRET' })).toBe(
      `${at('.')}\nkept\n`,
    )
    expect(await call('shell', { command: 'printf oops >&2; exit 3' })).toBe('ERROR oops\n[Exit code 3]')
    expect(await call('shell', { command: 'pwd', cwd: '..' })).toContain('outside the workspace')
  })

  test('keeps both ends of a flood', async () => {
    const output = await workspace().call('shell', { command: 'seq 1000000' })
    expect(output.length).toBeLessThan(1e6)
    expect([output.slice(0, 4), output.slice(-8), output.includes('characters left out')]).toEqual([
      '1\n2\n',
      '1000000\n',
      true,
    ])
  })

  test.each(['cancel', 'timeout', 'exit'])('leaves no process behind after %s', async (ending) => {
    const { call, at, content, timeOut } = workspace()
    const cancel = new AbortController()
    const command = `sleep 300 & echo $! > draft; mv draft pid; ${ending === 'exit' ? '' : 'wait'}`
    const running = call('shell', { command }, cancel.signal).catch(({ code }) => code)
    await expect.poll(() => fs.existsSync(at('pid'))).toBe(true)
    if (ending === 'cancel') cancel.abort()
    if (ending === 'timeout') timeOut()
    expect(await running).toBe({ cancel: 'cancelled', timeout: 'ERROR [Stopped after 120000 ms]', exit: '' }[ending])
    await expect.poll(() => isRunning(Number(content('pid')))).toBe(false)
  })
})
