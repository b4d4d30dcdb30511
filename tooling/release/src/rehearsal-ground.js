import { sandbox } from '@mcpmoor/testkit/bare'
import { ROOT } from '@mcpmoor/testkit/workspace'
import { cpSync, existsSync, mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { run } from './run.js'

/** What it takes to reach a registry from this machine. No token is among them. */
const NETWORK = /^(https?_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|ComSpec|PATHEXT|TEMP|TMP)$/i

const GIT_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Rehearsal'],
    [`GIT_${role}_EMAIL`, 'rehearsal@example.com'],
  ]),
)

/** A temporary folder outside the checkout, with a home that holds no credentials, caches or settings. */
export async function createGround() {
  const box = sandbox()
  const upstream = (await run('npm', ['config', 'get', 'registry'], { cwd: ROOT })).trim()
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => NETWORK.test(name))),
    ...box.env,
    ...GIT_IDENTITY,
    // `npm run` has put the checkout's programs on the PATH, and a user has none of them.
    PATH: process.env.PATH.split(delimiter)
      .filter((folder) => !folder.includes('node_modules'))
      .join(delimiter),
    ...{ CI: 'true', NO_COLOR: '1', TURBO_TELEMETRY_DISABLED: '1', no_proxy: '127.0.0.1' },
    ...{ npm_config_registry: upstream, npm_config_audit: 'false', npm_config_fund: 'false' },
    npm_config_update_notifier: 'false',
  }
  function emptyFolder(name) {
    const folder = join(box.root, name)
    mkdirSync(folder, { recursive: true })
    return folder
  }
  return { env, upstream, emptyFolder, write: box.write, close: box.close }
}

export async function commitAll(cwd, env, message) {
  await run('git', ['add', '--all'], { cwd, env })
  await run('git', ['commit', '--quiet', '--allow-empty', '--message', message], { cwd, env })
}

/** A new repository with the checkout's files, edits included, so that versioning leaves the checkout alone. */
export async function copyCheckout(cwd, env) {
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
  for (const file of listed.split('\0').filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(cwd, file))
  }
  await run('git', ['init', '--quiet', '--initial-branch', 'main'], { cwd, env })
  await commitAll(cwd, env, 'Copy the checkout')
}
