import { describe, expect, test } from 'vitest'
import { changePlan, makePlan, resolveLaunch, userValueFault, userVariables } from './index.ts'

function planned(entry, variables = {}) {
  const folders = { launch: '/p', top: '/p', root: '/p', state: '/state', cache: '/cache', home: '/home/op' }
  const plan = changePlan(makePlan({ folders, env: variables, definitions: [] }), { user: 'ada' })
  return [plan, { name: 's', scope: 'user', entry: { type: 'url' in entry ? 'http' : 'stdio', ...entry } }]
}

const url = 'https://api.example/mcp'
const command = 'server'
const summary = (entry, variables) =>
  userVariables(...planned(entry, variables)).map(({ name, takes, fault }) => `${name} ${fault ? 'refused' : takes}`)

describe("a variable that the operator has not set is the user's", () => {
  test.each([
    [{ url, headers: { Authorization: 'Bearer ${NOTES}' } }, 'NOTES key'],
    [{ url, headers: { 'X-Notes': '${NOTES_TOKEN}' } }, 'NOTES_TOKEN key'],
    [{ url, headers: { Cookie: 'id=${SESSION_TOKEN}; role=guest' } }, 'SESSION_TOKEN word'],
    [{ url: `${url}?key=\${API_KEY}` }, 'API_KEY word'],
    [{ command, env: { API_KEY: '${API_KEY}' } }, 'API_KEY key'],
    [{ command, env: { DATABASE: 'postgres://app:${DB_PASSWORD}@db/app' } }, 'DB_PASSWORD word'],
    [{ command, env: { NODE_OPTIONS: '${API_KEY}' } }, 'API_KEY word'],
    [{ command: 'sh', args: ['-c', 'server --key ${API_KEY}'] }, 'API_KEY word'],
  ])('where it is a key: %j', (entry, expected) => expect(summary(entry)).toEqual([expected]))

  test.each([
    { command: '${API_KEY}' },
    { command, cwd: '/data/${API_KEY}', env: { API_KEY: '${API_KEY}' } },
    { command, env: { NODE_OPTIONS: '${OPTIONS}', DATABASE_URL: '${DATABASE_URL}', KEY_FILE: '${KEY_FILE}' } },
    { command, env: { GOOGLE_APPLICATION_CREDENTIALS: '${GOOGLE_APPLICATION_CREDENTIALS}' } },
    { command, args: ['https://${API_KEY}.example/'] },
    { command, args: ['--header', 'Authorization:${AUTH_TOKEN}'], env: { AUTH_TOKEN: 'set here' } },
    { command, env: { API_KEY: '${API_KEY:-none}' } },
    { command, env: { API_KEY: '${API_KEY}' }, shared: true },
    { url: '${API_KEY}' },
    { url: 'https://api.example${API_KEY}' },
    { url: 'https://api.example:${API_KEY}/mcp' },
    { url: '${BASE}${API_KEY}' },
    { url, headers: { Host: '${API_KEY}' } },
    { url, oauth: { clientId: '${API_KEY}' } },
  ])('but not in %j', (entry) => expect(summary(entry, { BASE: 'https://api.example' })).toEqual([]))
})

test('a variable that the operator has set is theirs, unless the entry gives it to the users', () => {
  const entry = { command, env: { TOKEN: '${GITHUB_TOKEN}' } }
  const variables = { GITHUB_TOKEN: 'of-the-operator' }
  expect(summary(entry, variables)).toEqual([])
  const declared = planned({ ...entry, userVariables: ['GITHUB_TOKEN'], inheritEnv: true }, variables)
  expect(JSON.stringify(resolveLaunch(...declared))).not.toContain('of-the-operator')
  expect(resolveLaunch(...declared, { GITHUB_TOKEN: 'of-ada' }).env.TOKEN).toBe('of-ada')
})

test.each([
  [{ command, env: { DATABASE_URL: '${X}' } }, 'X text'],
  [{ url: 'https://api.example/${X}/mcp' }, 'X word'],
  [{ url: 'https://${X}.example/mcp' }, 'X refused'],
  [{ command: '${X}' }, 'X refused'],
  [{ command }, 'X refused'],
])('"userVariables" in %j gives %s', (entry, expected) => {
  expect(summary({ ...entry, userVariables: ['X'] })).toEqual([expected])
})

test.each([
  ['word', ['a', 'sk-1_2.3=='], ['', '..', '-x', 'a b', 'a/b', 'a@b', 'a&b', 'a;b', '$(x)', 'a"b', 'a#b', 'a\n']],
  ['key', ['a/b+c=', '${X}'], ['', '--flag', 'a b', 'a\r\nb', 'é']],
  ['text', ['two words', 'é'], ['', 'a\nb', 'a\0']],
])('a %s', (takes, good, bad) => {
  expect([...good, ...bad].filter((value) => !userValueFault({ name: 'X', takes }, value))).toEqual(good)
})
