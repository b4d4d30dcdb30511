import { closeAfterTest, isAlive, needsProgram, readPids, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { browse, oidcServer } from '@mcpmoor/testkit/oauth'
import { existsSync } from 'node:fs'
import stringWidth from 'string-width'
import { describe, expect, test } from 'vitest'
import { inTmux } from './tmux.js'

const RESTORED = { flags: 'alternate=0 cursor=1 wrap=1', sameSettings: true }
const panelIn = (box, options) => needsProgram('tmux') && closeAfterTest(inTmux(box, ['panel'], options))
const pidsOf = (box, name = 'srv') => readPids(box.at(`${name}.pids`))
const server = (box, name, ...flags) => stdioServer('--pidfile', box.at(`${name}.pids`), ...flags)

async function connected(flags = [], options = {}) {
  const box = sandbox()
  box.configure({ srv: server(box, 'srv', '--record', box.at('record'), ...flags) })
  const panel = panelIn(box, options)
  await panel.shows('✔ Connected')
  return { box, panel }
}

/** From the list of servers to the form of one tool. */
async function openTool(panel, name) {
  panel.press('Enter')
  await panel.shows(/\[Tools [1-9]/)
  panel.type(`/${name}`)
  panel.press('Enter', 'Enter')
  await panel.shows('[ Run ]')
}

test('without a terminal, the panel says so and starts nothing', async () => {
  const box = sandbox()
  box.configure({ srv: server(box, 'srv') })
  expect(await box.run(['panel'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('needs a terminal'),
  })
  expect(pidsOf(box)).toEqual([])
})

describe.skipIf(process.platform === 'win32')('the panel', () => {
  test('approves what it has shown, reconnects, disables and enables', async () => {
    const box = sandbox()
    box.write('.mcp.json', { mcpServers: { srv: { ...server(box, 'srv'), env: { MODE: 'tidal' } } } })
    const panel = panelIn(box)
    await panel.shows('Pending approval')
    panel.press('Enter')
    await panel.shows('--pidfile', 'MODE=tidal', 'y approve')
    expect(pidsOf(box)).toEqual([])
    panel.press('y')
    await panel.shows(/srv +✔ Connected +\d+ +project/)
    expect((await box.run(['call', 'srv', 'echo', 'text=hi'])).stdout).toBe('hi')

    panel.press('r')
    await expect.poll(() => pidsOf(box).map(isAlive)).toEqual([false, false, true])
    panel.press('d')
    await panel.shows('Disabled for this project')
    await expect.poll(() => pidsOf(box).some(isAlive)).toBe(false)
    expect((await box.run(['call', 'srv', 'pid'])).code).toBe(4)
    panel.press('e')
    await panel.shows('✔ Connected')
    panel.press('R')
    await expect.poll(() => pidsOf(box).slice(3).map(isAlive)).toEqual([false, true])
  })

  test('approves neither an entry that was edited meanwhile, nor one not yet read to its end', async () => {
    const box = sandbox()
    const env = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`V${n}`, 'x']))
    box.write('.mcp.json', { mcpServers: { srv: { ...server(box, 'srv'), env } } })
    const panel = panelIn(box)
    await panel.shows('Pending approval')
    panel.press('a')
    await panel.shows('y approve')
    panel.press('y')
    await panel.shows('scroll to the end first')
    box.write('.mcp.json', { mcpServers: { srv: server(box, 'srv', '--banner') } })
    panel.press('End')
    await panel.shows('V29=x')
    panel.press('y')
    await panel.shows('changed while it was shown', 'Pending approval')
    expect(pidsOf(box)).toEqual([])
  })

  test('signs in by a link that can be copied whole, and clears the sign-in', async () => {
    const provider = await oidcServer()
    const box = sandbox()
    box.configure({ notes: provider.mcp.entry })
    const panel = panelIn(box, { env: { SSH_TTY: 'far' } })
    async function link() {
      await panel.shows('Needs authentication', 'enter sign in')
      panel.press('Enter')
      await panel.shows('at this link')
      return /http\S+/.exec(panel.screen('-J'))[0]
    }
    await browse(await link())
    await panel.shows('✔ Connected')
    expect((await box.run(['call', 'notes', 'whoami'])).stdout).toContain('alice')

    panel.press('c')
    await panel.shows('Clear the sign-in of notes?')
    panel.press('y')
    const { url } = await browse(await link(), { account: 'bob', stopAtCallback: true })
    panel.paste(url)
    panel.press('Enter')
    await panel.shows('✔ Connected')
    expect((await box.run(['call', 'notes', 'whoami'])).stdout).toContain('bob')
  })

  test('runs a tool from its form, typed and checked by the schema, and asks first', async () => {
    const properties = {
      id: { type: 'string' },
      count: { type: 'integer' },
      order: { enum: ['asc', 'desc'] },
      dry: { type: 'boolean' },
      tags: { type: 'array', items: { enum: ['a', 'b'] } },
      note: { type: 'string' },
      limit: { type: 'number', default: 5 },
    }
    const _meta = { 'anthropic/requiresUserInteraction': true }
    const tool = { name: 'order_boats', inputSchema: { type: 'object', properties, required: ['id'] }, _meta }
    const { box, panel } = await connected(['--tools', JSON.stringify([tool])])
    await openTool(panel, 'order_boats')
    panel.press('C-s')
    await panel.shows('id is required', 'default: 5')
    panel.press('007', 'Enter', 'many', 'C-s')
    await panel.shows('count must be an integer')
    panel.press('C-u', '12345678901234567890', 'Tab', 'Right', 'Right', 'Tab', 'Right', 'Tab', 'Right', 'Space', 'Tab')
    panel.paste('q 漢\nline')
    panel.press('C-s')
    await panel.shows('Run this call?')
    panel.press('n')
    await panel.shows('was not run')
    expect(box.read('record')).not.toContain('tools/call')
    panel.press('q', 'C-s')
    await panel.shows('Run this call?')
    panel.press('y')
    await panel.shows('✔ Done')
    expect(box.read('record')).toContain(
      '{"id":"007","count":12345678901234567890,"order":"desc","dry":true,"tags":["b"],"note":"q 漢\\nline"}',
    )
  })

  test("puts a server's question to the person", async () => {
    const { panel } = await connected()
    await openTool(panel, 'elicit')
    panel.press('C-s')
    await panel.shows('srv asks', 'What is your name?')
    panel.press('Ada', 'Enter', 'Enter')
    expect(await panel.shows('✔ Done')).toContain('{"action":"accept","content":{"name":"Ada"}}')
    panel.press('q', 'C-s')
    await panel.shows('srv asks')
    panel.press('C-d')
    expect(await panel.shows('✔ Done')).toContain('{"action":"decline"}')
  })

  test('shows progress, and going back cancels the call', async () => {
    const { box, panel } = await connected()
    await openTool(panel, 'sleep')
    panel.press('60000', 'Tab', '600', 'C-s')
    await panel.shows(/Running \d+%/)
    panel.press('Escape')
    await expect.poll(() => box.read('record')).toContain('notifications/cancelled')
  })

  test('reads resources and templates, and gets prompts', async () => {
    const { box, panel } = await connected()
    panel.press('Enter', 'Tab')
    await panel.shows('test://greeting')
    panel.press('Enter')
    await panel.shows('✔ Done')
    panel.press('q', 'End', 'Enter', 'a/b', 'C-s')
    await panel.shows('test://items/a%2Fb', '✔ Done')
    panel.press('q', 'Escape')
    await panel.shows('[Resources 3]')
    panel.press('Tab', 'End', 'Enter', 'Ada', 'C-s')
    expect(await panel.shows('✔ Done')).toContain('Ada')
    expect(box.read('record')).toContain('"uri":"test://greeting"')
  })

  test('follows the configuration, and tells what is wrong with a server', async () => {
    const box = sandbox()
    const panel = panelIn(box, { env: { DB_PASSWORD: 'hunter2hunter2' } })
    await panel.shows('No servers are configured')
    box.configure({
      broken: stdioServer('--fail', 'cannot log in with ${DB_PASSWORD}'),
      empty: server(box, 'empty', '--no-builtins'),
      typeless: { url: 'http://127.0.0.1:1' },
    })
    const list = await panel.shows('Failed to connect', 'Connected, but no tools', '1 warning (w)', '[REDACTED]')
    panel.press('i')
    expect(list + (await panel.shows('Scope: user', /stderr +cannot log in/))).not.toContain('hunter2')
    panel.press('q', 'w')
    await panel.shows('"type"')
    box.configure({})
    await expect.poll(() => pidsOf(box, 'empty').map(isAlive)).toEqual([false])
  })

  test('holds 200 servers in 80×24, lines up wide names, and follows a resize', async () => {
    const box = sandbox()
    const names = Array.from({ length: 200 }, (_, n) => (n % 2 ? `s${n}-漢字の名前` : `s${n}-${'long'.repeat(n % 20)}`))
    box.configure(Object.fromEntries(names.map((name) => [name, { command: 'unused', disabled: true }])))
    const panel = panelIn(box)
    const rows = (await panel.shows('200 servers', '1/200')).split('\n').filter((row) => row.includes('⊘'))
    expect([rows.length, new Set(rows.map((row) => stringWidth(row.split('⊘')[0]))).size]).toEqual([14, 1])
    panel.press('End')
    await panel.shows('›s199-', '200/200')
    panel.resize(120, 40)
    await panel.shows('─'.repeat(118), 's170-', '›s199-')
    panel.resize(20, 5)
    await panel.shows('The panel needs')
    panel.resize(44, 12)
    expect((await panel.shows('›s199-', /^ ─{42}$/m, 'q quit')).trimEnd().split('\n')).toHaveLength(12)
    panel.type('/s42-')
    await panel.shows('›s42-', '1/1')
  })

  test("a server's escape codes never reach the terminal", async () => {
    const hostile = 'a\x1b]2;owned\x07b\x1b[?1049lc\x9b2J\u202e\rd'
    const inputSchema = {
      properties: { [hostile]: { description: hostile, enum: [hostile] }, b: { default: hostile } },
      required: ['b'],
    }
    const tool = {
      name: `odd${hostile}`,
      description: hostile,
      inputSchema,
      result: { content: [{ type: 'text', text: hostile }] },
    }
    const { box, panel } = await connected([
      '--tools',
      JSON.stringify([tool]),
      '--name',
      hostile,
      '--instructions',
      hostile,
    ])
    panel.tmux('pipe-pane', `cat >'${box.at('bytes')}'`)
    panel.press('i', 'End')
    await panel.shows('Instructions')
    panel.press('q')
    await openTool(panel, 'odd')
    panel.press('Tab', 'Right', 'C-s')
    await panel.shows('✔ Done')
    await until(() => existsSync(box.at('bytes')) && box.read('bytes').includes('Done'))
    const ours = /^\[(\d+;1H|K|\d+m|\?7[hl]|\?2026[hl])/
    const rest = box
      .read('bytes')
      .split('\x1b')
      .slice(1)
      .map((part) => (ours.test(part) ? part : `\x1b${part}`))
    expect(rest.filter((part) => /[\p{Cc}\u202e]/u.test(part))).toEqual([])
  })

  const CRASH = "data:text/javascript,process.on('SIGUSR2', () => { throw new Error('crashed on purpose') })"
  test.each([
    ['q', 0, (panel) => panel.press('q')],
    ['Ctrl-C', 130, (panel) => panel.press('Enter', 'C-c')],
    ['SIGTERM', 143, (panel) => process.kill(panel.pid(), 'SIGTERM')],
    ['a crash', 1, (panel) => process.kill(panel.pid(), 'SIGUSR2')],
  ])('%s restores the terminal and ends the servers', async (how, code, end) => {
    const { box, panel } = await connected(['--linger'], { nodeFlags: ['--import', CRASH] })
    end(panel)
    const screen = await panel.shows('the shell was here', `exit code ${code}`)
    expect([panel.modes(), pidsOf(box).map(isAlive)]).toEqual([RESTORED, [false]])
    expect([screen.includes('STATUS'), screen.includes('crashed on purpose')]).toEqual([false, how === 'a crash'])
  })

  test('closing the terminal ends the panel and its servers', async () => {
    const { box, panel } = await connected(['--linger'])
    panel.tmux('new-window', 'cat', ';', 'kill-window', '-t', ':0')
    await expect.poll(() => [panel.pid(), ...pidsOf(box)].map(isAlive)).toEqual([false, false])
  })
})
