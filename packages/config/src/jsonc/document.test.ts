import fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { parseJsonc, parseJsoncObject, valueAt } from './document.ts'

test.each([
  ['\ufeff{\r\n"a": 1\r\n}\r\n', { a: 1 }, []],
  ['// one\n{"a": /* two */ "b//c /* d */ e,}"} // three', { a: 'b//c /* d */ e,}' }, ['comments']],
  ['{"a": [1, 2,], }', { a: [1, 2] }, ['trailing commas']],
  ['{"a": 1, /* x */ // y\r /* z */ }', { a: 1 }, ['comments', 'trailing commas']],
  ['{"a": "\\\\", /**/ "b": 2}', { a: '\\', b: 2 }, ['comments']],
  ['', undefined, []],
  ['\ufeff // nothing yet\n', undefined, ['comments']],
])('reads %j', (text, value, extras) => {
  expect(parseJsonc(text).document).toMatchObject({ value, extras })
})

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', 3, 3, 'a comma'],
  ['{\n  "a": "C:\\Users"\n}', 2, 8, 'backslash'],
  ["{ 'a': 1 }", 1, 3, 'single quote'],
  ['{ “a”: 1 }', 1, 3, 'curly quote'],
  ['{\u00a0"a": 1}', 1, 2, 'no-break space'],
  ['\ufeff{ a: 1 }', 1, 3, 'key in double quotes'],
  ['{"a": {"b": 1}', 1, 15, 'ends before'],
  ['{"a": "hunter2', 1, 7, 'not closed'],
  ['{} /* open', 1, 4, 'comment is not closed'],
  ['{,}', 1, 2, 'missing'],
  ['{"a": [1,,]}', 1, 10, 'missing'],
  ['"mcpServers": {}', 1, 13, 'more text'],
  ['{\n<<<<<<< HEAD\n}', 2, 1, 'merge conflict'],
])('names the place and the cause of the fault in %j', (text, line, column, words) => {
  const { problem } = parseJsonc(text, 'f.json')
  expect(problem).toMatchObject({ file: 'f.json', line, column, message: expect.stringContaining(words) })
  expect(JSON.stringify(problem)).not.toContain('hunter2')
})

test('refuses nesting past the limit, whole or cut off', () => {
  expect(parseJsonc('['.repeat(200) + ']'.repeat(200)).problem).toBeUndefined()
  expect(parseJsonc('['.repeat(1e6)).problem?.code).toBe('too-deep')
  expect(parseJsonc(`{"a": x/ ${'['.repeat(1e6)}`).problem?.code).toBe('invalid-json')
})

test('a file must hold an object', () => {
  expect(parseJsoncObject('\n[]').problem).toMatchObject({ code: 'not-an-object', line: 2 })
})

test('finds the key that counts, and the repeated ones', () => {
  const { document } = parseJsonc('{\n"a": {"b": 1},\n"\\u0061": {\n  "b": 2 } }')
  expect(document.positionOf(['a', 'b'])).toEqual({ line: 4, column: 3 })
  expect(document.positionOf(['a', 'absent'])).toEqual({ line: 3, column: 1 })
  expect(document.repeatedKeys([])).toEqual(['a'])
})

test('an inherited name is no key', () => {
  expect(valueAt({}, ['constructor'])).toBeUndefined()
  expect(valueAt(JSON.parse('{"__proto__": 1}'), ['__proto__'])).toBe(1)
})

test('agrees with jsonc-parser on any run of tokens, and on where it goes wrong', () => {
  const token = fc.constantFrom(
    '{',
    '}',
    '[',
    ']',
    ',',
    ':',
    '"a"',
    '"\\""',
    '1',
    ' ',
    '\n',
    '//',
    '/*',
    '*/',
    '/',
    '"a":',
  )
  const check = (tokens) => {
    const text = `[${tokens.join('')}]`
    const errors = []
    const expected = parse(text, errors, { allowTrailingComma: true })
    const { document, problem } = parseJsonc(text)
    expect(document?.value).toEqual(errors.length > 0 ? undefined : expected)
    if (problem && !/[\n/]|,\s*[\]}]/.test(text)) expect(problem.column).toBe(errors[0].offset + 1)
  }
  fc.assert(fc.property(fc.array(token, { maxLength: 7 }), check), { seed: 1, numRuns: 5000 })
})
