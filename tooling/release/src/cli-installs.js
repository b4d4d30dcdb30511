import { join } from 'node:path'
import { run } from './run.js'

/** Each way installs `spec` in an empty folder, and gives the command that then starts mcpmoor. */
export const WAYS = {
  npx: (spec) => ['npx', '--yes', spec],
  async 'npm install'(spec, place) {
    await run('npm', ['install', '--prefix', '.', spec], place)
    return ['npx', '--no', '--', 'mcpmoor']
  },
  async 'npm install --global'(spec, place) {
    const prefix = join(place.cwd, 'global')
    // Without this, npm links a git install to its temporary clone, and then deletes the clone.
    const links = spec.startsWith('git+') ? ['--install-links'] : []
    await run('npm', ['install', '--global', '--prefix', prefix, ...links, spec], place)
    return [join(prefix, process.platform === 'win32' ? '' : 'bin', 'mcpmoor')]
  },
}
