import { isAlive, readPids, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { existsSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { hasTerminal, inTerminal, KEYS } from './pseudo-terminal.js'

function boxWith(...flags) {
  const box = sandbox()
  box.configure({ srv: stdioServer('--record', box.at('record'), '--pidfile', box.at('pids'), ...flags) })
  return box
}
const eliciting = (params) => ['call', 'srv', 'elicit', '--args', JSON.stringify({ params })]
const lastReply = (box) => JSON.parse(box.read('record').trim().split('\n').at(-1)).result

describe.skipIf(!hasTerminal)('on a terminal', () => {
  test("a server's escape codes do not reach it", async () => {
    const hostile = 'a\x1b]0;title\x07b\x1b[2Jc\x9b2J\u202ed'
    const tool = { name: 'odd', description: hostile, result: { content: [{ type: 'text', text: hostile }] } }
    const box = boxWith('--tools', JSON.stringify([tool]))
    for (const args of [
      ['call', 'srv', 'odd'],
      ['call', 'srv', 'odd', '--json'],
      ['tools', 'srv', 'odd'],
      ['get', 'srv'],
    ]) {
      const { code, raw } = await inTerminal(box, args, { env: { TERM: 'dumb' } }).ended
      expect([code, [...'\x1b\x07\x9b\u202e'].filter((mark) => raw.includes(mark))]).toEqual([0, []])
    }
  })

  test('there is colour, unless NO_COLOR is set', async () => {
    const box = boxWith()
    expect((await inTerminal(box, ['list']).ended).raw).toContain('\x1b[32m✔ Connected')
    expect((await inTerminal(box, ['list'], { env: { NO_COLOR: '1' } }).ended).raw).not.toMatch(/\[\d+m/)
  })

  test("a long call shows the server's progress, and Ctrl-C ends it", async () => {
    const box = boxWith()
    const terminal = inTerminal(box, ['call', 'srv', 'sleep', 'ms=60000', 'steps=600'])
    await terminal.answer('Calling sleep: ', KEYS.interrupt)
    expect([(await terminal.ended).code, readPids(box.at('pids')).map(isAlive)]).toEqual([130, [false]])
  })

  test.each([
    ['y', 0, true],
    [KEYS.enter, 4, false],
    [KEYS.interrupt, 1, false],
    [KEYS.endOfInput, 1, false],
  ])('a call under an ask rule is shown, and the answer %j gives exit code %i', async (key, code, ran) => {
    const box = boxWith()
    box.write('~/.claude/settings.json', { permissions: { ask: ['mcp__srv__echo'] } })
    const terminal = inTerminal(box, ['call', 'srv', 'echo', 'text=hi'])
    await terminal.answer('Run this call?', key)
    expect(await terminal.ended).toMatchObject({ code, screen: expect.stringContaining('"text": "hi"') })
    expect(box.read('record').includes('tools/call')).toBe(ran)
  })

  test('a question stays out of a redirected result', async () => {
    const box = boxWith()
    box.write('~/.claude/settings.json', { permissions: { ask: ['mcp__srv'] } })
    const terminal = inTerminal(box, ['call', 'srv', 'echo', 'text=hi'], { redirect: '> result' })
    await terminal.answer('Run this call?', 'y')
    expect([(await terminal.ended).code, box.read('result')]).toEqual([0, 'hi'])
  })

  test('add asks before it shares a secret, and by default stores it', async () => {
    const box = sandbox()
    const terminal = inTerminal(box, ['add', '-s', 'project', '-e', 'API_KEY=x4Kq9Lm2Vb7Rt5Yw8Zc3', 'n', 'true'])
    await terminal.answer('env.API_KEY looks like a secret', KEYS.enter)
    expect((await terminal.ended).code).toBe(0)
    expect(readFileSync(box.at('.mcp.json'), 'utf8')).toMatch(/"API_KEY": "\$\{\w+\}"/)
  })

  test("a server's form is filled in, checked and sent", async () => {
    const box = boxWith()
    const properties = {
      age: { type: 'integer', title: 'Age' },
      colour: {
        title: 'Colour',
        oneOf: [
          { const: '#f00', title: 'Red' },
          { const: '#0f0', title: 'Green' },
        ],
      },
      sure: { type: 'boolean', title: 'Sure', default: true },
      days: { type: 'array', title: 'Days', items: { enum: ['Mon', 'Tue'] }, default: ['Tue'] },
      note: { type: 'string', title: 'Note' },
    }
    const terminal = inTerminal(
      box,
      eliciting({ message: 'About you', requestedSchema: { type: 'object', properties, required: ['age', 'colour'] } }),
    )
    await terminal.answer('Age', `x${KEYS.enter}`)
    await terminal.answer('age must be an integer', `\x7f42${KEYS.enter}`)
    await terminal.answer('Green', KEYS.down + KEYS.enter)
    for (const question of ['Sure', 'Days', 'Note', 'Send these answers']) await terminal.answer(question, KEYS.enter)
    expect((await terminal.ended).screen).toContain('srv asks: About you')
    expect(lastReply(box)).toEqual({
      action: 'accept',
      content: { age: 42, colour: '#0f0', sure: true, days: ['Tue'] },
    })
  })

  test('a link is shown first, and reaches the browser whole', async () => {
    const box = boxWith()
    const BROWSER = box.write('browser', '#!/bin/sh\nprintf "%s\\n" "$1" > opened\n', { mode: 0o755 })
    const url = 'http://127.0.0.1:9/pay?a=1&b=$(id);c'
    const terminal = inTerminal(box, eliciting({ mode: 'url', message: 'Pay', url, elicitationId: '1' }), {
      env: { BROWSER },
    })
    await terminal.answer('Open this page of 127.0.0.1:9', 'y')
    expect((await terminal.ended).screen).toContain(url)
    expect(await until(() => existsSync(box.at('opened')) && box.read('opened'))).toBe(`${url}\n`)
    expect(lastReply(box)).toEqual({ action: 'accept' })
  })

  test('a link that is no web page is refused unasked', async () => {
    const box = boxWith()
    await inTerminal(box, eliciting({ mode: 'url', message: 'Run', url: `file://${box.project}`, elicitationId: '1' }))
      .ended
    expect(box.read('record')).toContain('must be http or https')
  })

  test('approve asks about each pending server', async () => {
    const box = sandbox()
    box.write('.mcp.json', { mcpServers: { one: stdioServer(), two: stdioServer() } })
    const terminal = inTerminal(box, ['approve'])
    await terminal.answer('Let "one" run?', 'y')
    await terminal.answer('Let "two" run?', 'n')
    expect((await terminal.ended).screen).toContain(process.execPath)
    expect((await box.run(['list', '--json'])).json.servers.map(({ status }) => status)).toEqual([
      'connected',
      'pending',
    ])
  })
})
