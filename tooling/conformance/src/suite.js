import { execFile } from 'node:child_process'
import { createRequire } from 'node:module'

const SUITE = createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/dist/index.js')
const PRELOAD = import.meta.resolve('./loopback-only.js')

/** Runs the suite's command line with a clean environment, and gives `{ ok, output }`. */
export function runSuite(args, env = {}) {
  const options = { cwd: import.meta.dirname, env: { PATH: process.env.PATH, ...env }, maxBuffer: 2 ** 26 }
  return new Promise((resolve) => {
    execFile(process.execPath, ['--import', PRELOAD, SUITE, ...args], options, (error, stdout, stderr) =>
      resolve({ ok: !error, output: stdout + stderr }),
    )
  })
}

/** The scenarios that the installed suite has for a `client` or a `server`, so that a new one cannot be missed. */
export async function listScenarios(side) {
  const { output } = await runSuite(['list', `--${side}`])
  const names = [...output.matchAll(/^ {2}- (\S+)/gm)].map(([, name]) => name)
  if (names.length === 0) throw new Error(`The suite lists no ${side} scenarios:\n${output}`)
  return names
}
