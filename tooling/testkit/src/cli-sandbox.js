import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stop } from './processes.js'

export const CLI = fileURLToPath(new URL('../../../apps/cli/dist/mcpmoor.js', import.meta.url))

/** A temporary home, project and policy folder, and the built CLI run inside them. */
export function createSandbox({ git = false } = {}) {
  // The native call also spells out a Windows short name, such as RUNNER~1.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'mcpmoor-')))
  const [home, project, policy] = ['home', 'project', 'policy'].map((name) => join(root, name))
  for (const folder of [home, project, policy]) mkdirSync(folder)
  const env = { PATH: process.env.PATH, HOME: home, MCPMOOR_POLICY_DIR: policy, MCPMOOR_KEYCHAIN: 'off' }
  const { SystemRoot, ComSpec, PATHEXT } = process.env
  if (process.platform === 'win32') Object.assign(env, { USERPROFILE: home, SystemRoot, ComSpec, PATHEXT })
  const children = []

  const at = (path = '.') => (/^~($|\/)/.test(path) ? join(home, path.slice(1)) : resolve(project, path))
  const read = (path) => readFileSync(at(path), 'utf8')
  const gitInit = (path) => execFileSync('git', ['init', '-q', at(path)], { env, stdio: 'pipe' })

  function write(path, content, options) {
    const isData = typeof content === 'string' || content instanceof Uint8Array
    mkdirSync(dirname(at(path)), { recursive: true })
    writeFileSync(at(path), isData ? content : `${JSON.stringify(content, null, 2)}\n`, options)
    return at(path)
  }

  function spawnCli(args, { env: more, cwd, ...options } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: at(cwd), env: { ...env, ...more }, ...options })
    children.push(child)
    return child
  }

  async function run(args, { input, ...options } = {}) {
    const child = spawnCli(args, options)
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    child.stdin.on('error', () => {}).end(input)
    const [code, signal] = await once(child, 'close')
    return { code, signal, ...output, json: parsed(output.stdout) }
  }

  if (git) gitInit()
  return {
    ...{ root, home, project, policy, env, at, read, write, gitInit, run },
    spawn: spawnCli,
    readJson: (path) => JSON.parse(read(path)),
    configure: (mcpServers, rest) => write('~/.claude.json', { ...rest, mcpServers }),
    async close() {
      await Promise.all(children.map((child) => stop(child)))
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

function parsed(text) {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
