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
