import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { CLI } from '@mcpmoor/testkit/bare'
import { stop } from '@mcpmoor/testkit/processes'

export const TOKEN = 'fault-run-token'
const PROBE = `${import.meta.dirname}/probe.cjs`
const KEPT_STDERR = 4000

/** Starts the built CLI in a sandbox, with a probe inside. */
export function spawnProbed(box, args, { env, heapMb } = {}) {
  const node = ['--expose-gc', '--require', PROBE, ...(heapMb ? [`--max-old-space-size=${heapMb}`] : [])]
  return spawn(process.execPath, [...node, CLI, ...args], {
    cwd: box.project,
    env: { ...box.env, MCPMOOR_SERVE_TOKEN: TOKEN, ...env },
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
  })
}

/** Starts `mcpmoor serve` on `stdio` or `http`. */
export async function startGateway(box, front, options) {
  const child = spawnProbed(box, ['serve', ...(front === 'http' ? ['--http', '0', '--json'] : [])], options)
  let stderr = ''
  child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-KEPT_STDERR)))
  child.stdin.on('error', () => {})
  const died = once(child, 'exit').then(([code, signal]) => {
    throw new Error(`the gateway ended with ${signal ?? code}: ${stderr}`)
  })
  died.catch(() => {})
  /** The outcome of `work`, unless the gateway ends first. */
  const alive = (work) => Promise.race([work, died])
  const line = front === 'http' && (await alive(once(createInterface(child.stdout), 'line')))
  return {
    child,
    alive,
    url: line ? JSON.parse(line[0]).url : undefined,
    /** CPU time and peak memory so far; with `collect`, also what is still held after a garbage collection. */
    async measure(collect = false) {
      child.send(collect, () => {})
      return (await alive(once(child, 'message')))[0]
    },
    close: () => stop(child),
  }
}
