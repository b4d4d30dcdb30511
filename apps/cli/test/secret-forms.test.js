import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

const PASSWORD = 'Tr0ub/4dor#3'

// It prints the password alone, in several spellings, and once in two writes with a colour code between them.
const SERVER = `
const password = ${JSON.stringify(PASSWORD)}
console.error('plain', password)
console.error('escaped', encodeURIComponent(password))
console.error('encoded', btoa('us:' + password))
process.stderr.write('split ' + password.slice(0, 5))
setTimeout(() => {
  process.stderr.write('\\x1b[1m' + password.slice(5) + '\\n', () => process.exit(1))
}, 20)
`

test.each([
  ['a short flag', { args: ['-p', PASSWORD] }],
  ['a connection string', { env: { CONN: `Server=db;Pwd=${PASSWORD};` } }],
  ['an envFile', { envFile: '.env' }],
  ['an inherited URL', {}, { DATABASE_URL: `postgres://me:${encodeURIComponent(PASSWORD)}@db/x` }],
])('a password given by %s is in neither the error nor the log', async (_, { args = [], ...fields }, env = {}) => {
  const box = sandbox()
  box.write('.env', `DB=me:${PASSWORD}@tcp(db:3306)/x\n`)
  box.configure({ db: { command: process.execPath, args: [box.write('server.cjs', SERVER), ...args], ...fields } })
  const { stderr } = await box.run(['call', 'db', 'query'], { env })
  const { stdout } = await box.run(['logs', 'db'])
  for (const said of [stderr, stdout]) {
    for (const label of ['plain ', 'escaped ', 'split ']) expect(said).toContain(`${label}[REDACTED]`)
    expect(said).toMatch(/encoded \w{0,4}\[REDACTED\]/)
    expect(said).not.toMatch(/Tr0ub|4dor/)
  }
})
