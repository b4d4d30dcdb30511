import { closeAfterTest, filesystemServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { stop } from '@mcpmoor/testkit/processes'
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'

function withFiles() {
  const box = sandbox()
  box.write('notes.txt', 'High water at 06:42.')
  box.configure({ files: filesystemServer('.') })
  return box
}

const path = (example) => join(import.meta.dirname, `${example}.js`)
const run = (box, example, ...args) =>
  promisify(execFile)(process.execPath, [path(example), ...args], { cwd: box.project, env: box.env, timeout: 50_000 })

test('use-host shows states, calls a tool, and reports a failure', async () => {
  const box = withFiles()
  expect((await run(box, 'use-host')).stdout).toMatch(/^files: connected, \d+ tools\n$/)
  const { stdout } = await run(box, 'use-host', 'files', 'read_text_file', '{"path":"notes.txt"}')
  expect(stdout).toBe('High water at 06:42.\n')
  await expect(run(box, 'use-host', 'fils', 'read_text_file')).rejects.toMatchObject({
    stderr: expect.stringMatching(/^unknown-server: .*did you mean "files"/),
  })
})

test('model-loop finds a tool and calls it', async () => {
  const { stdout } = await run(withFiles(), 'model-loop', 'read a text file', '{"path":"notes.txt"}')
  expect(stdout).toMatch(/^> search_tools .*\n> call_tool \{"name":"files__read_.*\nHigh water at 06:42\.\n$/)
})

test('in-process-server calls its own server', async () => {
  expect((await run(sandbox(), 'in-process-server')).stdout).toBe('18.52 km/h\n')
})

test('embed-gateway serves a server that is added while it runs, and ends with its input', async () => {
  const box = sandbox()
  const child = spawn(process.execPath, [path('embed-gateway')], { cwd: box.project, env: box.env })
  closeAfterTest({ close: () => stop(child) })
  const results = new Map()
  createInterface(child.stdout).on('line', (line) => results.set(JSON.parse(line).id, JSON.parse(line).result))
  let id = 0
  const send = (method, params) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`)

  send('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } })
  await expect.poll(() => results.get(1)).toHaveProperty('serverInfo')
  box.configure({ late: stdioServer() })
  const callAgain = () => {
    send('tools/call', { name: 'late__echo', arguments: { text: 'ahoy' } })
    return [...results.values()].map((result) => result?.content?.[0].text)
  }
  await expect.poll(callAgain, { interval: 200 }).toContain('ahoy')

  child.stdin.end()
  expect(await once(child, 'exit')).toEqual([0, null])
})
