// @ts-check
import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { sandbox, stdioServer, until } from '@mcpmoor/testkit/bare'
import { startNginx } from '@mcpmoor/testkit/nginx'
import { startTeamProvider } from '@mcpmoor/testkit/oauth/team-provider'
import { freePort, startValkey } from '@mcpmoor/testkit/valkey'
import { startWorkServer } from './work-thread.js'

const REPLICAS = 3
const PROXY_CONF = fileURLToPath(new URL('../../../../examples/team/proxy.conf', import.meta.url))
/** Longer than a lease. */
const PAST_LEASE_MS = 10_000
const SETTINGS = {
  groups: { '*': { permissions: { deny: ['mcp__shared__pid'] } } },
  rateLimits: [{ calls: 1_000_000, seconds: 3600 }],
}

/**
 * nginx, three replicas of the built gateway, Valkey, a provider and three servers.
 * @param {{ tokenSeconds: number }} options @param {{ close(): unknown }[]} started Gets what has to be closed, last first.
 */
export async function startCluster({ tokenSeconds }, started) {
  /** @template {{ close(): unknown }} T @param {T} part */
  const keep = (part) => (started.unshift(part), part)
  const port = await freePort()
  const url = `http://127.0.0.1:${port}/mcp`
  const provider = keep(await startTeamProvider())
  const page = new URL('account', url).href
  provider.addGateway(page)
  const work = keep(await startWorkServer({ tokenSeconds }))
  const valkey = keep(await startValkey())
  const box = keep(sandbox())
  const ledger = box.write('ledger', '')
  const program = stdioServer('--faults', '--ledger', ledger)
  box.configure({ work: { type: 'http', url: work.url }, own: program, shared: { ...program, shared: true } })
  box.write('~/.claude/settings.json', SETTINGS)
  /** @type {string[]} */
  const crashes = []

  /** @param {number} own */
  async function startReplica(own) {
    const flags = [
      ...['--http', String(own), '--public-url', url, '--store', valkey.url, '--audit', box.at(`audit-${own}.jsonl`)],
      ...['--jwt-issuer', provider.issuer, '--jwt-scope', 'mcp:use', '--login-client-id', provider.login.clientId],
    ]
    const env = { MCPMOOR_LOGIN_CLIENT_SECRET: provider.login.clientSecret, MCPMOOR_STORE_KEY: valkey.key }
    const child = box.spawn(['serve', ...flags], { env, cwd: '.' })
    let stderr = ''
    child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-2000)))
    const exited = once(child, 'exit').then(() => child.killed || crashes.push(`a replica ended by itself: ${stderr}`))
    await Promise.race([once(child.stdout, 'data'), exited])
    if (child.exitCode !== null) throw new Error(stderr)
    return { port: own, child, exited }
  }

  const ports = await Promise.all(Array.from({ length: REPLICAS }, freePort))
  const replicas = await Promise.all(ports.map(startReplica))
  keep(await startNginx({ port, upstreams: ports, location: PROXY_CONF }))

  /** @typedef {(typeof replicas)[number]} Replica */
  /** @param {Replica} replica @param {NodeJS.Signals} signal */
  async function restart(replica, signal) {
    if (signal === 'SIGKILL') await work.noteKill()
    replica.child.kill(signal)
    await replica.exited
    Object.assign(replica, await startReplica(replica.port))
  }

  /** Kills Valkey at the worst moment: a refresh token is spent, and the new one is not yet saved. @param {number} ms */
  async function outage(ms) {
    await work.duringRefresh(valkey.kill)
    await delay(ms)
    await valkey.start()
  }

  /** @type {Record<string, (replica: Replica) => Promise<unknown>>} */
  const faults = {
    kill: (replica) => restart(replica, 'SIGKILL'),
    drain: (replica) => restart(replica, 'SIGTERM'),
    'valkey-restart': () => outage(500),
    'valkey-outage': () => outage(PAST_LEASE_MS),
    async freeze({ child }) {
      child.kill('SIGSTOP')
      await delay(PAST_LEASE_MS)
      Object.assign(child, { killed: !child.kill('SIGCONT') })
    },
  }

  return {
    ...{ url, page, provider, work, crashes },
    /** The tokens of the calls that the stdio servers ran. */
    programRuns: () =>
      box
        .read(ledger)
        .split('\n')
        .filter(Boolean)
        .map((line) => line.split(' ')[0] ?? ''),
    /** Resolves when all replicas are ready again. @param {string} fault @param {number} chance Picks the replica. */
    async inflict(fault, chance) {
      await faults[fault]?.(/** @type {Replica} */ (replicas[Math.floor(chance * REPLICAS)]))
      for (const own of ports) await until(async () => (await fetch(`http://127.0.0.1:${own}/readyz`)).ok)
    },
  }
}
