import type { LockedPackage } from '../record.ts'
import { type ImageRequest, readDockerRun } from './docker-run.ts'
import { type NpmRequest, readNpx } from './npx.ts'
import { type PythonRequest, readUvx } from './uvx.ts'

/** What a command line fetches and runs. `problem` says why that cannot be pinned. */
export type PackageRequest =
  NpmRequest | PythonRequest | ImageRequest | { type: LockedPackage['type']; requested: string[]; problem: string }

export interface CommandLine {
  /** What `env` sets. */
  variables: Record<string, string>
  runner: string
  request: PackageRequest
}

const RUNNERS: [words: string, read: (args: string[], runner: string) => PackageRequest][] = [
  ...['npx', 'npm exec', 'npm x', 'pnpx', 'pnpm dlx', 'yarn dlx', 'bunx', 'bun x'].map(
    (words): (typeof RUNNERS)[number] => [words, readNpx],
  ),
  ['uvx', readUvx],
  ['uv tool run', readUvx],
  ['uv tool uvx', readUvx],
]
/** Finds a runner that is started in a way that we cannot take apart, as inside `sh -c`. */
const HIDDEN = /(?:^|[\s/\\;&|("'])(?:(npx|pnpx|bunx|dlx)|(uvx|pipx)|(?:docker|podman) run)(?:\.\w+)?(?=\s)/

const programName = (command: string): string =>
  (command.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '')

/** How many words start the runner, as `cmd /c` or `env A=1` do. */
function wrapperLength([command = '', ...args]: string[]): number {
  const program = programName(command)
  if (program !== 'cmd' && program !== 'env') return 0
  const own = program === 'cmd' ? /^\/[cdsq]$/i : /^[A-Za-z_]\w*=/
  return 1 + args.findIndex((arg) => !own.test(arg))
}

/** The package that a command line fetches; nothing for a program that is on the machine already. */
export function readCommandLine(command: string, args: string[]): CommandLine | undefined {
  const words = [command, ...args]
  const wrapper = words.slice(0, wrapperLength(words))
  const [runner = '', ...rest] = words.slice(wrapper.length)
  const assignments = wrapper.slice(1).filter((word) => word.includes('='))
  const variables = Object.fromEntries(assignments.map((word) => word.split(/=(.*)/s, 2) as [string, string]))
  const found = (request: PackageRequest) => ({ variables, runner, request })
  const program = programName(runner)

  for (const [name, read] of RUNNERS) {
    const [first, ...verbs] = name.split(' ')
    if (first === program && verbs.every((verb, index) => rest[index] === verb))
      return found(read(rest.slice(verbs.length), program))
  }
  const image = ['docker', 'podman', 'nerdctl', 'finch'].includes(program) && readDockerRun(rest)
  if (image) return found(image)
  const hidden = HIDDEN.exec(words.join(' '))
  if (!hidden) return undefined
  const problem = 'it is fetched by a shell or another program, and not by npx, uvx or docker as the command'
  return found({ type: hidden[1] ? 'npm' : hidden[2] ? 'pypi' : 'oci', requested: [], problem })
}
