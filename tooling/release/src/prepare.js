// The root's `prepare`: builds the CLI when npm installs this repository, from a git URL or in a clone.
// It runs before any dependency is there, and so uses only Node.
import { execFileSync, execSync } from 'node:child_process'
import { join } from 'node:path'

// pnpm runs `prepare` too, after the install that every other script starts with. Those build for themselves.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  // npm hands its flags down as variables. Those of a global install would send pnpm and npx to the global folder.
  const inherited = /^npm_config_(global|location|prefix|omit|install_links)$/i
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)))
  // `npm pack --json` and the like own stdout.
  const options = { cwd: join(import.meta.dirname, '..', '..', '..'), env, stdio: ['ignore', 2, 2] }
  execSync('npm run setup -- --ignore-scripts --prod=false', options)
  execFileSync(process.execPath, ['apps/cli/build.js'], options)
}
