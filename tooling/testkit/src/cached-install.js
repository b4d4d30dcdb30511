import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

/** Installs a program that few people need into the user's cache, once, and gives its package's folder. */
export function cachedInstall(name, version) {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mcpmoor-tools', `${name}-${version}`)
  // npm writes the lockfile last, so an interrupted install is done again.
  if (!existsSync(join(folder, 'package-lock.json'))) {
    console.error(`Installing ${name} ${version} into ${folder}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: { [name]: version } }))
    const command = 'npm install --prefix . --package-lock --ignore-scripts --no-audit --no-fund --loglevel=error'
    execSync(command, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] })
  }
  return join(folder, 'node_modules', name)
}
