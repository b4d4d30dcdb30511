import { McpmoorError } from '@mcpmoor/diagnostics'
import { RawJson } from '@mcpmoor/raw-json'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createSandbox, failureReport, type ScriptLimits, type ScriptTools } from '../src/index.ts'

const text = (text: string) => ({ type: 'text', text })
const aborted = (signal: AbortSignal) =>
  new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(new Error('aborted'))))

const tools: ScriptTools = {
  async call({ tool }, args, signal) {
    if (tool === 'hang') return aborted(signal)
    if (tool === 'denied') throw new McpmoorError('denied', 'not approved', { hint: 'ask' })
    if (tool === 'fail') return RawJson.from({ content: [text('no such row')], isError: true })
    return tool === 'raw' ? args : RawJson.from({ content: [], structuredContent: args })
  },
}

function open(limits?: Partial<ScriptLimits>) {
  const sandbox = createSandbox(limits)
  onTestFinished(() => sandbox.close())
  return sandbox
}
const run = (code: string, limits?: Partial<ScriptLimits>) => open(limits).run(code, tools)

test('TypeScript runs, logs and returns', async () => {
  const { value, logs } = await run(`#!/usr/bin/env -S mcpmoor run
    interface Row { n: number }
    enum Kind { A, B }
    const seen = new Set<number>([Kind.B])
    const row = (await tools.db.echo({ n: 2 })) as Row
    console.log('row', row, 5n, new Error('x'))
    return { sum: row.n + 1, seen, byName: new Map([['a', 1]]) } // the end`)
  expect(value?.text).toBe('{"sum":3,"seen":[1],"byName":{"a":1}}')
  expect(logs).toEqual(['row {"n":2} 5 Error: x'])
})

test.each([
  [{ content: [text('x')], structuredContent: { a: 1 } }, { a: 1 }],
  [{ content: [text(' [1]\n')] }, [1]],
  [{ content: [text('one'), text('two')] }, 'one\ntwo'],
  [{ content: [text('{"a":1}'), text('{"a":2}')] }, [{ a: 1 }, { a: 2 }]],
  [{ content: [{ type: 'image', data: 'AA==' }] }, [{ type: 'image', data: 'AA==' }]],
  [{ content: [] }, ''],
])('the result %j is the value %j', async (result, expected) => {
  expect((await run(`return tools.s.raw(${JSON.stringify(result)})`)).value?.value).toEqual(expected)
})

test('a script reaches nothing of the process, or of an earlier script', async () => {
  const sandbox = open()
  await sandbox.run('globalThis.left = 1; Object.prototype.left = 1', tools)
  const names = ['left', 'process', 'require', 'fetch', 'WebAssembly', 'std', 'os']
  const { value } = await sandbox.run(
    `const global = console.log.constructor('return this')()
     return ${JSON.stringify(names)}.filter((name) => name in global)`,
    tools,
  )
  expect(value?.value).toEqual([])
  expect((await sandbox.run('await import("node:fs")', tools)).error?.message).toContain('could not load module')
})

test('runs on one thread draw different random numbers', async () => {
  const sandbox = open()
  const drawn: number[] = []
  for (let n = 0; n < 3; n++)
    drawn.push(...((await sandbox.run('return Array.from({ length: 100 }, Math.random)', tools)).value?.value as []))
  expect(new Set(drawn).size).toBe(300)
  expect(Math.min(...drawn)).toBeGreaterThanOrEqual(0)
  expect(Math.max(...drawn)).toBeLessThan(1)
})

test('however a script ends, it leaves nothing to the next on its thread', async () => {
  const sandbox = open({ computeMs: 2000, memoryBytes: 32 * 2 ** 20 })
  const probe = `let depth = 0
    try { (function down() { depth++; down() })() } catch {}
    return [depth, new Uint8Array(5e6).includes(7), await tools.s.echo({ a: [1].map(String) })]`
  const { value } = await sandbox.run(probe, tools)
  for (const code of [
    'Array.prototype.map = JSON.parse = null; globalThis.kept = new Uint8Array(8e6).fill(7)',
    'tools.s.echo().then(() => console.log(1)); setTimeout(() => {}, 1); await 0; throw 1',
    'const all = []; for (;;) all.push({ n: all.length })',
    'JSON.parse("[".repeat(1e6))',
    'eval("(".repeat(1e5))',
    'let a = []; for (let n = 0; n < 1e5; n++) a = [a]; return a',
    'function down() { try { console.log(1) } finally { down() } } down()',
  ]) {
    await sandbox.run(code, tools)
    expect((await sandbox.run(probe, tools)).value?.text, code).toBe(value?.text)
  }
  expect(value?.value).toEqual([expect.any(Number), false, { a: ['1'] }])
})

describe('a failure', () => {
  test.each([
    ['type A = {\n  a: 1\n}\nconst a: any = null\na.b', 5, "TypeError: cannot read property 'b' of null"],
    ['const a = 1\r\nconst = 2', 2, 'SyntaxError'],
    ['if (true) {\n  1', 2, 'SyntaxError'],
    ['let a\nlet a', 2, 'SyntaxError'],
    ['\nawait Promise.all([\n  tools.s.fail(),\n])', 3, 's.fail failed: no such row'],
    ['\nJSON.parse("{")', 2, 'SyntaxError'],
    ['\n\nfunction f() { f() }\nf()', 3, 'stack overflow'],
    ['\nawait tools.s.echo({ a: NaN })', 2, '"a" is NaN'],
    ['\nawait tools.s.echo("a")', 2, 'takes one object'],
    ['\nawait load("a")', 2, 'not available'],
    ['return { rows: tools.s.echo() }', 1, 'not awaited'],
    ['throw "plain"', 1, 'plain'],
    ['await new Promise(() => {})', 1, 'nothing can settle'],
    ['await new Promise(() => setTimeout(() => null.a))', 1, 'TypeError'],
  ])('of %j has its line and cause', async (code, line, cause) => {
    const { error } = await run(code)
    expect(error?.message).toContain(cause)
    expect(error?.line).toBe(line)
  })

  test('tells what became of each call', async () => {
    const code = `await tools.s.echo({ a: 1 })\nawait tools.s.fail().catch(() => {})\ntools.s.hang()\nawait tools.s.denied()`
    const { error, calls } = await run(code)
    expect(error?.code).toBe('denied')
    expect(failureReport(code, error!, calls)).toEqual([
      'The script failed at line 4: not approved; ask',
      '  4 | await tools.s.denied()',
      'Its calls, none of which was undone:',
      '  1. s.echo({"a":1}): done',
      '  2. s.fail({}): failed',
      '  3. s.hang({}): cut off, may have run',
      '  4. s.denied({}): not run',
    ])
  })

  test("has no code of the script's own making", async () => {
    expect((await run('throw Object.assign(new Error("x"), { code: "ENOENT" })')).error?.code).toBeUndefined()
  })
})

describe('limits', () => {
  const small = { computeMs: 1000, memoryBytes: 32 * 2 ** 20, calls: 5, valueChars: 1000 }

  test.each([
    ['for (;;);', 'computed for more than 1 s'],
    ['for (;;) try { await (async () => { for (;;); })() } catch {}', 'computed for more'],
    ['for (;;) await 0', 'computed for more'],
    ['/(a+)+$/.test("a".repeat(99) + "b")', 'computed for more'],
    ['Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)', 'computed for more'],
    ['const all = []; for (;;) try { all.push(new Uint8Array(1e6)) } catch {}', 'over 32 MiB of memory'],
    ['for (;;) await tools.s.echo().catch(() => {})', 'more than 5 calls'],
    ['return "x".repeat(1000)', 'returned over 1000 characters'],
    ['await tools.s.echo({ a: "x".repeat(1000) })', 'over 1000 characters'],
  ])('stop %j, and the next script runs', async (code, cause) => {
    const sandbox = open({ ...small, ...(cause.startsWith('computed') || { computeMs: 30_000 }) })
    expect((await sandbox.run(code, tools)).error).toMatchObject({
      code: 'limit-exceeded',
      message: expect.stringContaining(cause),
    })
    expect((await sandbox.run('return 1', tools)).value?.value).toBe(1)
  })

  test('tell the line of the call that was one too many', async () => {
    expect((await run('let n = 0\n\nwhile (true) await tools.s.echo()', small)).error?.line).toBe(3)
  })

  test('stop a script whose result does not fit its memory', async () => {
    const call = async () => RawJson.from({ content: [text('x'.repeat(40e6))] })
    expect((await open(small).run('await tools.s.big()', { call })).error?.message).toContain('32 MiB of memory')
  })

  test('do not count waiting as computing', async () => {
    const code = 'await new Promise((resolve) => setTimeout(resolve, 1200)); return 1'
    expect((await run(code, small)).value?.value).toBe(1)
  })

  test('end a script that waits for ever', async () => {
    expect((await run('await tools.s.hang()', { totalMs: 300 })).error?.message).toContain('took more than')
  })

  test('cut the log, and let the script finish', async () => {
    const { value, logs } = await run('for (let n = 0; n < 99; n++) console.log(n); return 1', { logLines: 2 })
    expect(logs).toEqual(['0', '1', expect.stringContaining('The log ends here')])
    expect(value?.value).toBe(1)
  })

  test('hold calls that run side by side to their number', async () => {
    let [open_, most] = [0, 0]
    const call: ScriptTools['call'] = async (...params) => {
      most = Math.max(most, ++open_)
      await expect.poll(() => most).toBe(3)
      open_--
      return tools.call(...params)
    }
    const code = 'return Promise.all([1, 2, 3, 4, 5, 6, 7].map(async (n) => (await tools.s.echo({ n })).n))'
    expect((await open({ parallelCalls: 3 }).run(code, { call })).value?.value).toEqual([1, 2, 3, 4, 5, 6, 7])
    expect(most).toBe(3)
  })

  test('make further scripts wait their turn', async () => {
    const sandbox = open({ parallelScripts: 1 })
    const outcomes = await Promise.all([1, 2, 3].map((n) => sandbox.run(`return ${n}`, tools)))
    expect(outcomes.map(({ value }) => value?.value)).toEqual([1, 2, 3])
  })
})

test('an endless script holds up no other, and can be cancelled', async () => {
  const sandbox = open()
  const controller = new AbortController()
  const logs: string[] = []
  const options = { signal: controller.signal, onLog: (text: string) => logs.push(text) }
  const endless = sandbox.run('console.log("in"); for (;;);', tools, options)
  await expect.poll(() => logs).toEqual(['in'])
  expect((await sandbox.run('return tools.s.echo({ a: 1 })', tools)).value?.value).toEqual({ a: 1 })
  controller.abort()
  expect((await endless).error?.code).toBe('cancelled')
})

test('closing cancels the calls that are under way', async () => {
  const sandbox = open()
  let seen: AbortSignal | undefined
  const outcome = sandbox.run('await tools.s.hang()', { call: (_, __, signal) => aborted((seen = signal)) })
  await expect.poll(() => seen).toBeDefined()
  sandbox.close()
  expect((await outcome).calls).toMatchObject([{ status: 'unknown' }])
  expect(seen?.aborted).toBe(true)
})

test('calls that were not awaited run to their end, and their failure is told', async () => {
  const { calls, logs } = await run('[1].forEach(async () => { await tools.s.echo(); await tools.s.fail() })')
  expect(calls.map(({ status }) => status)).toEqual(['done', 'failed'])
  expect(logs).toEqual(['A call that was not awaited failed: s.fail failed: no such row'])
})
