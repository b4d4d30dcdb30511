import { once } from 'node:events'
import { sandbox, stdioServer } from '@mcpmoor/testkit/bare'
import { stop } from '@mcpmoor/testkit/processes'
import { httpClient, stdioClient } from '../clients.js'
import { spawnProbed, startGateway } from '../gateway-process.js'

/** The caps. The one on time is wide, because the machine may be busy. */
export const [HEAP_MB, PEAK_MB, TIME_MS] = [2048, 2048, 120_000]
export const MB = 2 ** 20
const KEPT_OUTPUT = 2000

export const faultyServer = (...flags) => stdioServer('--faults', ...flags)

/** Runs one case in a sandbox of its own, and gives its note, its time, and mcpmoor's CPU time and peak memory. */
export async function trial(run, size) {
  const box = sandbox()
  const owned = []
  const own = (resource) => (owned.push(resource), resource)
  let [gateway, usage, timer, fail] = []
  const failure = new Promise((_, reject) => (fail = reject))

  /** `kind` is `stdio`, or a kind of HTTP client. */
  async function serve(kind, servers, env) {
    box.configure(servers)
    gateway = own(await startGateway(box, kind === 'stdio' ? kind : 'http', { env, heapMb: HEAP_MB }))
    gateway.alive(failure).catch(fail)
    const client = await (kind === 'stdio' ? stdioClient(gateway) : httpClient(gateway, kind))
    await client.call('wait_for_servers')
    return Object.assign(client, { gateway })
  }

  async function cli(...args) {
    const child = spawnProbed(box, args, { heapMb: HEAP_MB }).on('message', (last) => (usage = last))
    own({ close: () => stop(child) })
    let [bytes, text] = [0, '']
    child.stdout.on('data', (chunk) => (bytes += chunk.length))
    for (const pipe of [child.stdout, child.stderr])
      pipe.on('data', (chunk) => text.length < KEPT_OUTPUT && (text += chunk))
    const [code] = await once(child, 'close')
    return { code, bytes, text }
  }

  const began = performance.now()
  try {
    timer = setTimeout(fail, TIME_MS, new Error(`it took over ${TIME_MS / 1000} s`))
    const note = await Promise.race([run({ box, serve, cli, own }, size), failure])
    const wallMs = performance.now() - began
    if (gateway) usage = await gateway.measure()
    if (usage.peakMb > PEAK_MB) throw new Error(`it took ${usage.peakMb.toFixed(0)} MB`)
    return { note, wallMs, ...usage }
  } finally {
    clearTimeout(timer)
    for (const resource of owned) await resource.close()
    await box.close()
  }
}
