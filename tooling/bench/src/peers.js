import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

export const PEERS = {
  mcporter: { version: '0.12.3', node: 24 },
  'mcp-hub': { version: '4.2.1', node: 18 },
}

/** Installs a peer into the user's cache folder, once, and gives the path of its program. */
export function installPeer(name) {
  const { version } = PEERS[name]
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mcpmoor-bench', `${name}-${version}`)
  // npm writes the lockfile last, so an interrupted install is done again.
  if (!existsSync(join(folder, 'package-lock.json'))) {
    console.error(`Installing ${name} ${version} into ${folder}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: { [name]: version } }))
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
    execFileSync('npm', ['install', ...flags], { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] })
  }
  return join(folder, 'node_modules', name, 'dist', 'cli.js')
}
