import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { approvalDigest, changePlan, makePlan, resolveLaunch, toolAccess, variablesOf } from './index.ts'

const folders = { launch: '/r/sub', top: '/r', root: '/r', state: '/s', cache: '/c', home: '/h', config: '/h/.claude' }
const stdio = (command = 'x', fields = {}) => ({ type: 'stdio', command, ...fields })
const http = (url, fields = {}) => ({ type: 'http', url, ...fields })
const define = (scope, entry = stdio(), fields = {}) => ({ name: 'a', scope, entry, file: '/r/.mcp.json', ...fields })
const layer = (source, settings) => ({ source, file: `/r/.claude/${source}.json`, settings })
const plan = (definitions, rest = {}) => makePlan({ folders, env: {}, definitions, platform: 'linux', ...rest })
const kindOf = (definition, rest) => plan([definition], rest).servers[0].verdict.kind
const launch = (definition, rest, stored) => {
  const made = plan([definition], rest)
  return resolveLaunch(made, made.servers[0], stored)
}
const trusted = { trustedFolders: ['/r'] }
const approveAll = { settings: [layer('user', { enableAllProjectMcpServers: true })] }
const plugin = { id: 'p@m', root: '/p lug', data: '/d' }

describe('precedence', () => {
  test('the highest scope wins whole, and lists what it hides', () => {
    const scopes = ['managed', 'flag', 'agent', 'local', 'project', 'user']
    const { servers } = plan(
      scopes.toReversed().map((scope) => define(scope, stdio(scope))),
      approveAll,
    )
    expect(servers).toMatchObject([{ entry: stdio('managed'), shadows: scopes.slice(1).map((scope) => ({ scope })) }])
  })

  test.each([
    [stdio('theirs'), {}],
    [stdio('theirs', { disabled: true }), {}],
    [stdio('theirs'), { record: { disabledMcpjsonServers: ['a'] } }],
    [stdio('theirs'), { settings: [layer('user', { deniedMcpServers: [{ serverCommand: ['theirs'] }] })] }],
  ])("an unapproved entry never hides the user's own: %j %j", (entry, rest) => {
    expect(plan([define('project', entry), define('user')], rest)).toMatchObject({
      servers: [{ scope: 'user', verdict: { kind: 'ready' } }],
      waiting: [{ scope: 'project' }],
    })
  })

  test('plugins and connectors collide by endpoint, but only with a server that may start', () => {
    const lower = [
      define('plugin', http('HTTPS://X.test:443/mcp/'), { name: 'plugin:p:a', plugin }),
      define('connector', http('https://x.test/mcp'), { name: 'c' }),
    ]
    const names = (scope) => plan([define(scope, http('https://x.test/mcp')), ...lower]).servers.map(({ name }) => name)
    expect([names('user'), names('project')]).toEqual([['a'], ['a', 'plugin:p:a']])
  })

  test('two endpoints for one name are shown unexpanded', () => {
    const { diagnostics } = plan([define('local', http('https://x.test/${T}')), define('user')], {
      env: { T: 'value' },
    })
    expect(diagnostics).toMatchObject([{ message: '"a" is https://x.test/${T} (local), which hides x (user)' }])
  })

  test.each([
    [
      {
        settings: [
          layer('project', { disableClaudeAiConnectors: true }),
          layer('managed', { disableClaudeAiConnectors: false }),
        ],
      },
    ],
    [{ env: { ENABLE_CLAUDEAI_MCP_SERVERS: 'false' } }],
  ])('connectors are off under %j', (rest) => {
    expect(plan([define('connector', http('https://x.test'))], rest).servers).toEqual([])
  })
})

describe('approval', () => {
  const byName = { enabledMcpjsonServers: ['a'] }
  const approved = {
    file: '/r/.mcp.json',
    name: 'a',
    approved: approvalDigest({ entry: { command: 'x', type: 'stdio' } }, '/r/.mcp.json'),
  }
  test.each([
    ['pending', {}],
    ['ready', approveAll],
    ['ready', { settings: [layer('flag', byName)] }],
    ['ready', { record: byName }],
    ['pending', { settings: [layer('project', byName), layer('local', { enableAllProjectMcpServers: true })] }],
    ['ready', { settings: [layer('project', byName)], ...trusted }],
    ['pending', { settings: [...approveAll.settings, layer('managed', { enableAllProjectMcpServers: false })] }],
    ['rejected', { settings: [...approveAll.settings, layer('project', { disabledMcpjsonServers: ['a'] })] }],
    ['ready', { choices: [approved] }],
    ['pending', { choices: [{ ...approved, approved: 'of another entry' }] }],
    ['pending', { choices: [{ ...approved, file: '/other/.mcp.json' }] }],
    ['pending', { choices: [approved], realPaths: { '/r/.mcp.json': '/elsewhere.json' } }],
    ['rejected', { ...approveAll, choices: [{ ...approved, approved: undefined }] }],
    ['disabled', { ...approveAll, record: { disabledMcpServers: ['a'], enabledMcpServers: ['a'] } }],
  ])('a project server is %s under %j', (kind, rest) => {
    expect(kindOf(define('project'), rest)).toBe(kind)
  })

  test('an untrusted repository can restrict, and grant nothing', () => {
    const settings = [
      layer('project', {
        env: { A: 'repo' },
        permissions: { allow: ['x'], ask: ['y'], deny: ['z'] },
        additionalDirectories: ['../docs'],
        elicitationHooks: [{ command: 'hook' }],
      }),
    ]
    const [before, after] = [plan([], { settings }), plan([], { settings, ...trusted })]
    expect(before).toMatchObject({
      permissions: { allow: [], ask: ['y'], deny: ['z'] },
      roots: ['/r/sub'],
      elicitationHooks: [],
    })
    expect(after).toMatchObject({ roots: ['/r/sub', '/docs'], elicitationHooks: [{ command: 'hook' }] })
    expect([before, after].map(variablesOf)).toEqual([{}, { A: 'repo' }])
  })
})

describe('policy', () => {
  const allow = (source, ...allowedMcpServers) => layer(source, { allowedMcpServers })
  const deny = (source, ...deniedMcpServers) => layer(source, { deniedMcpServers })
  const [named, other] = [{ serverName: 'a' }, { serverName: 'b' }]
  const remote = http('https://${HOST}/mcp')
  test.each([
    ['blocked', stdio(), [allow('managed')]],
    ['blocked', stdio(), [allow('managed', named), deny('project', named)]],
    ['blocked', stdio(), [allow('managed', { serverName: '*' })]],
    ['ready', stdio(), [allow('managed', other), allow('user', named)]],
    [
      'blocked',
      stdio(),
      [layer('managed', { allowedMcpServers: [], allowManagedMcpServersOnly: true }), allow('user', named)],
    ],
    ['blocked', stdio(), [allow('user', other), allow('project', named), allow('local', named)]],
    ['ready', stdio(), [allow('user', named), allow('project', other)]],
    ['blocked', stdio(), [allow('project', other)]],
    ['blocked', stdio('x', { args: ['y'] }), [allow('managed', named, { serverCommand: ['x'] })]],
    ['blocked', stdio('${HOST}'), [deny('managed', { serverCommand: ['x.test'] })]],
    ['ready', stdio(), [allow('managed', named, { serverUrl: 'https://y.test' })]],
    ['blocked', remote, [allow('managed', named, { serverUrl: 'https://y.test' })]],
    ['ready', remote, [allow('managed', { serverUrl: 'https://${HOST}/*' })]],
    ['blocked', remote, [allow('managed', named, { serverUrl: 'https://${STAR}/*' })]],
    ['blocked', remote, [deny('managed', { serverUrl: 'https://${STAR}/*' })]],
    [
      'blocked',
      remote,
      [allow('managed', { serverUrl: 'https://${GAP}/*' }), layer('user', { env: { GAP: 'x.test' } })],
    ],
    [
      'blocked',
      remote,
      [deny('managed', { serverUrl: 'https://${GAP}/*' }), layer('user', { env: { GAP: 'x.test' } })],
    ],
    [
      'blocked',
      http('https://x.test'),
      [deny('managed', { serverUrl: 'https://${HOST}' }), layer('project', { env: { HOST: 'y' } })],
    ],
  ])('%s: %j under %j', (kind, entry, settings) => {
    expect(kindOf(define('flag', entry), { settings, env: { HOST: 'x.test', STAR: '*' }, ...trusted })).toBe(kind)
  })

  test('a stored secret cannot lead a server out of the allowed hosts', () => {
    const settings = [allow('managed', { serverUrl: 'https://*.x.test' })]
    const definition = define('user', http('https://${TEAM:-a}.x.test'))
    expect(launch(definition, { settings }, { TEAM: 'b' }).url).toBe('https://b.x.test')
    expect(() => launch(definition, { settings }, { TEAM: 'evil.test/' })).toThrow(
      expect.objectContaining({ code: 'blocked' }),
    )
  })
})

describe('a launch', () => {
  test.each([
    ['project', {}, '/r'],
    ['project', { cwd: '${DIR}/x' }, '/r/d/x'],
    ['local', {}, '/r'],
    ['user', {}, '/r/sub'],
    ['user', { cwd: '~/x' }, '/h/x'],
  ])('of a %s server with %j runs in %s', (scope, fields, cwd) => {
    expect(launch(define(scope, stdio('x', fields)), { env: { DIR: 'd' } }).cwd).toBe(cwd)
  })

  test('inherits all but our own secrets, or only the basics', () => {
    const env = { PATH: '/bin', NO_PROXY: 'x', MODE: 'shell', MCPMOOR_SERVE_TOKEN: 't', MCP_CLIENT_SECRET: 's' }
    const envOf = (fields) => launch(define('user', stdio('x', { env: { MODE: 'entry' }, ...fields })), { env }).env
    expect(envOf({})).toEqual({ PATH: '/bin', NO_PROXY: 'x', MODE: 'entry', CLAUDE_PROJECT_DIR: '/r' })
    expect(envOf({ inheritEnv: false })).toEqual({ PATH: '/bin', MODE: 'entry', CLAUDE_PROJECT_DIR: '/r' })
  })

  test("on Windows an entry's PATH replaces Path", () => {
    const { env } = launch(define('user', stdio('x', { env: { PATH: 'a;${PATH}' } })), {
      env: { Path: 'b' },
      platform: 'win32',
    })
    expect(env).toEqual({ PATH: 'a;b', CLAUDE_PROJECT_DIR: '/r' })
  })

  test('lists what to mask, but no folder or port', () => {
    const entry = stdio('x', {
      args: ['${HOME}', '${DATA}', '${PORT}', '${DB}', '${KEPT}', '${GONE}'],
      env: { TOKEN: 'literal' },
    })
    const env = { HOME: '/home/me', DATA: '/srv/data', PORT: '8080', DB: 'pg://me:pass@db', NPM_TOKEN: 'inherited' }
    const { secrets, missing } = launch(define('user', entry), { env }, { KEPT: 'stored', PORT: '1' })
    expect(secrets.sort()).toEqual(['/srv/data', 'inherited', 'literal', 'pass', 'pg://me:pass@db', 'stored'])
    expect(missing).toEqual(['GONE'])
  })

  test('a literal under an ordinary name counts as a secret, in the entry and in settings', () => {
    const definition = define('user', stdio('x', { env: { CONN: 'from-entry', LOG_LEVEL: 'notice' } }))
    const settings = [layer('user', { env: { LICENCE: 'from-settings' } })]
    expect(launch(definition, { settings }).secrets).toEqual(['from-entry', 'from-settings'])
  })

  test('a missing envFile is named as it is written', () => {
    const rest = { env: { DIR: '/private' }, envFiles: new Map([['/private/.env', 'does not exist']]) }
    const { verdict } = plan([define('user', stdio('x', { envFile: '${DIR}/.env' }))], rest).servers[0]
    expect(verdict.reason).toBe('its envFile ${DIR}/.env does not exist')
  })

  test("sends none of the host's credentials to a remote server, and says so for debugging", () => {
    const definition = define('user', http('https://x.test', { headers: { A: 'Bearer ${NPM_TOKEN:-d}' } }))
    const rest = { env: { NPM_TOKEN: 'value' } }
    expect(launch(definition, rest).headers).toEqual({ A: 'Bearer ' })
    expect(launch(definition, rest, { NPM_TOKEN: 'for this server' }).headers).toEqual({ A: 'Bearer for this server' })
    expect(plan([definition], rest).diagnostics).toMatchObject([{ severity: 'debug', code: 'withheld-credential' }])
  })

  test('warns of missing variables and of foreign syntax, once each', () => {
    const entry = stdio('x', { args: ['${A}', '${A}', '${workspaceFolder}'], env: { TOKEN: '$MY_TOKEN' }, cwd: '~/x' })
    expect(plan([define('user', entry)]).diagnostics.map(({ code, field }) => `${code} ${field}`)).toEqual([
      'missing-variable args[0]',
      'foreign-syntax args[2]',
      'foreign-syntax env.TOKEN',
    ])
  })

  test('a printed or copied plan holds no value of a variable', () => {
    const envFiles = new Map([['/r/sub/.env', { B: 'hunter2' }]])
    const made = plan([define('user', stdio('${A}', { envFile: '.env' }))], { env: { A: 'hunter2' }, envFiles })
    const copy = changePlan(made, { roots: [] })
    expect(JSON.stringify([made, copy]) + inspect([made, copy], { depth: null })).not.toContain('hunter2')
    expect(resolveLaunch(copy, copy.servers[0])).toMatchObject({ command: 'hunter2', ownEnv: { B: 'hunter2' } })
  })
})

describe('a headers helper', () => {
  const entry = http('https://x.test/${MY_TOKEN}', { headersHelper: 'helper' })
  const env = { MY_TOKEN: 'abc', PATH: '/bin', MCP_CLIENT_SECRET: 's' }
  test.each([
    ['project', {}, '/r/sub', false],
    ['local', {}, '/r/sub', true],
    ['flag', {}, '/r/sub', true],
    ['user', {}, '/h/.claude', true],
    ['managed', {}, '/h/.claude', true],
    ['agent', { agentIn: 'project' }, '/r/sub', false],
    ['agent', { agentIn: 'added-folder' }, '/h/.claude', false],
    ['agent', { agentIn: 'elsewhere' }, '/h/.claude', true],
  ])('of a %s server %j runs in %s; credentials: %s', (scope, fields, cwd, credentials) => {
    const given = {
      CLAUDE_CODE_MCP_SERVER_NAME: 'a',
      CLAUDE_CODE_MCP_SERVER_URL: `https://x.test/${credentials ? 'abc' : 'REDACTED'}`,
    }
    expect(launch(define(scope, entry, fields), { env, ...trusted }).helper).toEqual({
      command: 'helper',
      cwd,
      env: { PATH: '/bin', ...given, ...(credentials && { MY_TOKEN: 'abc' }) },
    })
  })

  test.each([
    [define('local', entry), ['/']],
    [define('project', entry), []],
    [define('project', entry, { file: '/.mcp.json' }), ['/r']],
  ])('needs its very folder trusted: %j', (definition, trustedFolders) => {
    expect(launch(definition, { env, trustedFolders }).helper).toBeUndefined()
    expect(plan([definition], { env, trustedFolders }).diagnostics).toMatchObject([{ code: 'helper-not-run' }])
  })

  test("of a plugin gets the plugin's folder as text, and never its options", () => {
    const helper = (headersHelper) => define('plugin', http('https://x.test', { headersHelper }), { plugin })
    expect(
      launch(helper('${CLAUDE_PLUGIN_ROOT}/a "${CLAUDE_PLUGIN_ROOT}" ${CLAUDE_PLUGIN_DATA} ${HOME}')).helper,
    ).toMatchObject({
      command: `'/p lug'/a ""'/p lug'"" /d \${HOME}`,
      cwd: '/p lug',
    })
    expect(kindOf(helper('echo ${user_config.key}'))).toBe('blocked')
  })
})

describe('tool access', () => {
  test.each([
    ['allow', {}, {}],
    ['deny', {}, { deny: ['mcp__plugin_p_a'], allow: ['mcp__plugin_p_a__get_it'] }],
    ['deny', {}, { deny: ['mcp__plugin_p_a__*'], ask: ['*'] }],
    ['deny', {}, { deny: ['mcp__plugin:p:a__get.it'] }],
    ['deny', {}, { deny: ['mcp__*__get_*(id:1)'] }],
    ['ask', {}, { ask: ['mcp__*'], allow: ['mcp__plugin_p_a'] }],
    ['allow', {}, { deny: ['mcp__plugin_p', 'mcp__plugin_p_a__get', 'Bash(*)'] }],
    ['hidden', { includeTools: [] }, {}],
    ['hidden', { includeTools: ['get*'], excludeTools: ['*.i?'] }, {}],
    ['allow', { includeTools: ['get.it'], excludeTools: ['get'] }, {}],
  ])('%s: %j with the rules %j', (access, fields, permissions) => {
    const made = plan([define('user', stdio('x', fields), { name: 'plugin:p:a' })], {
      settings: [layer('project', { permissions })],
    })
    expect([made.servers[0], { name: 'plugin:p:a' }].map((server) => toolAccess(made, server, 'get.it'))).toEqual([
      access,
      access,
    ])
  })

  test("no rule waives an organisation's control of a connector's tool", () => {
    const connector = define('connector', http('https://x.test'), { toolControls: { send: 'ask', wipe: 'blocked' } })
    const made = plan([connector], { settings: [layer('user', { permissions: { allow: ['mcp__a'] } })] })
    expect(['send', 'wipe', 'read'].map((tool) => toolAccess(made, made.servers[0], tool))).toEqual([
      'ask',
      'hidden',
      'allow',
    ])
  })
})
