import { RawJson } from '@mcpmoor/raw-json'
import { afterAll, expect, test } from 'vitest'
import { createSandbox, failureReport, type ScriptTools } from '../src/index.ts'

const sandbox = createSandbox({ memoryBytes: 32 * 2 ** 20 })
afterAll(() => sandbox.close())

const tools: ScriptTools = {
  call: async ({ tool }) => RawJson.from({ content: [{ type: 'text', text: tool }] }),
  describe: async ({ server, tool }) => (server ? `${tool} of ${server}` : Promise.reject(new Error('unknown'))),
}
const run = (code: string) => sandbox.run(code, tools)

test.each([
  '```js\nreturn tools.s.t()\n```',
  '\n```typescript\r\nconst a: string = await tools.s.t()\r\nreturn a\r\n```\n',
  'async () => { return tools.s.t() }',
  'async (tools) => tools.s.t();',
  '(async function () { return tools.s.t() })',
  'async function job(): Promise<string> { return tools.s.t() }',
  'const name = "t"\nconst main = async () => tools.s[name]() // the script',
  'async function job() { await new Promise((go) => setTimeout(go, 1)); return tools.s.t() }\njob();',
  'async function main() { return tools.s.t() }\nawait main().catch(console.error)',
  ';(async () => { return tools.s.t() })()',
  'export default async function () { return tools.s.t() }',
  'export default async () => tools.s.t();',
  'const job = () => tools.s.t()\nexport default job',
  'export async function main() { return tools.s.t() }',
  'return tools.s.t.call(null, {})',
])('%j makes its call once, and returns its value', async (code) => {
  const { value, error, calls } = await run(code)
  expect(error).toBeUndefined()
  expect(value?.value).toBe('t')
  expect(calls).toHaveLength(1)
})

test.each([
  ['await tools.s.t()', 1],
  ['tools.s.t().catch(() => {})', 1],
  ['function drop(id) { return tools.s.t({ id }) }', 0],
  ['await main()\nasync function main() { return tools.s.t() }', 1],
  ['console.log(1)\nfunction unused() { return tools.s.t() }', 0],
])('%j returns nothing, after %i calls', async (code, count) => {
  const { value, error, calls } = await run(code)
  expect(error).toBeUndefined()
  expect(value).toBeUndefined()
  expect(calls).toHaveLength(count)
})

test.each([
  ['```js\n\nnull.a\n```', 3, 'TypeError'],
  ['async function main() {\n  await tools.s.t()\n  null.a\n}\nmain()', 3, 'TypeError'],
  ['\ntools.s.t().then(() => null.a)', 2, 'TypeError'],
  ['\nimport fs from "node:fs"', 2, 'cannot import'],
  ['try {\n  if (true)\n    throw { status: 5 }\n} finally {\n  console.log(1)\n}', 3, '{"status":5}'],
  ['\nawait Promise.reject("no")', 2, 'no'],
  ['const a = {}\na.a = a\nreturn a', 3, 'circular'],
  ['const all = []\nfor (;;)\n  all.push({ n: all.length })', 3, 'memory'],
  ['\nreturn Object.keys(tools)', 2, 'search(query)'],
])('%j fails at line %i', async (code, line, cause) => {
  const { error } = await run(code)
  expect(error?.message).toContain(cause)
  expect(error?.line).toBe(line)
})

test('a script that runs out of time fails at the line of its loop', async () => {
  const limited = createSandbox({ computeMs: 2000 })
  const { error } = await limited.run('for (let n = 0; n < 9; n++) {}\nawait tools.s.t()\nwhile (true) {}', tools)
  await limited.close()
  expect(error).toMatchObject({ line: 3, message: expect.stringContaining('computed for more') })
})

test.each([
  ['"use strict"\nreturn (function () { return typeof this })()', 'undefined'],
  ['let n = 0;a:for(;n<5;)for(;;)if(++n)continue a;do n++;while(n<7);switch(n){case 7:n++}return n', 8],
  ['let n = 0; if (n) for (;;) n++; else while (n < 2) n++\nreturn n', 2],
  ['try { throw"a" } catch (thrown) { return thrown }', 'a'],
  ['return String(() => { if (a) throw 1; return 2 })', '() => { if (a) throw 1; return 2 }'],
  ['return tools.s.users.list()', 'users.list'],
  ['return [await describe("s.t"), await describe("tools.s.t")]', ['t of s', 't of s']],
  ['return [/a/g, new Uint8Array([1, 2]), new ArrayBuffer(1)]', ['/a/g', [1, 2], [0]]],
])('%j gives %j', async (code, expected) => {
  expect((await run(code)).value?.value).toEqual(expected)
})

test.each([
  ['const a = { n: NaN }; a.own = new Set([a]); console.log(a)', '{"n":"NaN","own":["[circular]"]}'],
  ['const a = {}; console.log([a, a])', '[{},{}]'],
  ['console.table([{ a: 1 }])', '[{"a":1}]'],
  ['console.dir({ a: 1 }, { depth: null })', '{"a":1}'],
  ['console.assert(true, "a"); console.assert(false, "b")', 'Assertion failed b'],
  ['console.log(tools.s)', '[function]'],
])('%j logs %j', async (code, line) => {
  expect((await run(code)).logs).toEqual([line])
})

test('a hyphen in a name is explained', async () => {
  const code = 'return tools.s.get-sum()'
  expect(failureReport(code, (await run(code)).error!, []).join()).toContain('Write a hyphen')
})
