import { expect, test } from 'vitest'
import { readCommandLine } from './request.ts'

const DIGEST = `sha256:${'a'.repeat(64)}`
const read = (line) => readCommandLine(line.split(' ')[0], line.split(' ').slice(1))?.request

test.each([
  ['npx -y @a/b /tmp -y', { requested: ['@a/b'], args: ['/tmp', '-y'], program: undefined }],
  ['/opt/node/bin/npx --yes --quiet @a/b@latest', { requested: ['@a/b'], args: [] }],
  ['cmd /c npx.cmd -y b@^1.2 --port 1', { requested: ['b@^1.2'], args: ['--port', '1'] }],
  ['env A=1 npx b@next', { requested: ['b@next'] }],
  ['npx -y -p a@1 --package=b run -x', { requested: ['a@1', 'b'], program: 'run', args: ['-x'] }],
  [
    'npx --registry https://r.example -y -- b -- c',
    { npmOptions: ['--registry=https://r.example'], args: ['--', 'c'] },
  ],
  ['npm exec -y b -- -x', { requested: ['b'], args: ['-x'] }],
  ['npm x --yes -- b -x', { requested: ['b'], args: ['-x'] }],
  ['pnpm dlx b@1 x', { requested: ['b@1'], args: ['x'] }],
  ['yarn dlx -q b', { requested: ['b'] }],
  ['npx --ignore-scripts=false --before --git=x b', { npmOptions: ['--before=--git=x'] }],
  ['bunx b', { requested: ['b'] }],
])('%s runs an npm package', (line, expected) => expect(read(line)).toMatchObject({ type: 'npm', ...expected }))

test.each([
  ['uvx srv --x', '--from srv==2.0 srv --x'],
  ['uvx srv@latest', '--from srv==2.0 srv'],
  ['uvx srv@2.0', '--from srv==2.0 srv'],
  [
    'uvx -q --python 3.12 --with dep --no-cache srv[a,b]>=1 -p 1',
    '-q --python 3.12 --with dep --no-cache --from srv[a,b]>=1,==2.0 srv -p 1',
  ],
  ['uv tool run --from=a.b==2.0 cmd', '--from a.b==2.0 cmd'],
  ['docker run -i --rm -e TOKEN -v a:b mcp/x stdio', `mcp/x@${DIGEST} stdio`],
  ['docker --context c container run -ie A=1 --network=host --init ghcr.io/a/b:1.2', `ghcr.io/a/b@${DIGEST}`],
  [`podman run -it --mount type=bind --read-only localhost:5000/b:1@${DIGEST} -e`, `localhost:5000/b@${DIGEST} -e`],
])('%s is pinned as %s', (line, expected) => {
  const request = read(line)
  expect(request.argsAt(request.type === 'pypi' ? '2.0' : DIGEST).join(' ')).toBe(expected)
})

test.each([
  'npx -y github:a/b',
  'npx a/b',
  'npx ./local',
  'npx b.tgz',
  'npx b@npm:c',
  'npx --no-install b',
  'npx -c b',
  'npm exec b --yes',
  'bunx --bun b',
  'uvx --from git+https://user:secret@example.com/a b',
  'uvx --from . b',
  'pipx run b',
  'sh -c npx b',
  'wsl docker run b',
])('%s cannot be pinned, and nothing of it is recorded', (line) => {
  expect(read(line)).toEqual({ type: expect.any(String), requested: [], problem: expect.any(String) })
})

test.each(['node server.js', 'uv run server.py', 'docker exec -i c x', 'npm start'])(
  '%s fetches no package',
  (line) => {
    expect(read(line)).toBeUndefined()
  },
)
