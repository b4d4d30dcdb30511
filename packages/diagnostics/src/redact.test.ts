import { expect, test } from 'vitest'
import { redact } from './redact.ts'

test.each([
  ['Authorization: Bearer abc123def456', 'Authorization: Bearer [REDACTED]'],
  ['postgres://app:hunter2@db/main', 'postgres://app:[REDACTED]@db/main'],
  ['GET /mcp?key=abcd&team=a', 'GET /mcp?key=[REDACTED]&team=a'],
  ['API_TOKEN=abcd rest', 'API_TOKEN=[REDACTED] rest'],
  ['{"client_secret":"a b c"}', '{"client_secret":"[REDACTED]"}'],
  ['bad token: a1b2c3d4e5f6', 'bad token: [REDACTED]'],
  [`got ghp_${'a'.repeat(36)}.`, 'got [REDACTED].'],
  ['eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0.c2ln', '[REDACTED]'],
])('masks the credential in %s', (text, masked) => expect(redact(text)).toBe(masked))

test.each([
  'Bearer ${API_TOKEN}',
  'https://host/mcp?key=${KEY}',
  'Bearer authentication required',
  'invalid token: expired',
  'DATABASE_URL is not set',
])('leaves %s alone', (text) => expect(redact(text)).toBe(text))

test('masks a known secret in each of its spellings', () => {
  expect(redact('a/b "c" a%2Fb%20%22c%22 a/b \\"c\\"', ['a/b "c"'])).toBe('[REDACTED] [REDACTED] [REDACTED]')
})

test.each(['open+sesame%21', 'open%20sesame!', 'b3BlbiBzZXNhbWUh'])('masks a known secret spelled %s', (text) => {
  expect(redact(text, ['open sesame!'])).toBe('[REDACTED]')
})

const AWKWARD = `Zq7 p/w"9'X\\k&é+%41`
const KEY = 'b4Xk9Qw2Lm7Rt5Zc8Hv1Jn3Ys6Pd0Fg'

test.each([
  ['JSON', JSON.stringify(AWKWARD).slice(1, -1)],
  ['JSON inside JSON', JSON.stringify(JSON.stringify(AWKWARD).slice(1, -1)).slice(1, -1)],
  ["Go's and PHP's JSON", String.raw`Zq7 p\/w\"9'X\\k\u0026\u00e9+%41`],
  ["Python's repr", String.raw`Zq7 p/w"9\'X\\k&é+%41`],
  ["Python's bytes", String.raw`Zq7 p/w"9\'X\\k&\xc3\xa9+%41`],
  ['a URL', encodeURIComponent(AWKWARD)],
  ['a URL that keeps slashes, in lower case', 'Zq7%20p/w%229%27X%5ck%26%c3%a9%2b%2541'],
  ['a URL inside a URL', encodeURIComponent(encodeURIComponent(AWKWARD))],
  ['a form', new URLSearchParams({ a: AWKWARD }).toString().slice(2)],
  ['HTML', 'Zq7 p/w&quot;9&#39;X\\k&amp;é+%41'],
  ['a shell', AWKWARD.replace("'", `'\\''`)],
  ['hexadecimal', Buffer.from(AWKWARD).toString('hex')],
  ['colours', `${AWKWARD.slice(0, 5)}\x1b[1;31m${AWKWARD.slice(5)}`],
])('masks a known secret as written in %s', (_, spelled) => {
  expect(redact(`got <${spelled}> here`, [AWKWARD])).toBe('got <[REDACTED]> here')
})

test.each(['a:', 'ab:', 'abc:'])('masks a known secret in base64 after %s', (user) => {
  for (const encoding of ['base64', 'base64url'] as const) {
    const text = Buffer.from(`${user}hun?ter>>2~~ and more`).toString(encoding)
    expect(redact(text, ['hun?ter>>2~~'])).toMatch(/^.{3,6}\[REDACTED\].{12,16}$/)
  }
})

test.each([
  ['the password of a Basic token', `Basic ${btoa('me:hunter2')}`, 'wrong: hunter2.', 'wrong: [REDACTED].'],
  ['a password that was given escaped', 'p%40ssw%C3%B6rd', 'wrong: p@sswörd.', 'wrong: [REDACTED].'],
  ['one line of several', 'first line\nsecond line', '> second line <', '> [REDACTED] <'],
  ['one line of a key given with \\n', 'first line\\nsecond line', '> second line <', '> [REDACTED] <'],
  ['a start before an ellipsis', 'correct horse', 'using corre... now', 'using [REDACTED]... now'],
  ['a start at the end of a line', 'correct horse', 'using correct ho\nnext', 'using [REDACTED]\nnext'],
  ['a wrapped key', KEY, `| ${KEY.slice(0, 15)} |\n| ${KEY.slice(15)} |`, '| [REDACTED] |\n| [REDACTED] |'],
])('masks %s', (_, secret, text, masked) => expect(redact(text, [secret])).toBe(masked))

test.each([
  ['https://api.example.com/mcp', 'cannot reach https://api.example.com'],
  ['/home/someone/project/data', 'no such folder: /home/someone/project'],
  ['Server=database.example.com;Pwd=x', 'ENOTFOUND database.example.com'],
  ['correct horse', 'the correct answer'],
])('what only resembles %s stays', (secret, text) => expect(redact(text, [secret])).toBe(text))

test.each([
  ['postgres://app:a/b#c@d@db/main', 'postgres://app:[REDACTED]@db/main'],
  ['git+https://me:abc@x.test/repo@main', 'git+https://me:[REDACTED]@x.test/repo@main'],
  ['dial app:abc@tcp(db:3306)/x', 'dial app:[REDACTED]@tcp(db:3306)/x'],
  ['jdbc:oracle:thin:scott/tiger@db:1521/x', 'jdbc:oracle:thin:scott/[REDACTED]@db:1521/x'],
  ["user=app password='a b' host=db", "user=app password='[REDACTED]' host=db"],
  ['Bearer \x1b[1mabc123def456', 'Bearer \x1b[1m[REDACTED]'],
  [String.raw`{\"token\":\"abc\"}`, String.raw`{\"token\":\"[REDACTED]\"}`],
])('masks the credential in %j', (text, masked) => expect(redact(text)).toBe(masked))

test.each([
  'http://localhost:3000/@scope/name',
  'https://first.test:/x@second.test',
  'postgres://db:5432/main?user=me@example.com',
  'PWD=/home/me',
])('leaves %s alone', (text) => expect(redact(text)).toBe(text))

test('a set that changes between calls is compiled again', () => {
  const secrets = new Set(['first'])
  expect(redact('first second', secrets)).toBe('[REDACTED] second')
  secrets.delete('first')
  secrets.add('second')
  expect(redact('first second', secrets)).toBe('first [REDACTED]')
})

test.each(['a', '\\', '%25', '://a:@', ' a:@', 'token="', '\x1b['])('gets through a long run of %j', (unit) => {
  expect(redact(`${unit.repeat(50_000)} ${KEY}`, [KEY, `${'a'.repeat(5000)}b`])).not.toContain(KEY)
})
