// @ts-check
// Runs a team's gateway on loopback, with a provider and two servers, in a temporary home.
//   node start.js
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { memoryServer, sandbox } from '@mcpmoor/testkit/bare'
import { startNginx } from '@mcpmoor/testkit/nginx'
import { freePort, startValkey } from '@mcpmoor/testkit/valkey'
import { startNotesServer } from './notes-server.js'
import { startProvider } from './provider.js'

const here = import.meta.dirname
const hasReplicas = ['valkey-server', 'nginx'].every((program) => !spawnSync(program, ['-v']).error)
const stopped = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)))
/** @type {{ close(): unknown }[]} */
const started = []
/** @template {{ close(): unknown }} T @param {T} part */
const keep = (part) => (started.unshift(part), part)

try {
  const port = await freePort()
  const url = `http://127.0.0.1:${port}/mcp`
  const provider = keep(await startProvider(url))
  const notes = keep(await startNotesServer(provider.issuer))
  provider.resources.set(notes.url, 'notes')
  const valkey = hasReplicas ? keep(await startValkey()) : undefined

  const box = keep(sandbox())
  box.configure({
    notes: { type: 'http', url: notes.url },
    handbook: { ...memoryServer(box.at('handbook.jsonl')), shared: true },
  })

  const ports = valkey ? [await freePort(), await freePort()] : [port]
  const gateways = ports.map((own) => {
    const flags = [
      ...['--http', String(own), '--public-url', url, '--settings', join(here, 'settings.json')],
      ...['--jwt-issuer', provider.issuer, '--jwt-scope', 'mcp:use', '--login-client-id', provider.client.id],
      ...['--audit', box.at('audit.jsonl'), ...(valkey ? ['--store', valkey.url] : [])],
    ]
    const env = { MCPMOOR_LOGIN_CLIENT_SECRET: provider.client.secret, MCPMOOR_STORE_KEY: valkey?.key }
    const child = box.spawn(['serve', ...flags], { env, cwd: '.' })
    child.stderr.pipe(process.stderr)
    return child
  })
  for (const child of gateways) await Promise.race([once(child.stdout, 'data'), once(child, 'exit')])
  if (gateways.some(({ exitCode }) => exitCode !== null)) throw new Error('the gateway did not start')
  if (valkey) keep(await startNginx({ port, upstreams: ports, location: join(here, 'proxy.conf') }))

  const shape = valkey
    ? `two replicas behind nginx, on Valkey. Kill one to see the other go on: ${gateways.map(({ pid }) => pid).join(' or ')}`
    : 'one process on files. With valkey-server and nginx on PATH, it would be two replicas'
  console.log(`The gateway is ${shape}.

  For an agent:  ${url}
  Account page:  ${new URL('account', url)}
  Audit log:     ${box.at('audit.jsonl')}

Open the account page, sign in under any name, and connect "notes". Ctrl-C stops everything and deletes its data.`)
  await stopped
} finally {
  for (const part of started) await part.close()
}
