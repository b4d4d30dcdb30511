import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { closeAfterTest, needsProgram, until } from '@mcpmoor/testkit'
import { formBrowser } from '@mcpmoor/testkit/oauth/form-browser'
import { stop } from '@mcpmoor/testkit/processes'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test } from 'vitest'

test('the team example gives each user their own notes, and the handbook to admins only', async () => {
  for (const program of ['valkey-server', 'nginx']) needsProgram(program)
  const child = spawn(process.execPath, [join(import.meta.dirname, 'start.js')], { env: { PATH: process.env.PATH } })
  closeAfterTest({ close: () => stop(child) })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk))
  await until(() => output.includes('Ctrl-C') || child.exitCode !== null)
  expect(output).toContain('two replicas behind nginx')
  const [url, page, audit] = ['agent', 'page', 'log'].map((label) => new RegExp(`${label}: +(\\S+)`).exec(output)[1])

  async function agentOf(name, kind) {
    const browser = formBrowser(name)
    await browser.submit(page, { action: 'connect', server: 'notes' })
    const [token] = /mcpmoor_[\w-]{70,}/.exec((await browser.submit(page, { action: 'create-key', name: 'test' })).html)
    const client = await closeAfterTest(sdkClient(kind, { url, token }))
    return (tool, args) => client.call('call_tool', { name: tool, arguments: args })
  }
  const [ann, admin] = [await agentOf('ann', 'v1'), await agentOf('admin', 'modern')]
  await ann('notes__add', { text: 'Buy rope' })
  expect((await ann('notes__list')).content[0].text).toBe('The notes of ann:\nBuy rope')
  expect((await admin('notes__list')).content[0].text).toBe('The notes of admin:')
  const refused = await Promise.all([admin('handbook__read_graph'), ann('handbook__read_graph'), ann('notes__erase')])
  expect(refused.map(({ isError }) => Boolean(isError))).toEqual([false, true, true])
  await expect.poll(() => readFileSync(audit, 'utf8')).toMatch(/"ann".*"add"/)

  child.kill('SIGINT')
  expect(await once(child, 'exit')).toEqual([0, null])
  expect(existsSync(audit)).toBe(false)
})
