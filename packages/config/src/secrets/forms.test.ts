import { redact } from '@mcpmoor/diagnostics'
import { expect, test } from 'vitest'
import { literalSecrets, shownEntry } from '../index.ts'
import { findLiteralSecrets, inheritedSecrets } from '../internal.ts'

const HEX = '5d41402abc4b2a76b9719d911017c592'
const entryOf = ([command, ...args]) => ({ type: 'stdio', command, args })
const split = (line) => (typeof line === 'string' ? line.split(' ') : line)

// The secret of each line stands between « and ».
test.each([
  'npx -y server -p «Tr0ub4dor»',
  'node server.js -p «hunter2»',
  'python -u server.py -p «hunter2»',
  'server -u root -p «letmein»',
  'server -U sa -P «my-own-words»',
  'server -p «p@ssw0rd»',
  'server -p «my_pass_123»',
  'server -p «12345678»',
  'server admin:«Tr0ub4dor»',
  'server nats://«letmein»@queue:4222',
  'server cache:6379,password=«letmein»,ssl=true',
  'mysql -p«letmein»',
  'server -p«Tr0ub4dor»',
  'server -p=«Tr0ub4dor»',
  `server -k «${HEX}»`,
  'server -t «aB3dE5gH7j»',
  'redis-cli -a «letmein»',
  'docker run -i --rm -p 8080:80 image -p «Tr0ub4dor»',
  'docker run -e DB_PASS=«a;b&c» image',
  `docker run --env=SERVICE=«${HEX}» image`,
  ['docker', 'run', '-e', 'DB_PASS=«two words»', 'image'],
  'server --pwd «letmein»',
  'server --password=«a&b;c»',
  'java -Ddb.password=«letmein» -jar a.jar',
  'server --user admin:«letmein»',
  'server --user=admin:«let:mein»',
  'curl -uadmin:«letmein»',
  'server postgres://app:«a/b+c»@db/x',
  'server postgres://app:«12#a?b»@db.test/x',
  'server postgres://me@corp:«a@b»@db.test:5432/x?app=c@d',
  ['server', 'postgres://app:«two words»@db/x'],
  'server redis://:«letmein»@db',
  'server mongodb://app:«letmein»@one:27017,two:27017/x',
  'server app:«let@mein»@tcp(db:3306)/x',
  'server app:«letmein»@/x',
  'server app:«letmein»@account/db?warehouse=w',
  'server jdbc:oracle:thin:scott/«tiger»@db:1521/x',
  'server scott/«tiger»@db:1521/x',
  'server scott/«tiger»@ORCL',
  'server jdbc:sqlserver://db:1433;user=a@b;password=«letmein»;encrypt=true',
  'server DSN_NAME=x;UID=sa;PWD=«letmein»',
  'server Server=db;Pwd={«a;b»};Uid=sa',
  ['server', 'Server=db; User Id=sa; Password = «two words&more»; Pooling=true'],
  ['server', "host=db password='«two words»' user=app"],
  'server AccountName=a;AccountKey=«abc+def==»;EndpointSuffix=x',
  'server sqlite:///a.db?password=«letmein»',
  `npx mcp-remote https://x.test/«${HEX}»/sse`,
  'npx mcp-remote https://x.test/token/«abcd1234»/sse',
  'npx mcp-remote https://x.test/mcp?access_token=«letmein»&a=b',
  'server --config {"db":{"password":"«a\\"b»"}}',
  "server --config {'apiKey':'«letmein»'}",
  'server --config "{\\"apiKey\\":\\"«letmein»\\"}"',
  'server --config {"args":["--token","«letmein»"]}',
  ['server', '--header', 'X-Api-Key: «three whole words»'],
  ['server', '--header=Authorization: Bearer «letmein»'],
  ['mcp-proxy', '--headers', 'Authorization', 'Bearer «letmein»'],
  ['sh', '-c', 'cd x && mysql -u root -p«letmein» | tee log'],
  ['sh', '-c', 'TOKEN=«letmein»;./server'],
  ['bash', '-lc', `server --password '«two words»' -v`],
  ['sh', '-c', `curl -H "X-Api-Key: «letmein»" https://x.test`],
])('masks just the secret in %j', (line) => {
  const spelled = (secret) => entryOf(split(line).map((word) => word.replace(/«(.*)»/, secret)))
  expect(shownEntry(spelled('$1'))).toEqual(spelled('[REDACTED]'))
  expect(literalSecrets(spelled('$1'))).toHaveLength(1)
})

test.each([
  'npx -y -p Package2 -p @scope/name@1.2.3 run',
  'npx -p pkg server -p 5432',
  'docker run -u node:node -p 8080:80 -p127.0.0.1:80:80 -e API_TOKEN image:1@sha256:abc',
  `docker run image:tag@sha256:${HEX}`,
  'uv run -p 3.12 server',
  'uvx -p python3.12 --from git+ssh://git@x.test:team/repo@v1 server',
  'server -u me -p 5432 -port 80',
  'server -p my-project-123 -t stdio -s server1 -k 10 -a x86_64 -w ./Work2do',
  'server -p production -p8080 -path /x -parallel',
  'server --user 1000:1000',
  'server --dsn postgres://me@localhost/db --auth-server https://x.test',
  'deno run npm:server@1.2.3 jsr:@scope/name github:me/repo@main me/repo@main',
  'server --dsn sqlite:///data/app.db',
  'server --dsn=sqlite:app.db?mode=ro',
  'server http://localhost:3000/@me',
  `uvx --from https://github.com/a/b/archive/${HEX}.zip server`,
  'server -u me -p ${PASSWORD} --user me:${PASSWORD}',
  ['sh', '-c', 'mkdir -p Cache2go && server -u me -p "$(cat file)"'],
  ['node', '-p', 'Date.now()+1'],
])('shows %j as written', (line) => {
  expect(shownEntry(entryOf(split(line)))).toEqual(entryOf(split(line)))
})

test.each(['sqlite:///data/app.db', 'sqlite:app.db', 'sqlite::memory:', 'sqlite+aiosqlite:///./app.db'])(
  '%s is no secret under any name',
  (url) => {
    const env = { DSN: url, DATABASE_URL: url }
    expect(literalSecrets({ type: 'stdio', command: 'x', env }, { wary: true })).toEqual([])
    expect(inheritedSecrets(env)).toEqual([])
  },
)

test.each([{ CONN: 'Server=db;Password=letmein;' }, { NEO4J_AUTH: 'neo4j/letmein' }, { DSN: 'pg://a:letmein@db' }])(
  'the password in %j is masked when it is printed alone',
  (env) => {
    const secrets = findLiteralSecrets({ type: 'stdio', command: 'x', env }, { wary: true }).map(({ value }) => value)
    expect(redact('wrong: letmein', secrets)).toBe('wrong: [REDACTED]')
  },
)

test('of inherited variables, only credentials are secrets', () => {
  const variables = {
    DATABASE_URL: 'postgres://app:first@db/x',
    HTTPS_PROXY: 'http://me:second@proxy:3128',
    API_KEY: 'the-third-one',
    PWD: '/work/keys',
    PATH: '/opt/node@20/bin:/opt/python@3.12/bin',
    EMAIL: 'me@example.com',
    COMMIT: HEX,
  }
  expect(inheritedSecrets(variables)).toEqual(['first', 'second', 'the-third-one'])
})
