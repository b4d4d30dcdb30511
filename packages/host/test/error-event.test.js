import { remoteServer } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { hosting } from './hosting.js'

test.each(['{"message":"out of cheese"}', 'out of cheese'])(
  'an error event with %s fails its call, though the stream stays open',
  async (data) => {
    const intercept = ({ message }, res) =>
      message?.method === 'tools/call' &&
      (res.writeHead(200, { 'content-type': 'text/event-stream' }).write(`id: 1\nevent: error\ndata: ${data}\n\n`),
      true)
    const { host } = await hosting({ s: (await remoteServer({ intercept })).entry })
    await expect(host.call('s', 'echo', { text: 'hello' })).rejects.toThrow('reported an error: out of cheese')
  },
)
