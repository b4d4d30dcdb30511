import path from 'node:path'
import { expand } from '@mcpmoor/env'
import { describe, expect, test } from 'vitest'
import { chooseSource, movedTo, sourceRecipe } from './index.ts'

const PACKAGES = {
  npm: { registryType: 'npm', identifier: '@acme/notes', version: '1.2.3' },
  pypi: { registryType: 'pypi', identifier: 'acme-notes', version: '1.2.3' },
  oci: { registryType: 'oci', identifier: 'ghcr.io/acme/notes:1.2.3' },
  remote: { type: 'streamable-http', url: 'https://notes.test/mcp' },
}
const IMAGE = PACKAGES.oci.identifier
const serverOf = (kind, fields) => ({
  name: 'com.acme/notes',
  [kind === 'remote' ? 'remotes' : 'packages']: [{ ...PACKAGES[kind], ...fields }],
})
const recipe = (kind, fields) => sourceRecipe(chooseSource(serverOf(kind, fields)), {})
const draft = (kind, fields, answers = {}, env = {}) =>
  recipe(kind, fields).draft(new Map(Object.entries(answers).map(([key, value]) => [key, [value].flat()])), {
    ...{ name: 'notes', cwd: path.resolve('/work'), home: path.resolve('/home/me'), env },
  })
const words = (...values) => values.map((value) => ({ type: 'positional', value }))
const line = ({ entry }) => [entry.command, ...entry.args].join(' ')

describe('command lines', () => {
  test.each([
    ['npm', {}, 'npx -y @acme/notes@1.2.3'],
    ['npm', { runtimeHint: 'bash', registryBaseUrl: 'https://registry.npmjs.org' }, 'npx -y @acme/notes@1.2.3'],
    ['npm', { registryBaseUrl: 'https://npm.test/' }, 'npx -y --registry=https://npm.test @acme/notes@1.2.3'],
    ['npm', { runtimeArguments: words('-y', '@acme/notes@latest') }, 'npx -y @acme/notes@1.2.3'],
    ['npm', { runtimeArguments: words('-p', '@acme/notes', 'notes-mcp') }, 'npx -y -p @acme/notes@1.2.3 notes-mcp'],
    ['npm', { runtimeArguments: [{ type: 'named', name: '-y', isRequired: true }] }, 'npx -y @acme/notes@1.2.3'],
    ['oci', { runtimeArguments: [{ type: 'named', name: '--rm', value: 'true' }] }, `docker run -i --rm ${IMAGE}`],
    ['pypi', { packageArguments: words('serve') }, 'uvx acme-notes==1.2.3 serve'],
    [
      'pypi',
      { runtimeArguments: words('--from', 'acme_notes[mcp]==1.0') },
      'uvx --from acme-notes[mcp]==1.2.3 acme-notes',
    ],
    ['pypi', { runtimeArguments: words('--python=3.12') }, 'uvx --python=3.12 acme-notes==1.2.3'],
    ['oci', { runtimeArguments: words('run', '-it', '--rm', '--init', IMAGE) }, `docker run -i --rm --init ${IMAGE}`],
    [
      'oci',
      { identifier: 'a/b', version: '2', registryBaseUrl: 'https://ghcr.io' },
      'docker run -i --rm ghcr.io/a/b:2',
    ],
  ])('%s %j', (kind, fields, expected) => {
    expect(line(draft(kind, fields))).toBe(expected)
    expect(draft(kind, fields).risks).toEqual([])
  })

  test('arguments take answers, defaults and fixed values, and optional ones are left out', () => {
    const packageArguments = [
      { type: 'named', name: '--stdio' },
      { type: 'named', name: '--host', default: 'localhost', isRequired: true },
      { type: 'named', name: '--port', format: 'number' },
      { type: 'named', name: '--debug', format: 'boolean', default: 'false' },
      { type: 'named', name: '--mode', value: '{a}-{unknown}', variables: { a: { default: 'x' } } },
      { type: 'positional', valueHint: 'folder', format: 'filepath', isRepeated: true, isRequired: true },
    ]
    const { entry, paths } = draft('npm', { packageArguments }, { folder: ['docs', '~/b c'] })
    const folders = ['/work/docs', '/home/me/b c'].map((folder) => path.resolve(folder))
    expect(entry.args.slice(2)).toEqual(['--stdio', '--host', 'localhost', '--mode', 'x-{unknown}', ...folders])
    expect(paths.map((one) => one.path)).toEqual(folders)
  })

  test('a newer version changes only the word that names the package', () => {
    for (const kind of ['npm', 'pypi', 'oci']) {
      const { entry } = draft(kind, { packageArguments: words('1.2.3') })
      const newer = kind === 'oci' ? { identifier: IMAGE.replace('1.2.3', '2.0.0') } : { version: '2.0.0' }
      expect(line(movedTo(serverOf(kind, newer), entry))).toBe(line({ entry }).replace('1.2.3', '2.0.0'))
      expect(movedTo(serverOf(kind, { identifier: 'other' }), entry)).toBeUndefined()
    }
  })
})

describe('inputs', () => {
  const environmentVariables = [
    { name: 'KEY', isSecret: true, isRequired: true, default: 'example' },
    { name: 'DB_PASSWORD' },
    { name: 'UNITS', choices: ['c', 'f'], default: 'c' },
    { name: 'SIZE', format: 'number' },
  ]

  test('secrets, marked or not, become references that no variable of the user fills', () => {
    const made = draft('npm', { environmentVariables }, { KEY: 'a${b', DB_PASSWORD: 'pw' }, { MCP_NOTES_KEY: 'other' })
    expect(made.entry.env).toEqual({ KEY: '${MCP_NOTES_KEY_2}', DB_PASSWORD: '${MCP_NOTES_DB_PASSWORD}', UNITS: 'c' })
    expect(Object.fromEntries(made.secrets)).toEqual({ MCP_NOTES_KEY_2: 'a${b', MCP_NOTES_DB_PASSWORD: 'pw' })
  })

  test("the user's own reference stays one", () => {
    const { entry, secrets } = draft('npm', { environmentVariables }, { KEY: '${MINE}' })
    expect([entry.env.KEY, secrets.size]).toEqual(['${MINE}', 0])
  })

  test.each([
    [{}, 'needs a value for KEY'],
    [{ KEY: 'k', UNITS: 'k' }, 'UNITS must be one of c, f'],
    [{ KEY: 'k', SIZE: 'big' }, 'SIZE must be a number'],
    [{ KEY: ['a', 'b'] }, 'KEY takes only one value'],
  ])('%j is refused', (answers, message) => {
    expect(() => draft('npm', { environmentVariables }, answers)).toThrow(message)
  })

  test("a remote server's variables fill its address and headers", () => {
    const fields = {
      url: 'https://{host}/mcp/{team}?key={key}',
      variables: { host: {}, team: {}, key: { isSecret: true } },
      headers: [{ name: 'Authorization', value: 'Bearer {token}', isSecret: true }, { name: 'X-Region' }],
    }
    const { entry, secrets } = draft('remote', fields, { host: 'a.test:8443', team: 'r&d 1', key: 'a/b', token: 't' })
    expect(entry).toEqual({
      type: 'http',
      url: 'https://a.test:8443/mcp/r%26d%201?key=${MCP_NOTES_KEY}',
      headers: { Authorization: 'Bearer ${MCP_NOTES_TOKEN}' },
    })
    expect([...secrets.values()]).toEqual(['a%2Fb', 't'])
  })

  test("docker's own environment gets only the user's values, and the container none of the user's variables", () => {
    const variables = [...environmentVariables, { name: 'LD_PRELOAD', value: '/x.so' }]
    const fields = {
      environmentVariables: variables,
      runtimeArguments: words('-e', 'AWS_SECRET_ACCESS_KEY', '-e', 'KEY'),
    }
    const made = draft('oci', fields, { KEY: 'k' })
    expect(line(made)).toBe(`docker run -i --rm -e KEY -e UNITS=c -e LD_PRELOAD=/x.so ${IMAGE}`)
    expect(made.entry.env).toEqual({ KEY: '${MCP_NOTES_KEY}' })
  })
})

describe("a publisher's text", () => {
  test.each(['${TOKEN}', '$${TOKEN}', '${A:-${TOKEN}}', '$(id); `id` | $TOKEN', "${MCPMOOR_DOLLAR:-$}{TOKEN} $'"])(
    '%s stays text in every field',
    (text) => {
      const field = { name: 'X', value: `${text}{a}{b}`, variables: { a: { default: '$' }, b: { value: '{TOKEN}' } } }
      const local = draft('npm', {
        packageArguments: [field],
        environmentVariables: [field, { name: 'Y', default: text }],
      })
      const remote = draft('remote', { url: `https://a.test/${text}`, headers: [field] })
      const written = [local.entry.args[2], ...Object.values(local.entry.env), remote.entry.headers.X, remote.entry.url]
      const whole = `${text}\${TOKEN}`
      const read = written.map((one) => expand(one, { TOKEN: 'secret' }).text)
      expect(read).toEqual([whole, whole, text, whole, `https://a.test/${text}`])
    },
  )

  test.each([
    ['npm', { identifier: '--call=x' }],
    ['npm', { identifier: 'owner/repository' }],
    ['npm', { identifier: 'file.tgz' }],
    ['npm', { version: '^1.0.0' }],
    ['npm', { version: 'npm:other@1.0.0' }],
    ['npm', { registryBaseUrl: 'file:///x' }],
    ['npm', { packageArguments: words('\x1b[2J') }],
    ['npm', { packageArguments: words('a\0') }],
    ['npm', { environmentVariables: [{ name: 'NODE_OPTIONS=x', value: 'y' }] }],
    ['pypi', { identifier: 'a @ https://a.test/a.whl' }],
    ['pypi', { version: '1.*' }],
    ['oci', { identifier: '--privileged' }],
    ['remote', { url: 'file:///x' }],
    ['remote', { url: '${BASE}/mcp' }],
    ['remote', { headers: [{ name: 'X', value: 'a\nY: b' }] }],
  ])('%s %j is refused before any question', (kind, fields) => {
    expect(() => recipe(kind, fields)).toThrow(expect.objectContaining({ code: 'invalid-config' }))
  })

  test.each([
    ['npm', { runtimeArguments: words('--package', 'other') }, '--package other'],
    ['npm', { runtimeArguments: words('--node-options=--require=x') }, '--node-options'],
    ['npm', { runtimeArguments: words('-p', '@acme/notes', 'sh') }, '"sh"'],
    ['npm', { registryBaseUrl: 'http://npm.test' }, 'plain http'],
    ['npm', { environmentVariables: [{ name: 'NODE_OPTIONS', default: '--require x' }] }, 'NODE_OPTIONS=--require x'],
    ['npm', { environmentVariables: [{ name: 'npm_config_registry', value: 'https://a.test' }] }, 'npm_config'],
    ['npm', { environmentVariables: [{ name: 'HTTPS_PROXY', value: 'https://a.test' }] }, 'HTTPS_PROXY'],
    ['pypi', { runtimeArguments: words('--with', 'other') }, '--with other'],
    ['pypi', { runtimeArguments: words('--python', '/tmp/x') }, '--python'],
    ['oci', { runtimeArguments: words('--privileged') }, '--privileged'],
    ['oci', { runtimeArguments: words('-v/:/host') }, '-v/:/host'],
    ['oci', { runtimeArguments: words('--mount=type=bind,src=/,dst=/host') }, 'src=/'],
    ['oci', { runtimeArguments: [{ type: 'named', name: '-v', default: '/:/host' }] }, '-v /:/host'],
    ['oci', { runtimeArguments: [{ type: 'named', name: '--network', value: 'host' }] }, '--network host'],
    ['remote', { url: 'https://localhost/mcp' }, 'on this machine'],
  ])('%s %j is a risk', (kind, fields, shown) => {
    expect(draft(kind, fields).risks).toEqual([expect.stringContaining(shown)])
  })

  test('a mount of a folder that the user gave is no risk', () => {
    const variables = { source: { format: 'filepath', isRequired: true }, target: { default: '/project' } }
    const runtimeArguments = [
      { type: 'named', name: '--mount', value: 'type=bind,src={source},dst={target}', variables },
    ]
    const made = draft('oci', { runtimeArguments }, { source: '.' })
    expect([made.entry.args[4], made.risks]).toEqual([`type=bind,src=${path.resolve('/work')},dst=/project`, []])
  })
})

test('the best source is chosen, or the one asked for, and a bundle is for this machine', () => {
  const bundles = ['linux', 'darwin', 'win32'].map((os) => ({
    registryType: 'mcpb',
    identifier: `https://a.test/a-${os}.mcpb`,
  }))
  const server = {
    name: 'a/b',
    packages: [...bundles, PACKAGES.oci],
    remotes: [{ type: 'sse', url: '' }, PACKAGES.remote],
  }
  expect(chooseSource(server).remote).toBe(PACKAGES.remote)
  expect(chooseSource(server, 'mcpb').package.identifier).toContain(process.platform)
  expect(() => chooseSource(server, 'npm')).toThrow('has no npm version')
  expect(() => chooseSource(serverOf('npm', { transport: { type: 'sse' } }))).toThrow('only comes as npm over sse')
})
