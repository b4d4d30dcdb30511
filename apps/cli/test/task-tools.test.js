import { closeAfterTest, sandbox } from '@mcpmoor/testkit'
import { extensionHttpServer, extensionStdioServer } from '@mcpmoor/testkit/extension-server'
import { expect, test } from 'vitest'

async function call(entry, ...args) {
  const box = sandbox()
  box.configure({ studio: entry })
  return box.run(['call', 'studio', ...args])
}

test('call waits for a tool that runs only as a task, and runs it once', async () => {
  const server = await closeAfterTest(extensionHttpServer())
  expect(await call(server.entry, 'render')).toMatchObject({ code: 0, stdout: 'rendered' })
  expect(server.started).toHaveLength(1)
})

test('a stdio server that has tasks only in the newer revision is asked for that', async () => {
  expect(await call(extensionStdioServer(), 'render')).toMatchObject({ code: 0, stdout: 'rendered' })
})

test("a failed task gives the server's error", async () => {
  const server = await closeAfterTest(extensionHttpServer())
  const { code, stderr } = await call(server.entry, 'broken')
  expect(code).not.toBe(0)
  expect(stderr).toContain('out of ink')
})

test('a task that outlasts the time limit is cancelled', async () => {
  const server = await closeAfterTest(extensionHttpServer())
  expect((await call(server.entry, 'endless', '--timeout', '2s')).stderr).toContain('timed out')
  expect(server.started[0].signal.aborted).toBe(true)
})
