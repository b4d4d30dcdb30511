import { everythingServer, filesystemServer, remoteEverything, remoteServer, sandbox } from '@mcpmoor/testkit'
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'

const added = async (box, name, { type, url, command, args }) =>
  (await box.run(['add', name, ...(url ? [url, '-t', type] : ['--', command, ...args])])).code

describe.each(['v1', 'v2'])('with MCP_SDK_GENERATION=%s', (generation) => {
  const env = { MCP_SDK_GENERATION: generation }

  test('the filesystem server is added, listed and called, and a file comes out exact', async () => {
    const box = sandbox()
    const file = box.write('a.txt', 'first\r\n\x1b[1mlast')
    expect(await added(box, 'files', filesystemServer(box.project))).toBe(0)
    expect((await box.run(['list'], { env })).stdout).toMatch(/^files: .* - ✔ Connected · \d+ tools\n$/)
    expect(await box.run(['call', 'files', 'read_text_file', `path=${file}`], { env })).toMatchObject({
      code: 0,
      stdout: 'first\r\n\x1b[1mlast',
    })
  })

  test.each([
    ['stdio', everythingServer],
    ['http', () => remoteEverything('http')],
    ['sse', () => remoteEverything('sse')],
  ])('server-everything answers over %s', async (type, start) => {
    const box = sandbox()
    const server = await start()
    expect(await added(box, 'all', server.entry ?? server)).toBe(0)
    expect((await box.run(['list', '--json'], { env })).json.servers).toMatchObject([
      { name: 'all', scope: 'local', type, status: 'connected' },
    ])
    expect(await box.run(['call', 'all', 'get-sum', 'a=2', 'b=3'], { env })).toMatchObject({
      code: 0,
      stdout: 'The sum of 2 and 3 is 5.',
    })
  })

  test('a WebSocket server answers', async () => {
    const box = sandbox()
    const { url } = await remoteServer({ type: 'ws' })
    await box.run(['add', 'socket', url])
    expect((await box.run(['list', '--json'], { env })).json.servers).toMatchObject([
      { type: 'ws', status: 'connected' },
    ])
    expect(await box.run(['call', 'socket', 'echo', 'text=hi'], { env })).toMatchObject({ code: 0, stdout: 'hi' })
  })
})

test("server-everything's images, structured content, resources and prompts are printed", async () => {
  const box = sandbox()
  box.configure({ all: (await remoteEverything('http')).entry })
  await box.run(['call', 'all', 'get-tiny-image', '--save-images', 'out'])
  expect(readFileSync(box.at('out/get-tiny-image-1.png'), 'latin1')).toMatch(/^\x89PNG/)
  const weather = await box.run(['call', 'all', 'get-structured-content', 'location=Chicago'])
  expect(Object.keys(weather.json)).toEqual(['temperature', 'conditions', 'humidity'])
  const [{ uri }] = (await box.run(['resources', '--json'])).json.resources
  expect((await box.run(['read', `@all:${uri}`])).stdout).toMatch(/^# /)
  expect((await box.run(['prompt', 'all', 'args-prompt', 'city=Oslo'])).stdout).toContain('weather in Oslo')
})
