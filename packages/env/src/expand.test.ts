import fc from 'fast-check'
import { expect, test } from 'vitest'
import { expand, foreignReferences, isCredentialLike, lookupIn, towardRemote } from './index.ts'

const variables = { SET: 'val', EMPTY: '', NEST: '${SET}', MONEY: "$& $1 $'" }

test.each([
  ['${SET}/${SET}', 'val/val', []],
  ['${EMPTY:-d}', '', []],
  ['${UNSET:-}', '', []],
  ['${UNSET:-http://h:9/a:-b}', 'http://h:9/a:-b', []],
  ['${NEST}', '${SET}', []],
  ['${MONEY}', "$& $1 $'", []],
  ['<${UNSET:-${SET}/x}>', '<val/x>', []],
  ['<${SET:-${UNSET}/x}>', '<val>', []],
  ['${UNSET:-{"a":{}}}', '{"a":{}}', []],
  ['${A:-${B}} ${B} ${C}', '${B} ${B} ${C}', ['B', 'C']],
  ['${constructor}${__proto__}', '${constructor}${__proto__}', ['constructor', '__proto__']],
  ['$SET ${UNSET-d} ${env:SET} ~/x ${} ${SET', '$SET ${UNSET-d} ${env:SET} ~/x ${} ${SET', []],
  ['${A:-open ${SET}', '${A:-open val', []],
])('expands %s', (text, result, missing) => {
  expect(expand(text, variables)).toMatchObject({ text: result, missing })
})

test('takes any number of references, nested or left open', () => {
  expect(expand('${A:-'.repeat(50_000), {}).text).toHaveLength(250_000)
  expect(expand('${SET}'.repeat(50_000), variables).text).toHaveLength(150_000)
  expect(expand(`${'${A:-'.repeat(5000)}x${'}'.repeat(5000)}`, {}).text).toContain('x')
})

test('a template expands to what its parts mean, whatever the values hold', () => {
  const name = fc.constantFrom('A', 'B', 'C')
  const { template } = fc.letrec((tie) => ({
    part: fc.oneof(
      { maxDepth: 4 },
      fc.stringMatching(/^[a-z:/ -]*$/),
      fc.record({ name, otherwise: fc.option(tie('template')) }),
    ),
    template: fc.array(tie('part'), { maxLength: 3 }),
  }))
  const write = (parts) =>
    parts
      .map((part) => (part.name ? `\${${part.name}${part.otherwise ? `:-${write(part.otherwise)}` : ''}}` : part))
      .join('')
  const mean = (parts, values) =>
    parts
      .map((part) =>
        part.name ? (values[part.name] ?? (part.otherwise ? mean(part.otherwise, values) : write([part]))) : part,
      )
      .join('')
  const values = fc.dictionary(name, fc.constantFrom('', 'v', '${B}', '}', '${C:-'))
  const check = (parts, set) => void expect(expand(write(parts), set).text).toBe(mean(parts, set))
  fc.assert(fc.property(template, values, check), { seed: 1, numRuns: 1000 })
})

test('Windows ignores the case of a name', () => {
  expect(expand('${PATH}', lookupIn({ Path: 'p' }, { ignoreCase: true })).text).toBe('p')
})

test.each([
  ['ANTHROPIC_API_KEY', 'k', ''],
  ['CLAUDE_CODE_OAUTH_TOKEN', 'k', ''],
  ['AWS_BEARER_TOKEN_BEDROCK', 'k', ''],
  ['https_proxy', 'k', ''],
  ['NPM_TOKEN', undefined, ''],
  ['MCPMOOR_SERVE_TOKEN', 'k', ''],
  ['ANTHROPIC_BASE_URL', 'https://me:pw@x.test', ''],
  ['ANTHROPIC_BASE_URL', 'https://x.test?api_key=k', ''],
  ['ANTHROPIC_BASE_URL', 'https://x.test/a@b', 'https://x.test/a@b'],
  ['GITHUB_TOKEN', 'k', 'k'],
  ['API_KEY', undefined, 'default'],
])('toward a remote server, %s=%s reads as %j', (name, value, result) => {
  expect(expand(`\${UNSET:-\${${name}:-default}}`, towardRemote(lookupIn({ [name]: value }))).text).toBe(result)
})

test('a helper is kept from whatever looks like a credential', () => {
  const kept = [
    'my_token',
    'APIKEY',
    'SSH_AUTH_SOCK',
    'GH_PAT',
    'SMTPPASS',
    'ADMINPWD',
    'CARD_PIN',
    'SENTRY_DSN',
    'A_CREDENTIALS',
    'ANTHROPIC_CUSTOM_HEADERS',
  ]
  expect(
    [...kept, 'PATH', 'HOME', 'GIT_CONFIG_KEY_0', 'COMPAT', 'PWD', 'OLDPWD', 'PROXY_BYPASS'].filter(isCredentialLike),
  ).toEqual(kept)
})

test.each([
  ['${env:TOKEN}', '${TOKEN}'],
  ['{env:TOKEN}', '${TOKEN}'],
  ['${input:api-key}', '${API_KEY}'],
  ['${workspaceFolder}/x', '${CLAUDE_PROJECT_DIR:-.}'],
  ['${A-b}', '${A:-default}'],
  ['Bearer $TOKEN', '${TOKEN}'],
  ['%APPDATA%\\x', '${APPDATA}'],
  ['--dir=~/x', '${HOME}'],
  ['${A:-b} echo $HOME a~/b %2F%AB%', undefined],
])("another program's syntax %s is written %s", (text, ours) => {
  expect(foreignReferences(text)[0]?.ours).toBe(ours)
})
