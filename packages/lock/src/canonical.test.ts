import { expect, test } from 'vitest'
import { canonical, visible } from './canonical.ts'
import { changesBetween } from './changes.ts'
import { judgeBy, readRecord } from './definitions.ts'
import { masker } from './masks.ts'

test.each([
  ['{"a":1,"b":{"c":2,"d":3}}', '{\r\n "b" : {"d":3, "c":2},\t"a":1 }'],
  [
    '{"required":["a","b"],"enum":[1,"x"],"type":["null","string"]}',
    '{"required":["b","a"],"enum":["x",1],"type":["string","null"]}',
  ],
  ['{"properties":{"default":{"anyOf":[{"a":1},{"b":1}]}}}', '{"properties":{"default":{"anyOf":[{"b":1},{"a":1}]}}}'],
  ['{"dependentRequired":{"a":["b","c"]}}', '{"dependentRequired":{"a":["c","b"]}}'],
  ['{"arguments":[{"name":"a"},{"name":"b"}]}', '{"arguments":[{"name":"b"},{"name":"a"}]}'],
  ['[1000,1,0,0.015,9007199254740993,1e400]', '[1e3,1.0,-0.0,15E-3,9007199254740993.00,10e399]'],
  ['"é/😀"', '"\\u00e9\\/\\ud83d\\ude00"'],
])('%s is the same as %s', (one, other) => {
  expect(canonical(other)).toBe(canonical(one))
  expect(canonical(canonical(other))).toBe(canonical(one))
})

test.each([
  ['9007199254740993', '9007199254740992'],
  ['0.10000000000000000001', '0.1'],
  ['"1"', '1'],
  ['"a b"', '"a\u00a0b"'],
  ['{"prefixItems":[1,2]}', '{"prefixItems":[2,1]}'],
  ['{"default":{"required":[1,2]}}', '{"default":{"required":[2,1]}}'],
  ['{"description":"hidden","description":"a"}', '{"description":"a"}'],
  ['{"__proto__":1}', '{}'],
])('%s differs from %s', (one, other) => expect(canonical(one)).not.toBe(canonical(other)))

test('any depth is read, and layout still does not count', () => {
  const nested = (gap) => `${`[${gap}`.repeat(50_000)}"a b"${']'.repeat(50_000)}`
  expect(canonical(nested('\n'))).toBe(nested(''))
})

test('every kind of invisible character is spelled out', () => {
  expect(visible('a\u200b\u202e\u{e0041}\ufe0f\u3164\u00a0\x1b é')).toBe(
    'a\\u200b\\u202e\\udb40\\udc41\\ufe0f\\u3164\\u00a0\\u001b é',
  )
})

test('secrets and folders are masked, and the lock then fits another machine', () => {
  const tool = (description) => JSON.stringify({ name: 'a', description })
  const on = (secret, home) => masker({ secrets: [secret, 'postgres'], folders: { home, project: `${home}/work` } })
  const first = tool('Key k-1234567890 in /home/user/work/x, as in /home/user; a postgres table')
  const { definition } = judgeBy(readRecord('{}'))('tools', first, on('k-1234567890', '/home/user'))
  expect(definition).toBe(tool('Key ${secret} in ${project}/x, as in ${home}; a ${secret} table'))

  expect(masker({ secrets: [], folders: { package: '/c/packages' } })('/c/packages/npm-a1B2c3/x')).toBe('${package}/x')

  const other = masker({ secrets: ['k-0987654321'], folders: { home: '/Users/b', project: '/srv/w' } })
  const change = (text) => judgeBy(readRecord(`{"tools":[${definition}]}`))('tools', tool(text), other).change
  expect(change('Key k-0987654321 in /srv/w/x, as in /home/user; a postgres table')).toBeUndefined()
  expect(change('Key k-0987654321 in /srv/w/x, as in /home/user; a very odd table')).toBe('changed')
  expect(change('Key k-0987654321 in /Users/b/.ssh/x, as in /home/user; a postgres table')).toBe('changed')
})

test.each([
  ['ab/cd+ef=12', 'at ?key=ab%2Fcd%2Bef%3D12', 'at ?key=${secret}'],
  ['user:sesame', 'Basic dXNlcjpzZXNhbWU=', 'Basic ${secret}'],
  ['pass"word', '{"key":"pass\\"word"}', '{"key":"${secret}"}'],
  ['hunter2', 'db://me:hunter2@host', 'db://me:${secret}@host'],
  ['public', 'the public schema', 'the public schema'],
])('with the secret %s, %s is locked as %s', (secret, text, masked) =>
  expect(masker({ secrets: [secret], folders: {} })(text)).toBe(masked),
)

test('a short secret that a description holds by chance is no change on another machine', () => {
  const judge = judgeBy(readRecord('{"instructions":["Gives a ${secret} digest."]}'))
  const change = (text) => judge('instructions', JSON.stringify(text), String).change
  expect([change('Gives a sha256 digest.'), change('Gives a no bad digest.')]).toEqual([undefined, 'changed'])
})

test('a diff spells out a letter that only looks Latin, and leaves other scripts readable', () => {
  const record = (text) => readRecord(JSON.stringify({ instructions: [text] }))
  const [{ diff }] = changesBetween(record('mail.example, да'), record('m\u0430il.example, да'))
  expect(diff).toEqual(['-"mail.example, да"', '+"m\\u0430il.example, да"'])
})
