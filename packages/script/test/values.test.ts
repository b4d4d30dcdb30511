import { RawJson, stringify } from '@mcpmoor/raw-json'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { createSandbox } from '../src/index.ts'

const sandbox = createSandbox()
afterAll(() => sandbox.close())
const RUNS = { seed: 13, numRuns: 150 }

const unit = fc.oneof(
  fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)),
  fc.constantFrom('"', '\\', '\0', '\ufeff', '\u2028', '\ud800', '\udc00', '😀', '12345678901234567890', '$1'),
)
const string = fc.string({ unit })
const bigInteger = fc
  .tuple(fc.bigInt({ min: 0n, max: 10n ** 60n }), fc.constantFrom(1n, -1n))
  .map(([size, sign]) => (2n ** 53n + size) * sign)
// A larger whole double is written with all its digits, and so is a big integer to whoever reads it.
const number = fc.oneof(
  fc.maxSafeInteger(),
  fc.double({ noNaN: true, noDefaultInfinity: true }).filter((n) => Math.abs(n) < 2 ** 53 || Math.abs(n) >= 1e21),
)
const { value: anyValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(string, bigInteger, number, fc.boolean(), fc.constant(null)),
    fc.array(tie('value')),
    fc.dictionary(fc.oneof(string, fc.constantFrom('__proto__', 'then', 'constructor')), tie('value')),
  ),
}))

/** Runs `code` with a tool `get` that gives this result, and notes the arguments that `put` gets. */
async function pass(code: string, result: object) {
  let put: string | undefined
  const { value, error } = await sandbox.run(code, {
    async call({ tool }, args) {
      if (tool === 'put') put = args.text
      return RawJson.from(result)
    },
  })
  expect(error).toBeUndefined()
  return { put, returned: value?.text }
}

test.each([
  ['structured content', 'await tools.s.get()', (json: string) => ({ structuredContent: RawJson.parse(json) })],
  ['JSON text', 'await tools.s.get()', (text: string) => ({ content: [{ type: 'text', text }] })],
  [
    "a string that the script's JSON functions read and write",
    'JSON.parse(JSON.stringify(JSON.parse((await tools.s.get()).json), null, 2))',
    (json: string) => ({ structuredContent: { json } }),
  ],
])('any value in %s reaches a tool and the caller unchanged', async (_, expression, resultOf) => {
  const property = fc.asyncProperty(anyValue, async (value) => {
    const json = stringify({ value })
    const code = `const got = ${expression}; await tools.s.put(got); return got`
    const { put, returned } = await pass(code, resultOf(json))
    expect(put).toBe(json)
    expect(returned).toBe(json)
  })
  await fc.assert(property, RUNS)
})

test('a big integer is a bigint that can be computed with', async () => {
  const property = fc.asyncProperty(bigInteger, async (id) => {
    const { returned } = await pass('return (await tools.s.get()).id + 1n', { structuredContent: { id } })
    expect(returned).toBe(String(id + 1n))
  })
  await fc.assert(property, RUNS)
})

test('a string has the same code units inside, also when JSON holds them unescaped', async () => {
  const property = fc.asyncProperty(string, async (text) => {
    const json = JSON.stringify({ text }).replace(/\\\\|\\u(d...)/g, (all, hex) =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : all,
    )
    const code = 'return (await tools.s.get()).text.split("").map((unit) => unit.charCodeAt(0))'
    const { returned } = await pass(code, { structuredContent: RawJson.parse(json) })
    expect(returned).toBe(JSON.stringify(text.split('').map((unit) => unit.charCodeAt(0))))
  })
  await fc.assert(property, RUNS)
})

test('the edges of the safe integers, and negative zero, stay as they are', async () => {
  const json = '[9007199254740991,9007199254740992,-9007199254740993,-0,0.30000000000000004]'
  const result = { structuredContent: RawJson.parse(json) }
  expect((await pass('return tools.s.get()', result)).returned).toBe(json)
})
