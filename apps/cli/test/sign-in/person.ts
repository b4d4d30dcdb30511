import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sandbox, until } from '@mcpmoor/testkit'
import { browse } from '@mcpmoor/testkit/oauth'

/** Follows a running command: `said(pattern)` waits for its output, and `ended` is its result. */
export function follow(child) {
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
  let closed = false
  const ended = once(child, 'close').then(([code]) => ((closed = true), { code, ...output }))
  const said = (pattern) =>
    until(() => {
      const found = pattern.exec(output.stdout + output.stderr)?.[0]
      if (!found && closed) throw new Error(`it ended without saying ${pattern}: ${output.stdout}${output.stderr}`)
      return found
    }, 50_000)
  return { child, ended, said, address: () => said(/^http\S+(?=\r?\n)/m) }
}

/** Somebody at a terminal, in a sandbox. All that the commands print is kept, to be searched for secrets. */
export function person(env = {}) {
  const box = sandbox()
  Object.assign(box.env, env)
  const printed = []
  const keep = (result) => (printed.push(result.stdout, result.stderr), result)
  const run = (args, options) => box.run(args, options).then(keep)
  const start = (args, options) => follow(box.spawn(args, options))

  async function login(name, { paste, args = [], env, ...visit } = {}) {
    const { child, address, ended } = start(['login', name, ...args], { env })
    const page = await browse(await address(), { ...visit, stopAtCallback: paste })
    if (paste) child.stdin.write(`${page.url}\n`)
    return ended.then(keep)
  }

  const files = () =>
    readdirSync(box.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
  const inStore = (file) => /[\\/]credentials[\\/]/.test(file)
  const holding = (texts, secrets) => secrets.filter((secret) => texts.some((text) => text.includes(secret)))
  const read = (file) => readFileSync(file, 'utf8')

  return {
    ...{ box, run, start, login },
    whoami: async (name, options) => {
      const { code, stdout, stderr } = await run(['call', name, 'whoami', '--debug'], options)
      return code === 0 ? stdout.trim() : { code, stderr }
    },
    storeFiles: () => files().filter(inStore),
    /** Those of the secrets that were printed, or are in any file outside the credential store. */
    leaked: (secrets) =>
      holding(
        [
          ...printed,
          ...files()
            .filter((file) => !inStore(file))
            .map(read),
        ],
        secrets,
      ),
  }
}
