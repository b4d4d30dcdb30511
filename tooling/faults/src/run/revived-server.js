import { once } from 'node:events'
import net from 'node:net'
import { remoteProcess } from '@mcpmoor/testkit/bare'
import { CUT_MARK } from '@mcpmoor/testkit/server/faults'

/**
 * A remote test server that is started again whenever it dies. A relay keeps its port meanwhile, so that the gateway
 * can never reach another program there, and cuts a message where the server marks it.
 */
export async function revivedServer(type, ...flags) {
  const sockets = new Set()
  let [current, starting, closed] = []

  async function start() {
    current = await remoteProcess(type, ...flags)
    current.child.on('exit', () => {
      current = undefined
      if (!closed) starting = start()
    })
  }

  const relay = net.createServer({ noDelay: true }, (near) => {
    sockets.add(near.on('error', () => {}).on('close', () => sockets.delete(near)))
    if (!current) return near.resetAndDestroy()
    const far = net.connect({ port: Number(new URL(current.url).port), host: '127.0.0.1', noDelay: true })
    near.on('close', () => far.destroy()).pipe(far)
    far.on('error', () => {}).on('close', () => near.destroySoon())
    far.on('data', (chunk) => {
      const cut = chunk.indexOf(CUT_MARK)
      near.write(cut < 0 ? chunk : chunk.subarray(0, cut))
      if (cut >= 0) far.destroy()
    })
  })
  await Promise.all([(starting = start()), once(relay.listen(0, '127.0.0.1'), 'listening')])
  const url = Object.assign(new URL(current.url), { port: relay.address().port }).href
  return {
    entry: { type, url },
    async close() {
      closed = true
      relay.close()
      for (const socket of sockets) socket.destroy()
      await starting
      await current?.close()
    },
  }
}
