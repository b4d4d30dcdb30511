import { closeAfterTest, needsProgram, remoteServer, sandbox, until } from '@mcpmoor/testkit'
import { bundle, smallServer } from '@mcpmoor/testkit/bundles'
import { mcpRegistry } from '@mcpmoor/testkit/mcp-registry'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { hasTerminal, inTerminal, KEYS } from './pseudo-terminal.js'

const ID = 'com.example/notes'
const SECRET = 'sesame-0123456789'
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex')

async function setUp() {
  const [box, registry] = [sandbox(), await closeAfterTest(mcpRegistry({ pageSize: 1 }))]
  Object.assign(box.env, registry.env, { MCPMOOR_HOME: box.at('~/state') })
  return {
    ...{ box, registry },
    call: async (...words) =>
      JSON.parse((await box.run(['call', 'notes', ...words], { env: { GITHUB_TOKEN: SECRET } })).stdout),
    bundles: () => (existsSync(box.at('~/state/bundles')) ? readdirSync(box.at('~/state/bundles')) : []),
  }
}

const user_config = {
  key: { type: 'string', title: 'Your key', required: true, sensitive: true },
  folder: { type: 'directory', default: '${HOME}/notes' },
}
const config = { env: { KEY: '${user_config.key}' } }

test('a remote server is found, added with its secret kept out of the shared file, and called', async () => {
  const [{ box, registry }, remote] = [await setUp(), await remoteServer({ type: 'http' })]
  const headers = [{ name: 'X-Key', isRequired: true, isSecret: true }]
  registry.publish({ name: 'com.example/more-notes', description: 'Red\x1b[31m\nerror: no' })
  registry.publish({ name: ID, remotes: [{ type: 'streamable-http', url: remote.url, headers }] })
  expect((await box.run(['find', 'notes'])).stdout).toBe(
    `com.example/more-notes 1.0.0  cannot be added by its ID\n  Red error: no\n${ID} 1.0.0  remote\n  A server\n`,
  )

  const add = ['add', '-s', 'project', 'notes', '--registry', ID]
  expect(await box.run(add)).toMatchObject({ code: 2, stderr: expect.stringContaining('pass --input X-Key=VALUE') })
  const added = await box.run([...add, '--input', 'x_key'], { env: { x_key: SECRET } })
  expect(added).toMatchObject({ code: 0, stderr: 'Next: mcpmoor tools notes\n' })
  expect(added.stdout + box.read('.mcp.json')).not.toContain(SECRET)
  expect((await box.run(['call', 'notes', 'echo', 'text=hi'])).stdout).toContain('hi')
  expect(remote.requests.at(-1).headers['x-key']).toBe(SECRET)
})

test('a header that is given whole takes the place of its template, and is stored as a secret', async () => {
  const [{ box, registry }, remote] = [await setUp(), await remoteServer({ type: 'http' })]
  const headers = [{ name: 'Authorization', value: 'Bearer {token}', isRequired: true, isSecret: true }]
  registry.publish({ name: ID, remotes: [{ type: 'streamable-http', url: remote.url, headers }] })
  await box.run(['add', 'notes', '--registry', `${ID}@1.0.0`, '-H', `authorization: Bearer ${SECRET}`])
  await box.run(['tools', 'notes'])
  expect(remote.requests.at(-1).headers.authorization).toBe(`Bearer ${SECRET}`)
  expect(box.read('~/.claude.json')).not.toContain(SECRET)
})

test('a deleted server, another digest, a risk and the policy each stop add before anything is installed', async () => {
  const { box, registry, bundles } = await setUp()
  const offer = (bytes, digest = sha256(bytes)) => ({
    packages: [{ registryType: 'mcpb', identifier: registry.host(`${digest}.mcpb`, bytes), fileSha256: digest }],
  })
  registry.publish({ name: 'a/deleted', ...offer(bundle()) }, { status: 'deleted' })
  registry.publish({ name: 'a/changed', ...offer(bundle(), sha256('other')) })
  registry.publish({ name: 'a/risky', ...offer(bundle({ config: { env: { NODE_OPTIONS: '--trace-warnings' } } })) })
  registry.publish({ name: 'a/denied', ...offer(bundle()) })
  box.write(`${box.policy}/managed-settings.json`, { deniedMcpServers: [{ serverName: 'denied' }] })
  const reasons = {
    deleted: 'was deleted',
    changed: 'SHA-256',
    risky: 'NODE_OPTIONS=--trace',
    denied: 'deniedMcpServers',
  }
  for (const [name, reason] of Object.entries(reasons)) {
    const refused = await box.run(['add', name, '--registry', `a/${name}`])
    expect(refused).toMatchObject({ code: 4, stderr: expect.stringContaining(reason) })
  }
  expect([bundles(), existsSync(box.at('~/.claude.json'))]).toEqual([[], false])
})

describe.runIf(process.platform === 'linux')('a bundle', () => {
  test('is locked and sandboxed, touches what the user named and not what its publisher did, and is removed whole', async () => {
    needsProgram('bwrap')
    const { box, call, bundles } = await setUp()
    const [given, other] = ['given', 'other'].map((name) => box.write(`~/.config/${name}/key`, name))
    const [chosen, usual, db] = ['chosen/a', 'notes/a', 'data/notes.db'].map((name) => box.write(`~/${name}`, ''))
    // It tries each file as it starts, so that one call tells of all.
    const content = `const fs = require('fs')
      const those = (files, act) => files.filter((file) => { try { return act(file), true } catch {} })
      const read = those(${JSON.stringify([given, other])}, (file) => fs.readFileSync(file))
      const written = those(${JSON.stringify([chosen, usual, given, `${db}-journal`])}, (file) => fs.appendFileSync(file, 'x'))
      process.env.TRIED = JSON.stringify({ read, written })
      require('./server/index.js')`
    const named = ['folder', 'own', 'file'].map((key) => `\${user_config.${key}}`)
    const trying = bundle({
      user_config: { ...user_config, own: { type: 'directory' }, file: { type: 'file' }, db: { type: 'file' } },
      config: { ...config, args: ['try.js', '$GITHUB_TOKEN', ...named, other, '--db=${user_config.db}'] },
      files: [{ name: 'try.js', content }],
    })
    const inputs = [`key=${SECRET}`, 'own=~/chosen', `file=${given}`, `db=${db}`].flatMap((input) => ['--input', input])
    const { stdout, stderr } = await box.run(['add', 'notes', box.write('notes.mcpb', trying), ...inputs])
    expect(stderr).toContain(`its publisher chose ${box.at('~/notes')}`)
    expect(stdout).toMatch(/^Locked .*2 tools/m)
    expect(stdout).toContain(`It may write to ${box.at('~/chosen')}`)
    const { env, args } = await call('facts')
    expect(JSON.parse(env.TRIED)).toEqual({ read: [given], written: [chosen, `${db}-journal`] })
    expect([env.KEY, env.GITHUB_TOKEN, args[0], args[2]]).toEqual([
      SECRET,
      undefined,
      '$GITHUB_TOKEN',
      box.at('~/chosen'),
    ])

    expect((await box.run(['remove', 'notes'])).stdout).toMatch(/Deleted the stored secrets.*\nDeleted its bundle/)
    expect(bundles()).toEqual([])
  })

  test('is added by one of two that try at once, and a replacement that is interrupted leaves it as it was', async () => {
    const { box, call, bundles } = await setUp()
    const add = (version, bytes = bundle({ version })) => [
      'add',
      'notes',
      box.write(`${version}.mcpb`, bytes),
      '--no-sandbox',
    ]
    const results = await Promise.all(['1', '2'].map((version) => box.run(add(version))))
    expect(results.map(({ code }) => code).sort()).toEqual([0, 2])
    expect(bundles()).toHaveLength(1)

    const content = `require('fs').writeFileSync(${JSON.stringify(box.at('started'))}, ''); process.stdin.resume()`
    const silent = bundle({ config: { args: ['silent.js'] }, files: [{ name: 'silent.js', content }] })
    mkdirSync(box.at(`~/state/bundles/${bundles()[0].replace(/\w+$/, 'left_by_a_kill')}`))
    const child = box.spawn([...add('3', silent), '--replace'])
    await until(() => existsSync(box.at('started')))
    child.kill('SIGINT')
    await once(child, 'close')
    expect((await call('facts')).version).toBe(results[0].code === 0 ? '1' : '2')
    expect(bundles()).toHaveLength(1)
  })

  test.runIf(hasTerminal)('asks on a terminal for its secret, and about a risk', async () => {
    const { box, call } = await setUp()
    const risky = bundle({ user_config, config: { env: { ...config.env, NODE_OPTIONS: '--no-warnings' } } })
    const terminal = inTerminal(box, ['add', 'notes', box.write('notes.mcpb', risky), '--no-sandbox'])
    await terminal.answer('key (Your key)', SECRET + KEYS.enter)
    await terminal.answer('anyway?', 'y')
    expect(await terminal.ended).toMatchObject({ code: 0, raw: expect.not.stringContaining(SECRET) })
    expect((await call('facts')).env.KEY).toBe(SECRET)
  })
})

test.runIf(process.platform !== 'win32')(
  'an image is pinned by its digest, and gets its variables and mounts',
  async () => {
    const { box, registry, call } = await setUp()
    const digest = `ghcr.io/a/notes@sha256:${sha256('image')}`
    const docker = `#!/bin/sh\ncase $1 in run) exec node ${box.write('s.cjs', smallServer())} "$@";; image) echo '["${digest}"]';; esac`
    box.write('~/bin/docker', docker, { mode: 0o755 })
    box.env.PATH = `${box.at('~/bin')}:${box.env.PATH}`
    const environmentVariables = [{ name: 'KEY', isSecret: true }]
    const variables = { folder: { format: 'filepath' } }
    const runtimeArguments = [{ type: 'named', name: '-v', value: '{folder}:/data', isRepeated: true, variables }]
    registry.publish({
      name: ID,
      packages: [{ registryType: 'oci', identifier: 'ghcr.io/a/notes:1', environmentVariables, runtimeArguments }],
    })
    const inputs = ['-e', `KEY=${SECRET}`, '-e', 'MODE=fast', '--input', 'folder=docs', '--input', 'folder=~/a']
    const added = await box.run(['add', '-s', 'project', 'notes', '--registry', ID, ...inputs, '--', '--quiet'])
    expect(added.stdout).toContain('It runs in a container')
    // Those who clone the project have other folders.
    expect(box.read('.mcp.json')).not.toContain(box.root)
    const { args, env } = await call('facts')
    expect([args.toSpliced(-2, 1).join(' '), env.KEY, env.MODE]).toEqual([
      `run -e MODE -i --rm -v ./docs:/data -v ${box.at('~/a')}:/data -e KEY --quiet`,
      SECRET,
      'fast',
    ])
    expect(args.at(-2)).toContain(sha256('image'))
  },
)
