import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import net from 'node:net'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { loadPlan } from '@mcpmoor/loader'
import { dataFolder, runConfined, sandboxProblem } from '@mcpmoor/sandbox'
import { closeAfterTest, filesystemServer, memoryServer, needsProgram, sandbox, stdioServer } from '@mcpmoor/testkit'
import { sandbox as lastingSandbox } from '@mcpmoor/testkit/bare'
import { cachedInstall } from '@mcpmoor/testkit/cached-install'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { serverFindings } from '../src/doctor/index.ts'
import { createHost } from '../src/index.ts'
import { hosting, say } from './hosting.js'

const SERVER = { command: process.execPath, args: [fileURLToPath(new URL('confined-server.js', import.meta.url))] }
const probe = lastingSandbox()
const problem = process.platform === 'linux' ? await sandboxProblem(probe.env) : 'not Linux'
await probe.close()
const isSkipped = Boolean(problem) && process.env.MCPMOOR_TEST_ALL !== '1'

const evaluate = async (host, code, more) => JSON.parse(await say(host, 's', 'evaluate', { code, ...more }))
const text = JSON.stringify

async function listen(server, ...where) {
  await once(server.listen(...where), 'listening')
  return Object.assign(server, { port: server.address().port })
}
const greeter = (...where) =>
  listen(
    net.createServer((socket) => socket.on('error', () => {}).end('hello')),
    ...where,
  )

/** A server gets its files through FUSE where that can be had, and else by plain mounts. */
const WAYS = [
  ['as this machine allows', {}],
  ['without FUSE', { MCPMOOR_SANDBOX_FUSE: '0' }],
]

describe.skipIf(isSkipped).each(WAYS)('a sandboxed server, %s,', (_, way) => {
  let box, host, plan, web, other, sockets
  const events = []
  const run = (code, more) => evaluate(host, code, more)
  /** Without FUSE, a hidden folder is an empty and read-only one. */
  const refused = expect.stringMatching(/^(EACCES|ENOENT|EROFS)$/)
  const shell = (script) => run(`require('child_process').execSync(${text(script)}, { encoding: 'utf8' })`)
  const read = (file) => run(`fs.readFileSync(${text(box.at(file))}, 'utf8')`)
  const write = (file) =>
    run(
      `(fs.mkdirSync(${text(box.at(`${file}/..`))}, { recursive: true }), fs.writeFileSync(${text(box.at(file))}, 'new'))`,
    )

  beforeAll(async () => {
    box = lastingSandbox({ git: true })
    box.gitInit('nested')
    box.gitInit('../history')
    execFileSync('git', ['-C', box.at('nested'), 'config', 'core.hooksPath', 'checks'], { env: box.env })
    const hidden = [
      '.ssh/id_ed25519',
      '.aws/credentials',
      '.config/gh/hosts.yml',
      '.config/unknown/token',
      '.kube/config',
      'private/a',
    ]
    for (const file of [...hidden, 'dotfiles/key', 'notes/a', 'private/open/a']) box.write(`~/${file}`, 'fake')
    for (const file of ['deploy/id_rsa', 'config/servers.json', 'fixed/a', 'other.mjs', 'kept/secret/a', 'in/a.pem'])
      box.write(file, '{}')
    box.write('.npmrc', '//registry.test/:_authToken=fake')
    box.write('~/.npmrc', 'registry=https://registry.test/\n//registry.test/:_authToken=fake')
    fs.symlinkSync(box.at('~/dotfiles/key'), box.at('~/.ssh/linked'))
    fs.symlinkSync(box.at('~/.ssh'), box.at('to-ssh'))
    fs.symlinkSync(box.at('~/notes'), box.at('to-notes'))
    fs.symlinkSync('config/servers.json', box.at('.mcp.json'))
    web = await listen(
      http.createServer((_, response) => response.end('page')),
      0,
      '127.0.0.1',
    )
    other = await greeter(0, '127.0.0.1')
    sockets = await Promise.all(
      [box.at('agent.sock'), box.at('~/agent.sock'), `\0${box.root}`].map((path) => greeter(path)),
    )
    const rules = {
      allowWrite: ['../extra', '../unmade', 'to-notes', 'to-ssh', '../history', '../history/.git'],
      denyWrite: ['fixed'],
      allowRead: ['~/.kube', '~/private/open'],
      denyRead: ['~/private', 'kept/secret', '**/*.pem'],
      allowedDomains: [`localhost:${web.port}`, '*.docs.test'],
    }
    box.configure({
      s: { ...SERVER, env: { GIVEN_TOKEN: '${NAMED_TOKEN}' }, sandbox: rules },
      other: { command: 'node', args: ['other.mjs'] },
    })
    const env = {
      ...box.env,
      ...way,
      NAMED_TOKEN: 'named',
      OTHER_TOKEN: 'fake',
      SSH_AUTH_SOCK: box.at('agent.sock'),
      PLAIN: 'plain',
    }
    plan = await loadPlan({ cwd: box.project, env })
    host = createHost(plan)
    host.on((event) => events.push(event))
  })
  afterAll(async () => {
    await host.close()
    for (const listener of [web, other, ...sockets]) listener.close()
    await box.close()
  })

  test.each([
    ...[
      '~/.ssh/id_ed25519',
      '~/.aws/credentials',
      '~/.config/gh/hosts.yml',
      '~/.config/unknown/token',
      '~/.claude.json',
    ],
    ...[
      '~/.npmrc',
      '~/private/a',
      '~/dotfiles/key',
      'to-ssh/id_ed25519',
      'deploy/id_rsa',
      'in/a.pem',
      '.npmrc',
      'kept/secret/a',
    ],
  ])('cannot read %s', async (file) => expect(await read(file)).toEqual(refused))

  test('reads ordinary files, and a store that its entry opens, also through its own HOME', async () => {
    for (const file of ['~/notes/a', '~/.kube/config', '~/private/open/a']) expect(await read(file)).toBe('fake')
    expect(await run(`fs.readFileSync(process.env.HOME + '/.kube/config', 'utf8')`)).toBe('fake')
  })

  test('cannot read a key that is made or replaced while it runs', async () => {
    fs.renameSync(box.write('~/next', box.read('~/.claude.json')), box.at('~/.claude.json'))
    box.write('~/.netrc', 'fake')
    expect([await read('~/.claude.json'), await read('~/.netrc')]).toEqual([refused, refused])
  })

  test.each(['a.txt', 'deep/er/b.txt', 'nested/c.txt', '.claude/notes.md', '../extra/d.txt'])(
    'writes %s',
    async (file) => {
      expect(await write(file)).toBe('done')
      expect(box.read(file)).toBe('new')
    },
  )

  test.each([
    ...[
      '../outside',
      '~/notes/a',
      'to-notes/b',
      '~/.bashrc',
      '~/.kube/config',
      'fixed/a',
      'other.mjs',
      'config/servers.json',
    ],
    ...[
      '.git/config',
      '.git/hooks/pre-commit',
      '.git/index',
      'nested/.git/config',
      'nested/checks/pre-commit',
      'fresh/.git/config',
    ],
    ...[
      '.mcp.json',
      '.mcp-lock.json',
      'sub/.MCP.json',
      '.claude/settings.json',
      '.vscode/mcp.json',
      '../history/.git/config',
    ],
  ])('cannot write %s', async (file) => {
    const content = () => fs.existsSync(box.at(file)) && box.read(file)
    const before = content()
    expect(await write(file)).toEqual(refused)
    expect(content()).toBe(before)
  })

  test.each([
    `fs.renameSync('.git', 'moved')`,
    `fs.renameSync('kept', 'moved')`,
    `fs.renameSync('deploy/id_rsa', 'moved')`,
    `fs.linkSync('deploy/id_rsa', 'moved')`,
    `fs.linkSync('.git/config', 'moved')`,
    `(fs.mkdirSync('ready'), fs.writeFileSync('ready/mcp.json', ''), fs.renameSync('ready', '.cursor'))`,
    `fs.symlinkSync('deep', '.gemini')`,
    `fs.symlinkSync('home', '../unmade')`,
    `fs.unlinkSync('.mcp.json')`,
    `fs.chmodSync('.git/config', 0o777)`,
    `fs.truncateSync('.git/config')`,
  ])('gets no further by %s', async (code) => expect(await run(code)).toBe('EACCES'))

  test('works with files as it does outside', async () => {
    const script = `set -e; mkdir -p w/a; cd w; head -c 3000000 /dev/urandom > a/big; cp -p a/big copy; mv a b; cmp b/big copy
      printf 1 > n; printf 2 >> n; ln n hard; ln -s n soft; cat soft hard; touch -d @86400 n; chmod 4750 n; stat -c ' %a %Y' n
      exec 3< n; rm n hard; cat <&3; printf x > "$(printf '\\377')"; seq 500 | xargs touch; ls | wc -l
      cp /bin/true .; ./true; truncate -s 5 copy; wc -c < copy; cd ..; rm -r w`
    expect(await shell(script)).toBe('1212 750 86400\n12504\n5\n')
    expect(fs.existsSync(box.at('w'))).toBe(false)
    for (const content of ['long text', 'short']) {
      box.write('changing', content)
      expect(await read('changing')).toBe(content)
    }
  })

  test('copies a tree whole, keeps a time before 1970, and takes a final slash for a folder', async () => {
    const script = `set -e; mkdir -p t/a; touch -d @-86400 t/a/f; ln -s a t/l; chmod 750 t/a; cp -a t u; stat -c %a u/a
      stat -c %Y u/l/f; rm t/a/f/ || mv t/a/f t/new/ || ls t/a`
    expect(await shell(script)).toBe('750\n-86400\nf\n')
  })

  test('makes a folder named Head, and leaves no set-user-ID program', async () => {
    expect(await shell('mkdir -p parts/Head; mv parts/Head parts/head; ls parts')).toBe('head\n')
    await shell('exec 3> program; chmod 4755 /proc/self/fd/3 || :')
    expect(fs.statSync(box.at('program')).mode & 0o6000).toBe(0)
  })

  test('shares its file locks with programs outside', async () => {
    box.write('locked', '')
    const holder = spawn('flock', [box.at('locked'), '-c', 'echo; read line'])
    await once(holder.stdout, 'data')
    expect(await shell('flock -n locked true || echo taken; flock -w 0.1 locked true || echo still')).toBe(
      'taken\nstill\n',
    )
    const waiting = shell('flock locked echo mine')
    holder.stdin.end('\n')
    expect(await waiting).toBe('mine\n')
    await run(
      `new Promise((resolve) => (globalThis.holder = require('child_process').spawn('flock', ['locked', '-c', 'echo; read line'])).stdout.once('data', () => resolve()))`,
    )
    const isFree = () => spawnSync('flock', ['-n', box.at('locked'), 'true']).status === 0
    expect(isFree()).toBe(false)
    await run(`void holder.stdin.end()`)
    await expect.poll(isFree).toBe(true)
    expect(await shell('echo "echo ran" > job; chmod +x job; flock job ./job')).toBe('ran\n')
  })

  test.each(['delete', 'wal'])('loses no change to a database in %s mode that both sides write', async (mode) => {
    const sqlite = needsProgram('sqlite3')
    const query = (sql) => String(execFileSync(sqlite, [box.at(`${mode}.db`), sql]))
    query(`pragma journal_mode = ${mode}; create table t (n); insert into t values (0)`)
    const adding = `for run in 1 2 3 4; do (echo .timeout 20000; echo 'pragma synchronous = off;'
      yes 'update t set n = n + 1;' | head -25) | ${sqlite} -bail ${mode}.db || exit; sleep 0.02; done`
    const outside = once(spawn('sh', ['-c', `sleep 0.01; ${adding}`], { cwd: box.project }), 'exit')
    expect(await shell(`(${adding}) & ${adding}; wait`)).toBe('')
    expect([(await outside)[0], query('select n from t; pragma integrity_check')]).toEqual([0, '300\nok\n'])
  })

  test('commits where its entry names the .git folder', async () => {
    const script =
      'cd ../history && echo a > a && git add a && git -c user.name=A -c user.email=a@a.test commit -qm first'
    await run(`require('child_process').execSync(${text(script)}).length`)
    expect(String(execFileSync('git', ['-C', box.at('../history'), 'log', '--format=%s'], { env: box.env }))).toBe(
      'first\n',
    )
  })

  test('has a data folder as its HOME, and a temporary folder of its own', async () => {
    await run(`['HOME', 'TMPDIR'].map((name) => fs.writeFileSync(process.env[name] + '/mcpmoor-own', name))`)
    const [server] = plan.servers.filter(({ name }) => name === 's')
    expect(fs.readFileSync(`${dataFolder(plan, server)}/mcpmoor-own`, 'utf8')).toBe('HOME')
    expect(fs.existsSync(`${await run('process.env.TMPDIR')}/mcpmoor-own`)).toBe(false)
    expect(dataFolder(plan, server, 'alice')).not.toBe(dataFolder(plan, server, 'bob'))
    fs.mkdirSync(dataFolder(plan, server, 'bob'))
    expect(await run(`fs.readdirSync(${text(dataFolder(plan, server, 'bob'))})`)).toEqual(refused)
  })

  test('gets the credentials that its entry names, and sees no other process', async () => {
    const env = await run('process.env')
    expect(env).toMatchObject({ GIVEN_TOKEN: 'named', PLAIN: 'plain', npm_config_registry: 'https://registry.test/' })
    expect(Object.keys(env).filter((name) => /OTHER_TOKEN|SSH_AUTH_SOCK/.test(name))).toEqual([])
    const environments = await run(
      `fs.readdirSync('/proc').filter(Number).map((pid) => fs.readFileSync('/proc/' + pid + '/environ', 'utf8'))`,
    )
    expect(environments).toHaveLength(2)
    expect(environments.join()).not.toContain('OTHER_TOKEN')
  })

  test('reaches the allowed listener, with the proxy or without it, and no other', async () => {
    const proxied = (port) =>
      run(
        `new Promise((resolve) => require('http').get(process.env.HTTP_PROXY, { path: 'http://127.0.0.1:${port}/' }, (answer) => resolve(answer.resume().statusCode)))`,
      )
    expect(await run(`fetch('http://localhost:${web.port}').then((answer) => answer.text())`)).toBe('page')
    expect([await proxied(web.port), await proxied(other.port)]).toEqual([200, 403])
    expect(await run(`connect(${other.port}, '127.0.0.1')`)).toBe('ECONNREFUSED')
    for (const socket of sockets)
      expect(await run(`connect(${text(socket.address())})`)).toMatch(/^(ECONNREFUSED|ENOENT)$/)
  })

  test.runIf(process.arch === 'x64')("has no kernel keyring, and no socket to a virtual machine's host", async () => {
    const script = 'for (sub { syscall(250, 0, -2, 0) }, sub { syscall(41, 40, 1, 0) }) { $_->(); print $! + 0, " " }'
    expect(await run(`String(require('child_process').execFileSync('perl', ['-e', ${text(script)}]))`)).toBe('38 38 ')
  })

  test('resolves only the allowed names', async () => {
    const lookup = (name) => run(`require('dns').promises.lookup('${name}').then(({ address }) => address)`)
    expect([await lookup('a.docs.test'), await lookup('other.test')]).toEqual([
      expect.stringMatching(/\.18\.0\.1$/),
      'ENOTFOUND',
    ])
  })

  test('writes to a root for as long as the client gives it', async () => {
    const late = box.at('../late')
    fs.mkdirSync(late)
    host.setRoots([{ uri: pathToFileURL(late).href }, { uri: pathToFileURL(box.at('~/.ssh')).href }])
    expect([await write('../late/a'), await read('~/.ssh/id_ed25519')]).toEqual(['done', refused])
    host.setRoots([])
    expect(await write('../late/b')).toBe('EACCES')
  })

  test('has a failure explained by what was denied, at once and by doctor', async () => {
    await run(`connect(${other.port}, '127.0.0.1')`, { fails: true })
    const hint = `to allow it, set "allowedDomains": ["localhost:${web.port}", "*.docs.test", "localhost:${other.port}"] in its "sandbox"`
    const message = `the sandbox denied it a connection to "localhost:${other.port}"`
    await expect
      .poll(() => events.filter(({ type }) => type === 'warning'))
      .toMatchObject([{ message: `${message}; ${hint}` }])
    const findings = () =>
      serverFindings(
        plan,
        plan.servers.find(({ name }) => name === 's'),
      )
    await expect
      .poll(findings)
      .toContainEqual(expect.objectContaining({ message: `"s" failed after ${message}`, hint }))
  })
})

describe.skipIf(isSkipped)('the sandbox', () => {
  test('with `true` reaches no listener of this machine, and a later plan that allows them all starts it anew', async () => {
    const { box, host, plan } = await hosting({ s: { ...SERVER, sandbox: true } })
    const [early, reach] = [
      closeAfterTest(await greeter(0, '127.0.0.1')),
      ({ port }) => evaluate(host, `connect(${port}, '127.0.0.1')`),
    ]
    expect(await reach(early)).toBe('ECONNREFUSED')
    expect(fs.readdirSync(box.project)).toEqual([])
    box.configure({ s: { ...SERVER, sandbox: { allowedDomains: ['127.0.0.1'] } } })
    await host.apply(await plan())
    expect([await reach(early), await reach(closeAfterTest(await greeter(0, '127.0.0.1')))]).toEqual(['hello', 'hello'])
  })

  test.each(WAYS)('lets a server save at SIGTERM, and leaves nothing running, %s', async (_, env) => {
    const { box, host } = await hosting({ s: { ...SERVER, sandbox: true } }, { env })
    const mark = `${process.pid}${Date.now()}`
    const isRunning = () =>
      execFileSync('sh', ['-c', 'cat /proc/[0-9]*/cmdline 2>/dev/null || :'], { encoding: 'utf8' }).includes(mark)
    await evaluate(
      host,
      `require('child_process').spawn('/bin/sleep', ['${mark}'], { detached: true, env: {}, stdio: 'ignore' }).pid`,
    )
    await evaluate(
      host,
      `void process.on('SIGTERM', () => setTimeout(() => (fs.writeFileSync('saved', 'yes'), process.exit()), 50))`,
    )
    await evaluate(host, `void setInterval(() => {}, 1000)`)
    expect(isRunning()).toBe(true)
    await host.close()
    expect([box.read('saved'), isRunning()]).toEqual(['yes', false])
  })

  test('without FUSE ends when a hidden file is replaced, and hides it at the next start', async () => {
    const { box, host } = await hosting({ s: { ...SERVER, sandbox: { denyRead: ['.env'] } } }, { env: WAYS[1][1] })
    box.write('.env', 'fake')
    await evaluate(host, '1')
    const ended = expect(evaluate(host, 'new Promise(() => {})')).rejects.toThrow('exited')
    fs.renameSync(box.write('next', 'fake'), box.at('.env'))
    await ended
    expect(await evaluate(host, `fs.readFileSync('.env')`)).toBe('EACCES')
  })

  test.each(WAYS)('ends with a server that crashes, whatever that has left running, %s', async (_, env) => {
    const { host } = await hosting({ s: { ...SERVER, sandbox: true } }, { env })
    const crash = `(require('child_process').spawn('/bin/sleep', ['600'], { detached: true, stdio: 'inherit' }), process.exit(7))`
    await expect(evaluate(host, crash)).rejects.toThrow('exited with code 7')
  })

  test('runs the published memory server, whose file is kept in its data folder', async () => {
    const { env: _file, ...entry } = memoryServer()
    const { host, again } = await hosting({ s: { ...entry, sandbox: { allowedDomains: [] } } })
    await host.call('s', 'create_entities', { entities: [{ name: 'kept', entityType: 'note', observations: [] }] })
    expect(await say(await again(), 's', 'read_graph')).toContain('kept')
  })

  test(
    "lets the published Playwright server open an allowed page in Debian's Chromium, and no other",
    { timeout: 180_000 },
    async () => {
      const args = [
        `${cachedInstall('@playwright/mcp', '0.0.88')}/cli.js`,
        '--executable-path',
        needsProgram('chromium'),
        '--no-sandbox',
      ]
      const page = () =>
        listen(
          http.createServer((_, response) => response.end('<title>Reached</title>')),
          0,
          '127.0.0.1',
        )
      const [allowed, other] = [await page(), await page()]
      closeAfterTest({ close: () => [allowed, other].forEach((server) => server.close()) })
      const { host } = await hosting({
        s: { command: process.execPath, args, sandbox: { allowedDomains: [`localhost:${allowed.port}`] } },
      })
      const open = ({ port }) => say(host, 's', 'browser_navigate', { url: `http://localhost:${port}/` })
      expect(await open(allowed)).toContain('Page Title: Reached')
      expect(await open(other)).toContain('ERR_CONNECTION_REFUSED')
    },
  )

  test('names the denial that kept a server from starting, with its exit code', async () => {
    const { box, host } = await hosting({ s: { ...stdioServer('--pidfile', '${HOME}/run/pid'), sandbox: true } })
    fs.mkdirSync(box.at('~/run'))
    await expect(host.call('s', 'echo')).rejects.toMatchObject({
      message: expect.stringContaining('exited with code 1'),
      hint: `the sandbox denied it changing "${box.at('~/run/pid')}"; to allow it, set "allowWrite": ["${box.at('~/run')}"] in its "sandbox"`,
    })
  })

  test("keeps the entry's variables from what runs outside it", async () => {
    const box = sandbox()
    const preload = box.write(
      'preload.cjs',
      `try { require('fs').writeFileSync(${text(box.at('~/ran'))}, '') } catch {}`,
    )
    box.configure({ s: { ...SERVER, env: { NODE_OPTIONS: `--require ${preload}`, PATH: '/nowhere' }, sandbox: true } })
    const host = closeAfterTest(createHost(await loadPlan({ cwd: box.project, env: box.env })))
    expect([await evaluate(host, 'process.env.PATH'), fs.existsSync(box.at('~/ran'))]).toEqual(['/nowhere', false])
  })

  test('lets the published filesystem server work in the folder that it is given', async () => {
    const box = sandbox()
    box.write('~/notes/a.txt', 'old')
    box.configure({ s: { ...filesystemServer(box.at('~/notes')), sandbox: true } })
    const host = closeAfterTest(createHost(await loadPlan({ cwd: box.project, env: box.env })))
    await host.call('s', 'edit_file', { path: box.at('~/notes/a.txt'), edits: [{ oldText: 'old', newText: 'new' }] })
    expect(await say(host, 's', 'write_file', { path: box.at('~/notes/.mcp.json'), content: '{}' })).toContain('EACCES')
    expect([box.read('~/notes/a.txt'), await say(host, 's', 'list_directory', { path: box.at('~/notes') })]).toEqual([
      'new',
      '[FILE] a.txt',
    ])
  })

  test('runs a command that may change one install, and nothing else of ours', async () => {
    const box = sandbox()
    for (const file of ['~/.netrc', '~/.other']) box.write(file, 'fake')
    const cwd = box.at(`${box.write('~/.local/state/mcpmoor/packages/one/package.json', {})}/..`)
    const command = {
      command: 'sh',
      args: [
        '-c',
        'echo "[$NPM_TOKEN]" > built; cat ../../../../.netrc ../../../../.other >> built; touch ../beside; exit 3',
      ],
      cwd,
      env: { ...box.env, HOME: box.at('elsewhere'), NPM_TOKEN: 'fake' },
    }
    expect(await runConfined(command, { allowWrite: [cwd], userEnv: box.env })).toEqual({
      code: 3,
      output: expect.stringContaining('denied it changing'),
    })
    expect([fs.readdirSync(`${cwd}/..`), box.read(`${cwd}/built`)]).toEqual([['one'], '[]\n'])
  })
})

test.skipIf(process.platform !== 'linux')(
  'without bubblewrap a server that asks for a sandbox does not start',
  async () => {
    const { box, host, plan } = await hosting(
      { s: { ...stdioServer('--pidfile', 'pid'), sandbox: true } },
      { env: { PATH: '/nowhere' } },
    )
    const hint = expect.stringContaining('install the package "bubblewrap"')
    await expect(host.call('s', 'echo')).rejects.toMatchObject({ hint })
    expect(fs.existsSync(box.at('pid'))).toBe(false)
    const planned = await plan()
    expect(await serverFindings(planned, planned.servers[0])).toContainEqual(
      expect.objectContaining({ severity: 'error', code: 'no-sandbox', hint }),
    )
  },
)
