// @ts-check
// Installs the agents, and then starts `offline.js` where there is no network.
import { spawnSync } from 'node:child_process'
import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { cachedInstall } from '@mcpmoor/testkit/cached-install'
import { AGENTS } from './agents.js'

const OFFLINE = fileURLToPath(new URL('offline.js', import.meta.url))
const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin` }

/** @type {(message: string) => never} */
function refuse(message) {
  console.error(message)
  process.exit(2)
}

/** @type {(options: string[], command: string[], stdio: 'ignore' | 'inherit') => number} */
function runInNamespace(options, command, stdio) {
  const loopbackUp = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
  return spawnSync('unshare', [...options, ...loopbackUp, ...command], { env, stdio }).status ?? 1
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { tokens: { type: 'boolean' } } })
const known = AGENTS.map(({ name }) => name)
const unknown = positionals.find((name) => !known.includes(name))
if (unknown) refuse(`There is no agent "${unknown}". Choose from ${known.join(', ')}.`)

// Root needs no user namespace, and some machines allow none.
const namespace = [['--net'], ['--net', '--map-root-user']].find((way) => runInNamespace(way, ['true'], 'ignore') === 0)
if (!namespace)
  refuse(
    'The agents run only in a network namespace, and none could be made. ' +
      'That takes Linux, `unshare` (util-linux), `ip` (iproute2), and either root or user namespaces.',
  )

const chosen = AGENTS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))
const folders = Object.fromEntries(chosen.map((agent) => [agent.name, cachedInstall(agent.package, agent.version)]))
const job = JSON.stringify({ folders, tokens: values.tokens ?? false })
process.exitCode = runInNamespace(namespace, [process.execPath, OFFLINE, job], 'inherit')
