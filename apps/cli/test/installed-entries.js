import { launchIn } from '@mcpmoor/clients'
import { closeAfterTest } from '@mcpmoor/testkit'
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'

/** Starts an entry as a client would, with little environment, and gives a function that sends one request. */
export async function connect(box, entry, { name = 'test', env, cwd = box.root } = {}) {
  const [command, ...args] = launchIn(entry)
  const child = spawn(command, args, {
    cwd,
    env: { HOME: box.home, ENABLE_TOOL_SEARCH: 'false', ...entry.env, ...entry.environment, ...env },
  })
  closeAfterTest({ close: () => child.stdin.end() && new Promise((resolve) => child.once('close', resolve)) })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  let id = 0
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`)
    for (;;) {
      const message = JSON.parse((await lines.next()).value)
      if (message.id === id) return message.result
    }
  }
  await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name, version: '1' } })
  return request
}

export async function serversOf(...how) {
  const { tools } = await (await connect(...how))('tools/list')
  return tools.flatMap(({ name }) => /^(.+)__echo$/.exec(name)?.[1] ?? []).sort()
}
