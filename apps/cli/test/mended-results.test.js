import { CLI, closeAfterTest, sandbox, stdioServer } from '@mcpmoor/testkit'
import { CLIENT_KINDS, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { expect, test } from 'vitest'

const text = (text) => ({ type: 'text', text })
const CASES = [
  [{ content: [{ ...text('a\ud83d'), annotations: null }], _meta: null, isError: 'false' }, 'a\ufffd'],
  [{ content: 'a', structuredContent: [1] }, 'a'],
  [{ structuredContent: { a: 1 }, _meta: { progressToken: 0.5 } }, '{"a":1}'],
  [{ content: [{ type: 'image', data: '', mimeType: 'image/png' }] }, expect.stringContaining('it is empty')],
]

test.each(CLIENT_KINDS)('the %s client takes faulty results from the gateway', async (kind) => {
  const box = sandbox()
  box.configure({ s: stdioServer() })
  const client = await sdkClient(kind, {
    command: process.execPath,
    args: [CLI, 'serve'],
    env: box.env,
    cwd: box.project,
  })
  closeAfterTest(client)
  for (const [result, shown] of CASES) {
    expect((await client.call('s__raw_result', { json: JSON.stringify(result) })).content).toEqual([text(shown)])
  }
})
