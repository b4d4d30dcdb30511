import { chmodSync } from 'node:fs'
import { closeAfterTest, needsPosix, sandbox, stdioServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

async function upWith(env) {
  const box = sandbox()
  box.configure({ srv: stdioServer() })
  const settings = (values) => box.write('~/.claude/settings.json', { env: values })
  settings(env)
  closeAfterTest({ close: () => box.run(['down']) })
  await box.run(['up'])
  await box.run(['call', 'srv', 'counter'])
  return { box, settings }
}

test.each(['API_TOKEN', 'STAGE'])('a call never gets the earlier %s of the settings', async (name) => {
  const { box, settings } = await upWith({ [name]: 'first-value' })
  settings({ [name]: 'second-value' })
  expect((await box.run(['call', 'srv', 'env', `name=${name}`])).stdout).toContain('second-value')
  await box.run(['up'])
  const later = await box.run(['call', 'srv', 'env', `name=${name}`])
  expect(later).toMatchObject({ stdout: expect.stringContaining('second-value'), stderr: '' })
})

test("a change of the agent's model leaves a server up, with its state", async () => {
  const { box, settings } = await upWith({ ANTHROPIC_MODEL: 'one' })
  settings({ ANTHROPIC_MODEL: 'two' })
  expect((await box.run(['call', 'srv', 'counter'])).stdout).toBe('2')
})

test('a caller whose PATH finds another program behind a shell does not get the one that is up', async () => {
  needsPosix('a shell')
  const box = sandbox()
  const { command, args } = stdioServer()
  const [first, second] = ['first', 'second'].map((name) => {
    chmodSync(box.write(`${name}/srv`, `#!/bin/sh\nWHICH=${name} exec '${command}' '${args[0]}'\n`), 0o755)
    return { env: { PATH: `${box.at(name)}:${box.env.PATH}` } }
  })
  box.configure({ srv: { command: 'sh', args: ['-c', 'exec srv'] } })
  closeAfterTest({ close: () => box.run(['down']) })
  await box.run(['up'], first)
  expect((await box.run(['call', 'srv', 'env', 'name=WHICH'], second)).stdout).toContain('second')
})
