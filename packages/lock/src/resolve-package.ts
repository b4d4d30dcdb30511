import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Definition, Launch, Plan } from '@mcpmoor/scopes'
import { checkDigest } from './npm/check-digest.ts'
import { installTree } from './npm/install-tree.ts'
import { resolveTree } from './npm/resolve-tree.ts'
import { pinOf } from './pin-summary.ts'
import type { LockedPackage } from './record.ts'
import { lastWords, runProgram } from './run-program.ts'
import type { ImageRequest } from './runners/docker-run.ts'
import type { NpmRequest } from './runners/npx.ts'
import type { Option } from './runners/options.ts'
import { readCommandLine } from './runners/request.ts'
import type { PythonRequest } from './runners/uvx.ts'
import { besideRunner, managerEnv, type PinOptions, type Target } from './target.ts'

export interface Resolved {
  /** Absent for a remote server, and for a program that is on the machine already. */
  package?: LockedPackage
  /** Why the package could not be pinned. */
  unpinned?: string
}

const failure = (target: Target, what: string, output: string) =>
  new McpmoorError('connection-failed', `${what}: ${lastWords(output, target)}`, { server: target.server.name })

const pythonName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-')

const isPath = ({ name }: Option) => /^-[cf]$|^--(?:constraint|override|find-links)/.test(name)

async function pythonVersion(target: Target, { requested, name, resolving }: PythonRequest): Promise<string> {
  // To read the requirements of a source distribution uv runs its code, and it starts any interpreter that it is given.
  const isHarmless = (option: Option) =>
    !isPath(option) && (!/^(?:-p|--python)$/.test(option.name) || /^[\d.<>=,]+$/.test(option.value ?? ''))
  const chosen = target.confined ? resolving.options.filter(isHarmless) : resolving.options
  const others = resolving.requirements.filter((it) => !target.confined || /^\w[\w.[\],<>=!~* -]*$/.test(it))
  const options = [...chosen.flatMap(({ words }) => words), ...(target.confined ? ['--no-build'] : [])]
  const { code, stdout, stderr } = await runProgram(
    {
      command: besideRunner(target, /^uvx?(?:\.exe)?$/i, 'uv'),
      args: [
        'pip',
        'compile',
        '-',
        '--no-header',
        '--no-annotate',
        '--color=never',
        '--refresh',
        '--system',
        ...options,
      ],
      // Like uvx, it should read no settings of the project. But an option may hold a relative path.
      cwd: chosen.some(isPath) ? target.launch.cwd : (target.plan.folders.home ?? target.launch.cwd),
      env: managerEnv(target),
      input: [...requested, ...others].join('\n'),
    },
    target,
  )
  const pins = [...stdout.matchAll(/^([\w.-]+)(?:\[.*\])?==(\d[\w.!+-]*)/gm)]
  const version = pins.find(([, other = '']) => pythonName(other) === pythonName(name))?.[2]
  if (code !== 0 || !version) throw failure(target, `uv found no version of ${name}`, stderr)
  return version
}

/** Docker leaves out the parts of a name that go without saying, and Podman writes them. */
const imageName = (repository: string) => repository.replace(/^(?:(?:index\.)?docker\.io\/)?(?:library\/)?/, '')

/** It gives nothing for an image that was built here, and has no digest. */
async function imageDigest(target: Target, request: ImageRequest): Promise<string | undefined> {
  const { requested, repository, engineOptions, pullOptions } = request
  const command = target.confined ? target.line.runner.replace(/^.*[\\/]/, '') : target.line.runner
  const engine = (...args: string[]) =>
    runProgram({ command, args: [...engineOptions, ...args], cwd: target.launch.cwd, env: managerEnv(target) }, target)
  const pulled = await engine('pull', ...pullOptions, ...requested)
  const { code, stdout } = await engine('image', 'inspect', '--format', '{{json .RepoDigests}}', ...requested)
  if (code !== 0) throw failure(target, `the image ${requested.join()} could not be pulled`, pulled.stderr)
  const known = [...stdout.matchAll(/"([^"@]+)@(sha256:[0-9a-f]{64})"/g)]
  const own = known.filter(([, name = '']) => imageName(name) === imageName(repository)).map(([, , digest]) => digest)
  // What the registry names holds for every platform, while Podman also lists the digest of this one.
  const named = /^Digest: (sha256:[0-9a-f]{64})/m.exec(pulled.stdout)?.[1]
  return named ?? own[0]
}

/**
 * Finds the exact package that a server's entry would run today. An npm package is installed too. With
 * `mayLackRunner`, a uv or docker that is missing or fails leaves the package unpinned.
 */
export async function resolvePackage(
  plan: Plan,
  server: Definition,
  launch: Launch,
  options: PinOptions & { mayLackRunner?: boolean } = {},
): Promise<Resolved> {
  const line = launch.type === 'stdio' && readCommandLine(launch.command, launch.args)
  if (!line) return {}
  const { request } = line
  const asked = { type: request.type, requested: request.requested }
  if (request.problem !== undefined) return { package: asked, unpinned: request.problem }
  return pinned({ ...options, plan, server, launch, line }, request).catch((error: unknown) => {
    if (!options.mayLackRunner || !(error instanceof McpmoorError) || error.code === 'cancelled') throw error
    if (request.type === 'npm') throw error
    return { package: asked, unpinned: error.message }
  })
}

async function pinned(target: Target, request: NpmRequest | PythonRequest | ImageRequest): Promise<Resolved> {
  const asked = { type: request.type, requested: request.requested }
  if (request.type === 'pypi')
    return { package: { ...asked, version: request.exact ?? (await pythonVersion(target, request)) } }
  if (request.type === 'oci') {
    const digest = request.exact ?? (await imageDigest(target, request))
    return digest ? { package: { ...asked, digest } } : { package: asked, unpinned: 'its image is in no registry' }
  }
  const tree = await resolveTree(target, request)
  if (typeof tree === 'string') return { package: asked, unpinned: tree }
  if (target.sha256) await checkDigest(target, request.requested[0] ?? '', tree, target.sha256)
  const locked = { ...asked, tree }
  await installTree(target, { ...locked, pin: pinOf(locked), resolved: true })
  return { package: locked }
}
