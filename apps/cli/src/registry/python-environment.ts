import path from 'node:path'
import type { StdioEntry } from '@mcpmoor/config'
import { McpmoorError, redact, terminalSafe } from '@mcpmoor/diagnostics'
import { runConfined } from '@mcpmoor/sandbox'
import type { Invocation } from '../framework/context.ts'

const MAX_OUTPUT_LENGTH = 1500
const INDEX_VARIABLES = ['UV_DEFAULT_INDEX', 'UV_INDEX', 'UV_INDEX_URL', 'UV_EXTRA_INDEX_URL']

const placesIn = (folder: string) => ({
  UV_PROJECT_ENVIRONMENT: path.join(folder, '.venv'),
  UV_PYTHON_INSTALL_DIR: path.join(folder, '.python'),
})

/** The hosts of the package indexes that the user has set for uv, and of `more`. */
export function indexHosts(cli: Invocation, more: string[] = []): string[] {
  const set = INDEX_VARIABLES.flatMap((name) => cli.env[name]?.match(/https?:\S+/g) ?? [])
  return [...new Set([...set, ...more].filter((url) => URL.canParse(url)).map((url) => new URL(url).host))]
}

/** A sandboxed server cannot write to its bundle, so uv installs the dependencies once, and then starts it offline. */
export const withOwnEnvironment = (entry: StdioEntry, folder: string): StdioEntry => ({
  ...entry,
  env: { ...entry.env, ...placesIn(folder), UV_NO_SYNC: '1' },
})

/** Installs the dependencies of a bundle's pyproject.toml. Building one runs its code, so this is confined too. */
export async function installEnvironment(cli: Invocation, folder: string): Promise<void> {
  const allowedDomains = ['*', ...indexHosts(cli)]
  const command = { command: 'uv', args: ['sync', '--no-dev'], cwd: folder, env: { ...cli.env, ...placesIn(folder) } }
  const running = runConfined(command, { allowWrite: [folder], allowedDomains, signal: cli.signal })
  const { code, output } = await cli.out.progress.during("Installing the bundle's Python packages", running)
  if (cli.signal.aborted) throw new McpmoorError('cancelled', 'cancelled')
  const said = terminalSafe(redact(output)).trim().slice(-MAX_OUTPUT_LENGTH)
  if (code !== 0) throw new McpmoorError('connection-failed', `uv did not install the bundle's packages: ${said}`)
}
