import { logFiles } from '@mcpmoor/host'
import { loadPlan } from '@mcpmoor/host/plan'
import { sandbox, stdioServer, until } from '@mcpmoor/testkit'
import { appendFileSync, renameSync } from 'node:fs'
import { expect, test } from 'vitest'

const record = (text, time = 1) => `${JSON.stringify({ version: 1, time, kind: 'stderr', text })}\n`
const textsIn = (stdout) =>
  stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line).text)

async function logged() {
  const box = sandbox()
  box.configure({ a: stdioServer(), b: stdioServer() })
  const plan = await loadPlan({ cwd: box.project, env: box.env })
  return { box, a: logFiles(plan, 'a'), b: logFiles(plan, 'b') }
}

test("a server's stderr and calls are shown, without secrets, arguments or escape codes", async () => {
  const box = sandbox()
  box.configure({ srv: { ...stdioServer(), env: { PIN: '${HARBOUR_PIN}' } } })
  const env = { HARBOUR_PIN: 'open-sesame' }
  await box.run(['call', 'srv', 'echo', 'text=private words'], { env })
  await box.run(['call', 'srv', 'crash', 'stderr=\x1b[2Jbad pin open-sesame'], { env })
  const { stdout } = await box.run(['logs', 'srv'])
  expect(stdout).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d call +echo \d+ ms ok$/m)
  expect(stdout).toMatch(/stderr +bad pin \[REDACTED]/)
  expect(['sesame', 'private', '\x1b'].filter((text) => stdout.includes(text))).toEqual([])
  expect(await box.run(['logs', 'svr'])).toMatchObject({ code: 2 })
  expect(await box.run(['logs', '-n', 'ten'])).toMatchObject({ code: 2 })
})

test('the last records of all servers come in order of time, and a damaged one is told of', async () => {
  const { box, a, b } = await logged()
  box.write(a[0], record('one', 1) + record('two', 2))
  box.write(a[1], `{"version":9}\n${record('four', 4)}`)
  box.write(b[1], record('three', 3))
  const { stdout, stderr } = await box.run(['logs', '-n', '3', '--json'])
  expect(textsIn(stdout)).toEqual(['two', 'three', 'four'])
  expect(JSON.parse(stdout.split('\n')[1])).toEqual({
    time: '1970-01-01T00:00:00.003Z',
    server: 'b',
    kind: 'stderr',
    text: 'three',
  })
  expect(stderr).toContain('newer mcpmoor')
  expect((await box.run(['logs', '-n', '0'])).stdout).toBe('')
})

test('following gives each record once, across half-written lines and rotations', async () => {
  const { box, a } = await logged()
  const [earlier, current] = a
  const split = Buffer.from(record('漢字'))
  box.write(current, Buffer.concat([Buffer.from(record('first')), split.subarray(0, -5)]))
  const child = box.spawn(['logs', 'a', '-f', '--json'])
  let stdout = ''
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text))
  await until(() => stdout.includes('first'))
  appendFileSync(current, split.subarray(-5))
  for (const round of [1, 2]) {
    appendFileSync(current, record(`end ${round}`))
    renameSync(current, earlier)
    appendFileSync(current, record(`start ${round}`, round + 1))
    await until(() => stdout.includes(`start ${round}`))
  }
  expect(textsIn(stdout)).toEqual(['first', '漢字', 'end 1', 'start 1', 'end 2', 'start 2'])
})
