import { mkdirSync, symlinkSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { loadPlan, rootUris } from './index.ts'

function project() {
  const box = sandbox()
  for (const folder of ['data', 'docs', 'server/data', '~/notes']) mkdirSync(box.at(folder), { recursive: true })
  box.write('app.db', '')
  const uris = (...folders) => folders.map((folder) => pathToFileURL(path.resolve(box.at(folder))).href)
  async function roots(entry, options = {}, fromClient = []) {
    const env = { ...box.env, NOTES: box.at('~/notes') }
    const plan = await loadPlan({ cwd: box.project, env, servers: { s: entry }, ...options })
    return rootUris(plan, plan.servers[0], fromClient)
  }
  return { box, uris, roots }
}

function entryOf(line) {
  const [command, ...args] = Array.isArray(line) ? line : line.split(' ')
  return { command, args }
}

test.each([
  ['files ./data', ['data']],
  ['files data docs', ['data', 'docs']],
  ['files ~/notes', ['~/notes']],
  ['files ${NOTES}', ['~/notes']],
  ['files data --port 80', ['data']],
  ['files --verbose data', ['data']],
  ['files --dir=data', ['data']],
  ['files --allow data,./docs', ['data', 'docs']],
  ['files ./later', ['later']],
  ['files data/later', ['data/later']],
  ['files --root later', ['later']],
  ['files ~', ['~/']],
  ['files data:ro ./docs/*', ['data', 'docs']],
  ['files --config {"dirs":["./data"],"root":"docs","name":"server"}', ['data', 'docs']],
  ['files --allowed-paths ./later', ['later']],
  ['files --read-only ./later', ['later']],
  ['files ${UNSET}', []],
  ['npx -y files data', ['data']],
  ['npx -y ./server data', ['data']],
  ['node --import ./docs server data', ['data']],
  ['deno run -r main.ts data', ['data']],
  ['uv --directory server run main.py data', ['server/data']],
  ['uv run --project server python -m files data', ['data']],
  ['cargo run --manifest-path server -- data', ['data']],
  ['node tool data', ['data']],
  [['npx', 'bridge', '--stdio', 'npx -y files ./data'], ['data']],
  ['cmd /c npx files data', ['data']],
  ['env A=1 node server data', ['data']],
  [['sh', '-c', 'cd server && exec node . "data" 2>log'], ['server/data']],
])('"%s" names %j, and gets nothing else', async (line, folders) => {
  const { uris, roots } = project()
  expect(await roots(entryOf(line), { addDirs: ['docs'] }, uris('server'))).toEqual(uris(...folders))
})

test.each([
  'files --record ./later',
  'node .',
  'node server',
  'go run ./server',
  'npx tsx ./server',
  'uv --directory server run main.py',
  'uvx --from ./server files',
  'npm start --prefix server',
  'dotnet run --project server',
  'files app.db ./new.db',
  'files --endpoint /sse --repo owner/name https://example.com/a',
  'files --mode docs --user-data-dir ~/notes',
  'files --token ${UNSET}',
  'docker run -i --rm -e A image',
])('"%s" names no folder, and gets the launch folder and those added', async (line) => {
  const { uris, roots } = project()
  expect(await roots(entryOf(line), { addDirs: ['docs'] }, uris('data'))).toEqual(uris('.', 'docs', 'data'))
})

test.each([
  ['docker run -i --rm --mount type=bind,src=${NOTES},dst=/in/notes image /in', ['file:///in']],
  ['docker run -i -v ./data:/data:ro -v ./docs:/docs image /docs', ['file:///docs']],
  ['podman run --volume=./data:/data -v ./app.db:/app.db image', ['file:///data']],
  ['docker run -v ./data:/data -w /data image ./sub', ['file:///data/sub']],
  ['docker run -v ./data:/data image ./sub', []],
])('"%s" gets the paths inside the container: %j', async (line, expected) => {
  expect(await project().roots(entryOf(line))).toEqual(expected)
})

test("an entry's variables name folders only where its arguments name none", async () => {
  const { uris, roots } = project()
  const env = { ALLOWED_DIRECTORIES: './docs', CACHE_DIR: './server' }
  expect(await roots({ command: 'files', env })).toEqual(uris('docs'))
  expect(await roots({ command: 'files', args: ['data'], env })).toEqual(uris('data'))
})

test.each([[entryOf('files data')], [{ type: 'http', url: 'https://example.com' }]])(
  'the field roots overrides all else for %j',
  async (entry) => {
    const { uris, roots } = project()
    const named = ['docs', '${NOTES}', '~', '${UNSET}/x', '${UNSET:-}']
    expect(await roots({ ...entry, roots: named }, {}, uris('server'))).toEqual(uris('docs', '~/notes', '~/'))
    expect(await roots({ ...entry, roots: [] })).toEqual([])
  },
)

test('the home and what lies above it are offered only on request', async () => {
  needsPosix('symbolic links')
  const { box, uris, roots } = project()
  const entry = entryOf('files')
  symlinkSync(box.home, box.at('link'))
  for (const cwd of [box.home, box.root, '/']) expect(await roots(entry, { cwd })).toEqual([])
  const wide = [...uris('~/', box.root, '/', 'link'), `${uris('~/notes')[0]}/..`, '~', '/']
  expect(await roots(entry, {}, [...wide, ...uris('~/notes')])).toEqual(uris('.', '~/notes'))
  expect(await roots(entry, { cwd: box.home, addDirs: ['~'] })).toEqual(uris('~/'))
})
