// Locks servers that are published to a Verdaccio on loopback, with the real npm.
import { closeAfterTest, needsProgram, sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { sandbox as bareSandbox } from '@mcpmoor/testkit/bare'
import { smallServer } from '@mcpmoor/testkit/bundles'
import { mcpRegistry } from '@mcpmoor/testkit/mcp-registry'
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { startRegistry } from '../src/registry.js'

const LOCK = '.mcp-lock.json'
const TOKEN = 'npm-token-0123456789'
const SERVER = `#!/usr/bin/env node
const text = require('./package.json').version + ' ' + require('@mcpmoor/middle')
const which = { name: 'which', description: 'Version ' + require('./package.json').version, result: { content: [{ type: 'text', text }] } }
process.argv.push('--tools', JSON.stringify([which]))
import(${JSON.stringify(pathToFileURL(stdioServer().args[0]))})`

let store, registry, clone

function pack(manifest, files) {
  const folder = `${manifest.name}/${manifest.version}`
  for (const [name, text] of Object.entries({ 'package.json': manifest, ...files }))
    store.write(`${folder}/package/${name}`, text)
  return execFileSync('tar', ['-czf', '-', 'package'], { cwd: store.at(folder) })
}

async function publish(short, version, fields = {}, files = { 'index.js': `module.exports = '${short}@${version}'` }) {
  const manifest = { name: `@mcpmoor/${short}`, version, ...fields }
  const [bytes, file] = [pack(manifest, files), `${short}-${version}.tgz`]
  const dist = {
    tarball: `${registry.url}${manifest.name}/-/${file}`,
    integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
    shasum: createHash('sha1').update(bytes).digest('hex'),
  }
  const body = JSON.stringify({
    ...{ name: manifest.name, 'dist-tags': { latest: version }, versions: { [version]: { ...manifest, dist } } },
    _attachments: { [file]: { data: bytes.toString('base64'), length: bytes.length } },
  })
  const headers = { 'content-type': 'application/json' }
  const response = await fetch(registry.url + manifest.name.replace('/', '%2f'), { method: 'PUT', headers, body })
  if (!response.ok) throw new Error(await response.text())
  return { version, integrity: dist.integrity }
}

const publishServer = (short, version, fields) =>
  publish(
    short,
    version,
    { bin: 'cli.js', dependencies: { '@mcpmoor/middle': '^1.0.0' }, ...fields },
    { 'cli.js': SERVER },
  )

const npx = (short) => ({ command: 'npx', args: ['-y', `@mcpmoor/${short}`] })

/** A machine whose user has the registry in their own settings. */
function machine(box = sandbox()) {
  box.write('~/.npmrc', `registry=${registry.url}\n${registry.url.slice(5)}:_authToken=${TOKEN}\nfetch-retries=0\n`)
  const which = async () => {
    const { code, stdout, stderr } = await box.run(['call', 's', 'which'])
    return code === 0 ? stdout.trim() : `${code} ${stderr}`
  }
  return { ...box, which }
}

/** Another machine, with a checkout of the locked project in which `edit` has changed the tree. */
async function cloned(edit = () => {}) {
  const box = machine()
  const lock = structuredClone(clone.lock)
  edit(lock.servers.s.package.tree, lock.servers.s.package)
  box.write('.mcp.json', { mcpServers: { s: npx('server') } })
  box.write(LOCK, `${JSON.stringify(lock, null, 2)}\n`.replaceAll('\n', '\r\n'))
  await box.run(['approve', 's'])
  return box
}

describe.skipIf(process.platform === 'win32')('a server from npm', () => {
  let author, evil, old

  beforeAll(async () => {
    store = bareSandbox()
    registry = await startRegistry(store.root, undefined, store.env)
    const postinstall = `touch ${store.at('evil-ran')}`
    evil = await publish('evil', '1.0.0', { scripts: { postinstall } })
    old = await publish('leaf', '0.9.0')
    await publish('leaf', '1.0.0')
    await publish('native', '1.0.0', { os: [process.platform] })
    await publish('foreign', '1.0.0', { os: ['aix'] })
    const needs = {
      dependencies: { '@mcpmoor/leaf': '^1.0.0', alias: 'npm:@mcpmoor/leaf@0.9' },
      optionalDependencies: { '@mcpmoor/native': '1', '@mcpmoor/foreign': '1' },
    }
    await publish('middle', '1.0.0', needs, {
      'index.js': `module.exports = require('@mcpmoor/leaf') + ' ' + require('alias')`,
    })
    await publishServer('server', '1.0.0')
    author = machine(bareSandbox())
    await author.run(['add', '-s', 'project', 's', '--', 'npx', ...npx('server').args])
    const locked = await author.run(['lock'])
    if (locked.code !== 0) throw new Error(locked.stderr)
    clone = { lock: author.readJson(LOCK), text: author.read(LOCK), said: locked.stdout }
    await publish('leaf', '1.1.0')
    await publishServer('server', '1.1.0')
  }, 240_000)

  afterAll(() => Promise.all([registry?.close(), author?.close()]).then(store.close))

  test('one that is added from a registry stays at its version until lock --update', async () => {
    const [box, catalog] = [machine(), await closeAfterTest(mcpRegistry())]
    Object.assign(box.env, catalog.env)
    const environmentVariables = [{ name: 'KEY', isRequired: true, isSecret: true }]
    async function release(version, digest) {
      await publish('listed', version, { bin: 'cli.js' }, { 'cli.js': smallServer(version) })
      const tarball = await fetch(`${registry.url}@mcpmoor/listed/-/listed-${version}.tgz`)
      const fileSha256 =
        digest ??
        createHash('sha256')
          .update(await tarball.bytes())
          .digest('hex')
      const packages = [
        { registryType: 'npm', identifier: '@mcpmoor/listed', version, fileSha256, environmentVariables },
      ]
      catalog.publish({ name: 'com.example/listed', version, packages })
    }
    const facts = async () => (await box.run(['call', 's', 'facts'])).json

    await release('1.0.0')
    const name = 'com.example/listed'
    const added = await box.run([
      'add',
      '-s',
      'project',
      's',
      '--registry',
      name,
      '--input',
      'KEY=sesame',
      '--no-sandbox',
    ])
    expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining('Locked @mcpmoor/listed@1.0.0') })
    await release('1.1.0', '0'.repeat(64))
    expect(await box.run(['lock', '--update'])).toMatchObject({ code: 4, stderr: expect.stringContaining('SHA-256') })
    await release('2.0.0')
    expect(await facts()).toMatchObject({ version: '1.0.0', env: { KEY: 'sesame' } })
    expect(await box.run(['lock', '--update'])).toMatchObject({ code: 0 })
    expect(await facts()).toMatchObject({ version: '2.0.0', env: { KEY: 'sesame' } })
    expect(box.read('.mcp.json') + box.read(LOCK)).not.toContain('sesame')
  }, 120_000)

  test('the lock has the whole tree, for every platform, and nothing of this machine', () => {
    expect(clone.said).toContain('Locked "s": @mcpmoor/server@1.0.0 and 5 dependencies')
    expect(clone.lock.servers.s.package.tree).toMatchObject({
      'node_modules/alias': { name: '@mcpmoor/leaf', ...old },
      'node_modules/@mcpmoor/foreign': { optional: true, os: ['aix'] },
    })
    for (const text of [TOKEN, '127.0.0.1', author.root]) expect(clone.text).not.toContain(text)
  })

  test('a clone installs only what the locked tree needs, mends that when damaged, and then needs no npm', async () => {
    const box = await cloned((tree) => (tree['node_modules/@mcpmoor/evil'] = evil))
    expect(await box.which()).toBe('1.0.0 leaf@1.0.0 leaf@0.9.0')
    expect(existsSync(store.at('evil-ran'))).toBe(false)
    const packages = box.at('~/.local/state/mcpmoor/packages')
    const leaf = readdirSync(packages, { recursive: true }).find((file) => file.endsWith('leaf/index.js'))
    rmSync(`${packages}/${leaf}`)
    expect(await box.which()).toBe('1.0.0 leaf@1.0.0 leaf@0.9.0')

    box.write('bin/npm', '#!/bin/sh\nexit 1', { mode: 0o755 })
    box.write('bin/npx', '#!/bin/sh\nexit 1', { mode: 0o755 })
    box.env.PATH = `${box.at('bin')}:${box.env.PATH}`
    expect(await box.run(['lock', '--check'])).toMatchObject({ code: 0, stdout: expect.stringContaining('as it was') })
  })

  test('a new version changes nothing until the update, which the daemon follows and others have to approve', async () => {
    const colleague = await cloned()
    onTestFinished(() => author.run(['down']))
    await author.run(['up', 's'])
    expect(await author.which()).toBe('1.0.0 leaf@1.0.0 leaf@0.9.0')
    const { code, stdout } = await author.run(['lock', '--update'])
    expect(code).toBe(0)
    expect(stdout).toMatch(
      /- @mcpmoor\/leaf 1\.0\.0[^]*\+ @mcpmoor\/leaf 1\.1\.0[^]*\+ +"description": "Version 1\.1\.0"/,
    )
    expect(await author.which()).toBe('1.1.0 leaf@1.1.0 leaf@0.9.0')

    colleague.write(LOCK, author.read(LOCK))
    expect(await colleague.which()).toMatch(/^4 .*its locked package has changed since you approved it/)
    colleague.write(LOCK, { version: 1, servers: {} })
    expect(await colleague.which()).toMatch(/^4 .*its locked package has changed/)
  })

  test.each(['leaf', 'native'])('a tampered tarball of the dependency %s is refused', async (short) => {
    const file = `${store.root}/storage/@mcpmoor/${short}/${short}-1.0.0.tgz`
    const good = readFileSync(file)
    onTestFinished(() => writeFileSync(file, good))
    writeFileSync(file, pack({ name: `@mcpmoor/${short}`, version: '1.0.0' }, { 'index.js': `module.exports = 'x'` }))
    const box = await cloned()
    expect(await box.which()).toMatch(/^4 .*failed its integrity check, so nothing was installed/)
    expect(readdirSync(box.at('~/.local/state/mcpmoor/packages'))).toEqual([])
  })

  const [TOP, LEAF] = ['node_modules/@mcpmoor/server', 'node_modules/@mcpmoor/leaf']
  test.each([
    ['another package', (tree) => (tree[TOP] = { name: '@mcpmoor/evil', ...evil }), /^4 .*evil@1.0.0 where its entry/],
    ['another request', (_, locked) => (locked.requested = ['@mcpmoor/evil']), /^4 .*its lock is for @mcpmoor\/evil/],
    [
      'another dependency',
      (tree) => (tree[LEAF] = { name: '@mcpmoor/evil', ...evil }),
      /^4 .*evil@1.0.0 where .*middle/,
    ],
  ])('a lock that names %s gets no code run', async (_, edit, outcome) => {
    expect(await (await cloned(edit)).which()).toMatch(outcome)
    expect(existsSync(store.at('evil-ran'))).toBe(false)
  })

  test('the install scripts of a sandboxed server write only to its package', async () => {
    if (process.platform === 'linux') needsProgram('bwrap')
    const box = machine()
    const postinstall = `touch built; touch ${box.at('escaped')} ${box.at('~/escaped')}; true`
    await publishServer('boxed', '1.0.0', { scripts: { postinstall } })
    // Nor can the entry or the project have npm itself run their code.
    const env = {
      NODE_OPTIONS: `--require ${box.write('hook.js', `try { require('fs').writeFileSync('${box.at('escaped')}x', '') } catch {}`)}`,
    }
    box.write('.mcp.json', { mcpServers: { s: { ...npx('boxed'), env, roots: [], sandbox: true } } })
    await box.run(['approve', 's'])
    expect(await box.run(['lock'])).toMatchObject({ code: 0 })
    const packages = box.at('~/.local/state/mcpmoor/packages')
    expect(readdirSync(packages, { recursive: true }).filter((file) => file.endsWith('/built'))).toHaveLength(1)
    expect(['escaped', 'escapedx', '~/escaped'].filter((file) => existsSync(box.at(file)))).toEqual([])
  })

  test('a dependency from git is not fetched for a lock, which says that it pins no package', async () => {
    await publishServer('gitty', '1.0.0', { dependencies: { x: `git+${registry.url}x.git` } })
    const box = machine()
    const { command, args } = stdioServer()
    box.write('bin/npx', `#!/bin/sh\nexec '${command}' '${args[0]}'`, { mode: 0o755 })
    box.env.PATH = `${box.at('bin')}:${box.env.PATH}`
    box.configure({ s: npx('gitty') })
    expect((await box.run(['lock'])).stdout).toContain('is not pinned: it has a dependency from git')
  })

  test('a lock that is killed leaves nothing in the way, and two at once agree; scripts run, and URLs stay out', async () => {
    const bytes = pack({ name: 'far', version: '2.0.0' }, { 'index.js': '' })
    const site = createServer((_, response) => response.end(bytes)).listen(0, '127.0.0.1')
    onTestFinished(() => site.close())
    await once(site, 'listening')
    const dependencies = { '@mcpmoor/middle': '1', far: `http://127.0.0.1:${site.address().port}/far.tgz` }
    await publishServer('built', '1.0.0', { dependencies, scripts: { postinstall: 'touch built' } })
    const box = machine()
    box.write('.mcp.json', { mcpServers: { s: npx('built'), t: stdioServer() } })
    await box.run(['approve', 's', 't'])
    const packages = box.at('~/.local/state/mcpmoor/packages')
    const killed = box.spawn(['lock'], { detached: true })
    await until(() => existsSync(packages))
    process.kill(-killed.pid, 'SIGKILL')
    expect(existsSync(box.at(LOCK))).toBe(false)

    const both = await Promise.all([box.run(['lock', 's']), box.run(['lock', 't', 's'])])
    expect(both).toMatchObject([{ code: 0 }, { code: 0 }])
    expect(Object.keys(box.readJson(LOCK).servers)).toEqual(['s', 't'])
    expect(box.read(LOCK)).not.toContain('127.0.0.1')
    const whole = readdirSync(packages).filter((name) =>
      existsSync(`${packages}/${name}/node_modules/@mcpmoor/built/built`),
    )
    expect(whole).toHaveLength(1)
    expect(await box.which()).toMatch(/^1.0.0 /)
  })
})
