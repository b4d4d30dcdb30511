import { cachedInstall } from '@mcpmoor/testkit/cached-install'
import { startListener } from '@mcpmoor/testkit/processes'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** The last release that runs on Node 20. */
const VERDACCIO = '6.8.0'

/** Starts a Verdaccio on loopback. It takes our packages, and only reads the others from `upstream`, if given. */
export async function startRegistry(folder, upstream, env) {
  const ours = { access: '$all', publish: '$all' }
  const config = {
    storage: join(folder, 'storage'),
    uplinks: upstream ? { upstream: { url: upstream, timeout: '120s', max_fails: 100 } } : {},
    packages: { mcpmoor: ours, '@mcpmoor/*': ours, '**': { access: '$all', proxy: upstream && 'upstream' } },
    web: { enable: false },
    log: { type: 'stderr', level: 'error' },
  }
  const file = join(folder, 'verdaccio.yaml')
  writeFileSync(file, JSON.stringify(config))
  const program = join(cachedInstall('verdaccio', VERDACCIO), 'bin', 'verdaccio')
  const loopback = `--import=${import.meta.resolve('@mcpmoor/testkit/listen-on-loopback')}`
  const { url, close } = await startListener([loopback, program, '--config', file], env)
  return { url: `${url}/`, close }
}
