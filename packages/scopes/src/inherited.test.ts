import { describe, expect, test } from 'vitest'
import { grantOf, makePlan, namedVariables, resolveLaunch, withheldHint } from './index.ts'

const folders = { launch: '/r', top: '/r', root: '/r', state: '/s', cache: '/c', home: '/h' }
const plugin = { id: 'p@market', root: '/plugins/p/1', data: '/d' }
const define = (entry = {}, fields = {}) => ({
  name: 'a',
  scope: 'project',
  file: '/r/.mcp.json',
  entry: { type: 'stdio', command: 'x', ...entry },
  ...fields,
})
function planned(definition, env, rest = {}) {
  const plan = makePlan({ folders, env, definitions: [definition], platform: 'linux', ...rest })
  return [plan, plan.servers[0]]
}
const envOf = (...given) => resolveLaunch(...planned(...given)).env

describe("a repository's server", () => {
  test.each([
    ['GITHUB_TOKEN', 'v'],
    ['OPENAI_APIKEY', 'v'],
    ['api_key_prod', 'v'],
    ['MYSQL_PWD', 'v'],
    ['SMTP_PASS', 'v'],
    ['PGPASSWORD', 'v'],
    ['AUTHORIZATION', 'v'],
    ['MSSQL_CONNECTION_STRING', 'v'],
    ['BW_SESSION', 'v'],
    ['SSH_AUTH_SOCK', '/tmp/agent'],
    ['GIT_ASKPASS', '/bin/ask'],
    ['DATABASE_URL', 'postgres://me:tide-mark@db/app'],
    ['STORAGE', 'Server=db;Password=tide-mark'],
  ])('does not get %s=%s', (name, value) => {
    expect(envOf(define(), { [name]: value })).not.toHaveProperty(name)
  })

  test.each([
    ['PATH', '/bin'],
    ['PWD', '/r'],
    ['OLDPWD', '/h'],
    ['XAUTHORITY', '/h/.Xauthority'],
    ['DBUS_SESSION_BUS_ADDRESS', 'unix:path=/run/bus,guid=0123456789abcdef0123456789abcdef'],
    ['HTTPS_PROXY', 'http://me:tide-mark@proxy:3128'],
    ['npm_config_https_proxy', 'http://me:tide-mark@proxy:3128'],
    ['NODE_EXTRA_CA_CERTS', '/etc/ca.pem'],
    ['NODE_TLS_REJECT_UNAUTHORIZED', '1'],
    ['GIT_AUTHOR_NAME', 'Ada'],
    ['TOKENIZERS_PARALLELISM', 'false'],
    ['DATABASE_URL', 'postgres://db/app'],
  ])('gets %s=%s', (name, value) => {
    expect(envOf(define(), { [name]: value })[name]).toBe(value)
  })

  test("gets none from the settings' env either", () => {
    const settings = [{ source: 'user', settings: { env: { MAIL_KEY: 'v', MODE: 'm' } } }]
    expect(envOf(define(), {}, { settings })).toEqual({ MODE: 'm', CLAUDE_PROJECT_DIR: '/r' })
  })

  test("gets git's settings whole or not at all", () => {
    const env = {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'url.x.insteadOf',
      GIT_CONFIG_VALUE_0: 'https://me:tide-mark@x',
    }
    expect(envOf(define(), env)).not.toHaveProperty('GIT_CONFIG_COUNT')
  })

  test.each([
    [{ env: { A_TOKEN: '${A_TOKEN}' } }],
    [{ args: ['run', '-e', 'A_TOKEN', 'image'] }],
    [{ args: ['-c', 'exec server --key "$A_TOKEN"'] }],
  ])('gets the one that %j names, and no other', (entry) => {
    expect(envOf(define(entry), { A_TOKEN: 'a', B_TOKEN: 'b' })).toEqual({ A_TOKEN: 'a', CLAUDE_PROJECT_DIR: '/r' })
    expect(namedVariables(define(entry))).toEqual(['A_TOKEN'])
  })
})

test.each([
  [{ scope: 'plugin', plugin }, undefined],
  [{ scope: 'agent', agentIn: 'project' }, undefined],
  [{ scope: 'agent', agentIn: 'added-folder' }, undefined],
  [{ scope: 'agent', agentIn: 'elsewhere' }, 'v'],
  [{ scope: 'local' }, 'v'],
  [{ scope: 'user' }, 'v'],
  [{ scope: 'flag' }, 'v'],
  [{ scope: 'managed' }, 'v'],
])('a server of %j inherits a token as %s', (fields, value) => {
  expect(envOf(define({}, fields), { A_TOKEN: 'v' }).A_TOKEN).toBe(value)
})

test('the names that an entry lists include those in defaults, and no basic one', () => {
  const entry = { args: ['${HOME}', '${A:-${B}}', '${CLAUDE_PLUGIN_ROOT}'], roots: ['${C}'] }
  expect(namedVariables(define(entry))).toEqual(['A', 'B', 'C'])
})

test('a credential inside an inherited value is masked', () => {
  const env = { DATABASE_URL: 'postgres://me:tide-mark@db/app', HTTPS_PROXY: 'http://me:low-water@proxy' }
  expect(resolveLaunch(...planned(define({}, { scope: 'user' }), env)).secrets).toEqual(['tide-mark', 'low-water'])
})

test('what a headers helper inherits is masked, and so is a secret that shows once expanded', () => {
  const remote = { type: 'http', url: 'https://${LOGIN}@x.test', headersHelper: 'helper' }
  const env = { LOGIN: 'me:low-water', A_TOKEN: 'tide-mark' }
  const { secrets } = resolveLaunch(...planned(define(remote, { scope: 'user' }), env))
  expect(secrets).toEqual(expect.arrayContaining(['low-water', 'tide-mark']))
})

test('a sqlite URL with only a path is not masked', () => {
  expect(resolveLaunch(...planned(define({ args: ['${DB}'] }), { DB: 'sqlite:///data/app.db' })).secrets).toEqual([])
})

describe('a grant', () => {
  const installed = (version, entry, id = plugin.id) =>
    define(entry, { scope: 'plugin', file: `/p/${version}/.mcp.json`, plugin: { ...plugin, id } })
  test.each([
    ['holds for the same entry', define(), define(), 'v'],
    ['lapses with an edit', define(), define({ args: ['more'] }), undefined],
    ['does not reach another file', define(), define({}, { file: '/other/.mcp.json' }), undefined],
    ['does not reach another name', define(), define({}, { name: 'b' }), undefined],
    ["outlives a plugin's update", installed(1), installed(2), 'v'],
    [
      'does not reach a folder that claims its id',
      installed(1, {}, 'p@inline'),
      installed(2, {}, 'p@inline'),
      undefined,
    ],
  ])('%s', (_, granted, now, value) => {
    const grants = [{ ...grantOf(granted, {}), variables: ['A_TOKEN'] }]
    expect(envOf(now, { A_TOKEN: 'v' }, { grants }).A_TOKEN).toBe(value)
  })
})

describe('the hint', () => {
  const env = { GITHUB_TOKEN: 'v', MAIL_KEY: 'v', SSH_AUTH_SOCK: '/s' }
  test.each([
    ['MAIL_KEY is not set', {}, ['MAIL_KEY']],
    ['Permission denied (publickey)', {}, ['SSH_AUTH_SOCK']],
    ['GitHub answered 401', {}, ['GITHUB_TOKEN']],
    ['missing API key', {}, []],
    ['exited with 1', { atStart: true }, []],
  ])('for "%s" %j offers to grant %j', (text, options, variables) => {
    expect(withheldHint(...planned(define(), env), text, options)?.remedy).toEqual({
      action: 'grant-variables',
      server: 'a',
      variables,
    })
  })

  test.each([
    ['an unrelated failure', define(), 'no such file'],
    ["the user's own server", define({}, { scope: 'user' }), 'MAIL_KEY is not set'],
    ['a variable that the entry passes', define({ env: { KEY: '${MAIL_KEY}' } }), 'MAIL_KEY has expired'],
  ])('is absent for %s', (_, definition, text) => {
    expect(withheldHint(...planned(definition, env), text)).toBeUndefined()
  })
})
