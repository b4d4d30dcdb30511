import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

async function warningsOf(entries) {
  const box = sandbox()
  box.configure(entries)
  return (await box.run(['get', Object.keys(entries)[0]])).stderr
}

test.each([
  ['${command:pick}', 'has ${command:pick} in env.VALUE'],
  ['postgres://$DB_USER@db/x', 'has $DB_USER in env.VALUE'],
  ['$(cat token.txt)', 'in env.VALUE, which is not expanded'],
])('%s draws a warning', async (VALUE, words) => {
  expect(await warningsOf({ a: { command: 'missing-program', env: { VALUE } } })).toContain(words)
})

test('one under the name of a secret is reported without its text', async () => {
  const said = await warningsOf({ a: { command: 'missing-program', env: { TOKEN: '${hunter 2}' } } })
  expect(said).toContain('has a reference in env.TOKEN')
  expect(said).not.toContain('hunter')
})

test("a shell's own references, and a dollar in a password, draw none", async () => {
  const entry = { command: 'sh', args: ['-c', 'X=$(pwd); A=$HOME; exit ${X%/}'], env: { PASSWORD: 'a=$BC1' } }
  expect(await warningsOf({ a: entry })).not.toContain('not expanded')
})

test('one in an envFile draws a warning', async () => {
  const box = sandbox()
  box.configure({ a: { command: 'missing-program', envFile: box.write('.env', 'URL=https://${HOST}/x\n') } })
  expect((await box.run(['get', 'a'])).stderr).toContain('has a reference in URL of its envFile')
})
