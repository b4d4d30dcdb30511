import { existsSync, readdirSync, rmSync, statSync, symlinkSync, truncateSync } from 'node:fs'
import path from 'node:path'
import { expand } from '@mcpmoor/env'
import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { bundle, zip } from '@mcpmoor/testkit/bundles'
import { expect, test } from 'vitest'
import { readBundle } from '../index.ts'

async function install(bytes, answers = {}, box = sandbox()) {
  const [folder, home] = [box.at('bundles/notes'), box.home]
  const read = await readBundle(box.write('notes.mcpb', bytes))
  const made = read
    .recipe({ folder, home })
    .draft(new Map(Object.entries(answers)), { name: 'n', cwd: box.project, home })
  await read.unpack(folder)
  return { ...made, box, folder }
}
const SCRIPT = '${__dirname}/server/index.js'
const signature = Buffer.from('MCPB_SIG_V1\x03\0\0\0sigMCPB_SIG_END')

test("a manifest's placeholders are filled, and any other stays text", async () => {
  const user_config = {
    folders: { type: 'directory', multiple: true, default: ['${HOME}/a', '${DOCUMENTS}'] },
    key: { type: 'string', sensitive: true, required: true },
    port: { type: 'number' },
    loud: { type: 'boolean', default: false },
  }
  const args = ['server/index.js', '--port', '${user_config.port}', '${user_config.folders}']
  const env = { KEY: '${user_config.key}', LOUD: '${user_config.loud}', PORT: '${user_config.port}', X: '${TOKEN}' }
  const { entry, secrets, risks, box, folder } = await install(bundle({ user_config, config: { args, env } }), {
    key: ['k'],
  })
  expect(entry.args).toEqual([path.join(folder, 'server/index.js'), `${box.home}/a`, box.at('~/Documents')])
  expect(entry.env).toEqual({ KEY: '${MCP_N_KEY}', LOUD: 'false', X: expect.any(String) })
  expect(expand(entry.env.X, { TOKEN: 'secret' }).text).toBe('${TOKEN}')
  expect([[...secrets.values()], risks]).toEqual([['k'], []])
})

test("this platform's override applies, and the program is made executable", async () => {
  needsPosix('file modes')
  const config = { platform_overrides: { [process.platform]: { command: 'bin/notes', args: [] } } }
  const files = [{ name: 'bin/notes', mode: 0 }, { name: 'bin/other', mode: 0o106777 }, { name: 'empty' }]
  const { entry, folder } = await install(bundle({ config, files }))
  expect(entry.command).toBe(`${folder}/bin/notes`)
  expect(files.map(({ name }) => statSync(`${folder}/${name}`).mode & 0o7122)).toEqual([0o100, 0o100, 0])
})

test.each([0, signature.length])('a signed bundle opens, with a comment of %i bytes', async (length) => {
  const bytes = bundle()
  bytes.writeUInt16LE(length, bytes.length - 2)
  expect(existsSync((await install(Buffer.concat([bytes, signature]))).entry.args[0])).toBe(true)
})

const withFiles = (...files) => bundle({ files })
test.each([
  ['a name that climbs out', () => withFiles({ name: 'a/../../x' }), 'invalid relative path'],
  ['an absolute name', () => withFiles({ name: '/x' }), 'absolute path'],
  ['a drive', () => withFiles({ name: 'C:/x' }), 'absolute path'],
  ['a backslash', () => withFiles({ name: '..\\x' }), 'invalid characters'],
  ['a link', () => withFiles({ name: 'x', content: '..', mode: 0o120777 }), 'is a link'],
  ['a second manifest', () => withFiles({ name: './manifest.json' }), 'twice'],
  ['a file where a folder is', () => withFiles({ name: 'server' }), 'the same place'],
  ['an escape in a name', () => withFiles({ name: '\x1b[2J' }), '"\\u001b[2J" is no name'],
  ['a size that is too small', () => withFiles({ name: 'x', content: 'a'.repeat(99_999), size: 5 }), 'too many bytes'],
  ['a size that is too large', () => withFiles({ name: 'x', content: 'a', size: 5 }), 'not enough bytes'],
  ['a wrong checksum', () => withFiles({ name: 'x', content: 'a', checksum: 1 }), 'x is damaged'],
  ['over 1 GB', () => withFiles({ name: 'x', size: 2 ** 31 }), 'more than 1024 MB'],
  ['a bomb', () => withFiles({ name: 'x', size: 2 ** 27 }), '100 times its size'],
  ['too long a name', () => withFiles({ name: 'é'.repeat(128) }), 'too long a name'],
  [
    'a few names that make very many folders',
    () => withFiles(...Array.from({ length: 250 }, (_, at) => ({ name: `${at}${'/d'.repeat(450)}` }))),
    '100000 files and folders',
  ],
  ['half of its bytes', () => bundle().subarray(0, 400), 'no ZIP archive'],
  ['no manifest', () => zip([{ name: 'notes/manifest.json' }]), 'no manifest.json at its top'],
  ['a broken manifest', () => zip([{ name: 'manifest.json', content: '{' }]), 'no JSON'],
  ['no server', () => bundle({ server: undefined }), '"server" is missing'],
  ['another platform', () => bundle({ compatibility: { platforms: ['plan9'] } }), 'runs only on plan9'],
  ['a later Node.js', () => bundle({ compatibility: { runtimes: { node: '>=999' } } }), 'needs Node.js >=999'],
  ['a script that is not in it', () => bundle({ config: { args: ['${__dirname}/x.js'] } }), 'has no "x.js"'],
  ['a command outside', () => bundle({ config: { command: '${__dirname}/../x' } }), 'leads out'],
  ['an argument outside', () => bundle({ config: { args: [SCRIPT, '--x=a/../..${/}b'] } }), 'leads out'],
  ['an entry point outside', () => bundle({ server: { type: 'binary', entry_point: '../x' } }), 'leads out'],
])('a bundle with %s is refused, and leaves nothing', async (_, make, message) => {
  const box = sandbox()
  await expect(install(make(), {}, box)).rejects.toThrow(message)
  expect(readdirSync(box.project, { recursive: true }).filter((name) => name !== 'bundles')).toEqual(['notes.mcpb'])
})

test('another digest and a huge file are refused', async () => {
  const file = sandbox().write('notes.mcpb', bundle())
  const { sha256 } = await readBundle(file)
  await readBundle(file, { sha256: sha256.toUpperCase() })
  await expect(readBundle(file, { sha256: '0'.repeat(64) })).rejects.toMatchObject({ code: 'blocked' })
  truncateSync(file, 2 ** 29 + 1)
  await expect(readBundle(file)).rejects.toMatchObject({ code: 'limit-exceeded' })
})

test.each([
  [{ command: 'sh', args: ['-c', 'x'] }, 1],
  [{ args: ['${HOME}/x.js'] }, 1],
  [{ env: { NODE_OPTIONS: '--require x' } }, 1],
  [{ env: { LD_PRELOAD: '${__dirname}/x.so' } }, 1],
  [{ env: { PYTHONPATH: '/tmp' } }, 1],
  [{ env: { PYTHONPATH: '${__dirname}/server', DYLD_LIBRARY_PATH: 'server' } }, 0],
])('%j has %i risks', async (config, count) => {
  expect((await install(bundle({ config }))).risks).toHaveLength(count)
})

test('two that unpack at once leave one whole folder', async () => {
  const box = sandbox()
  const read = await readBundle(box.write('notes.mcpb', bundle()))
  await Promise.all([1, 2].map(() => read.unpack(box.at('bundles/notes'))))
  expect([readdirSync(box.at('bundles')), readdirSync(box.at('bundles/notes/server'))]).toEqual([
    ['notes'],
    ['index.js'],
  ])
})

test('unpacking again restores what is damaged, keeps what was saved, and writes through no link', async () => {
  needsPosix('links')
  const bytes = withFiles(...['gone', 'changed', 'lib/a'].map((name) => ({ name, content: 'good' })))
  const { box, folder } = await install(bytes)
  for (const name of ['gone', 'lib']) rmSync(`${folder}/${name}`, { recursive: true })
  for (const name of [`${folder}/changed`, `${folder}/saved`, '~/a']) box.write(name, 'mine')
  symlinkSync(box.home, `${folder}/lib`)
  await install(bytes, {}, box)
  const names = ['gone', 'changed', 'lib/a', 'saved'].map((name) => `${folder}/${name}`)
  expect([...names, '~/a'].map((name) => box.read(name))).toEqual(['good', 'good', 'good', 'mine', 'mine'])
})
