import { expect, test } from 'vitest'
import { foreignReferences } from './index.ts'

test.each([
  ['${config:python.path}', '${PYTHON_PATH}'],
  ['{file:~/token.txt}', '${TOKEN_TXT}'],
  ['${my-key}', '${my:-default}'],
  ['${ TOKEN }', '${TOKEN}'],
  ['${env.TOKEN}', '${ENV_TOKEN}'],
  ['${TOKEN', '${TOKEN}'],
  ['${{ vars.A }}', '${VARS_A}'],
  ['{{API_KEY}}', '${API_KEY}'],
  ['$env:TOKEN', '${TOKEN}'],
  ['https://x.test/?key=$API_KEY&a=b', '${API_KEY}'],
  ['Authorization: Bearer $TOKEN', '${TOKEN}'],
  ['C:\\Users\\%UserName%\\x', '${UserName}'],
  ['Bearer $(gh auth token)', '${NAME}'],
  ['a${/}b', '/'],
])('%s is one reference, written %s here', (text, ours) => {
  expect(foreignReferences(text)).toMatchObject([{ ours }])
})

test.each([
  '${A} ${B:-${C}/x} ${user_config.a-b} ${ProgramFiles(x86)}',
  '${MCPMOOR_DOLLAR:-$}{A}',
  'https://x.test/odata?$filter=a&b=%C3%A9%20c/%E2%82%AC',
  '{"$schema":{"a":1}}',
  '^[a-z]+$',
  'pa$$WORD',
  '{{.Names}}',
])('%s holds none', (text) => expect(foreignReferences(text)).toEqual([]))

test("a shell fills its own references, but not an editor's", () => {
  expect(foreignReferences('A=$HOME ${B%x} ${input:c}', { forShell: true })).toMatchObject([{ written: '${input:c}' }])
})
