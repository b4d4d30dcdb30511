import type { StdioEntry } from '@mcpmoor/config'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import { type Bundle, downloadBundle } from './bundle/bundle.ts'
import { type NetworkOptions, objectionTo } from './download.ts'
import { atVersionOf, npmEntry, ociEntry, pypiEntry } from './package-entry.ts'
import { type Recipe, recipeOf } from './recipe.ts'
import { registryUrl } from './registry-client.ts'
import { remoteEntry } from './remote-entry.ts'
import type { Package, Remote, ServerJson } from './server-json.ts'
import { unusable } from './shape.ts'

/** In the order of preference. */
const KINDS = ['remote', 'npm', 'pypi', 'oci', 'mcpb'] as const
const PACKAGE_ENTRIES = { npm: npmEntry, pypi: pypiEntry, oci: ociEntry }

const LAUNCHERS = { npm: 'npx', pypi: 'uvx', oci: 'docker' }

/** What the name of a bundle's file says of the machines that it is for. */
const PLATFORMS = { darwin: /darwin|macos|osx|apple/i, linux: /linux/i, win32: /windows|win(32|64)|\bwin\b/i }
const PROCESSORS = { x64: /x64|x86[_-]64|amd64/i, arm64: /arm64|aarch64/i, ia32: /i?[36]86/i }

/** One way to get a server. */
export type Source =
  | { kind: 'remote'; remote: Remote }
  | { kind: 'npm' | 'pypi' | 'oci'; package: Package }
  | { kind: 'mcpb'; package: Package }

function fits(address: string, names: Record<string, RegExp>, own: string): boolean {
  const named = Object.keys(names).filter((name) => names[name]?.test(address.replace(/^.*\//, '')))
  return named.length === 0 || named.includes(own)
}

/** The ways to get a server that mcpmoor can use, best first. */
export function sourcesOf({ remotes = [], packages = [] }: ServerJson): Source[] {
  const misfit = ({ registryType, identifier }: Package) =>
    registryType !== 'mcpb'
      ? 0
      : (fits(identifier, PLATFORMS, process.platform) ? 0 : 2) + (fits(identifier, PROCESSORS, process.arch) ? 0 : 1)
  const local = packages
    .filter(({ transport }) => (transport?.type || 'stdio') === 'stdio')
    .sort((a, b) => misfit(a) - misfit(b))
  return KINDS.flatMap((kind): Source[] =>
    kind === 'remote'
      ? ['streamable-http', 'sse']
          .flatMap((type) => remotes.filter((remote) => remote.type === type))
          .map((remote) => ({ kind, remote }))
      : local.filter(({ registryType }) => registryType === kind).map((item) => ({ kind, package: item })),
  )
}

/** The best source of a server, or the best of one kind. */
export function chooseSource(server: ServerJson, kind?: string): Source {
  const sources = sourcesOf(server)
  const source = sources.find((one) => kind === undefined || one.kind === kind)
  if (source) return source
  if (sources.length > 0) {
    const hint = `it has: ${[...new Set(sources.map((one) => one.kind))].join(', ')}`
    throw new McpmoorError('usage', `${server.name} has no ${kind} version`, { hint })
  }
  const offered = (server.packages ?? []).map((item) => `${item.registryType} over ${item.transport?.type ?? 'stdio'}`)
  const why = offered.length > 0 ? `it only comes as ${oneLine(offered.join(', '))}` : 'it names no package or address'
  throw new McpmoorError('not-configured', `${server.name} cannot be added from the registry: ${why}`, {
    hint: 'add it by its command or URL, as its own instructions say',
  })
}

/** How to make the entry of a remote server, or of an npm, PyPI or OCI package. */
export function sourceRecipe(source: Exclude<Source, { kind: 'mcpb' }>, env: NetworkOptions['env']): Recipe {
  const registry = registryUrl(env)
  return recipeOf((form) =>
    source.kind === 'remote'
      ? remoteEntry(form, source.remote, registry)
      : PACKAGE_ENTRIES[source.kind](form, source.package, registry),
  )
}

/** Downloads the bundle of an `mcpb` source, and checks its digest. */
export async function sourceBundle(source: Source & { kind: 'mcpb' }, options: NetworkOptions): Promise<Bundle> {
  const { identifier, fileSha256 } = source.package
  if (!fileSha256) throw unusable('this server', 'its bundle has no "fileSha256" to check it by')
  const objection = URL.canParse(identifier) ? objectionTo(new URL(identifier), registryUrl(options.env)) : 'is no URL'
  if (objection) throw unusable('this server', `the address of its bundle ${objection}`)
  return downloadBundle(new URL(identifier), { ...options, sha256: fileSha256 })
}

/** An entry with its package at the version that `server` names, and all else as it was; and that package's source. */
export function movedTo(server: ServerJson, entry: StdioEntry): { entry: StdioEntry; source: Source } | undefined {
  const { command, args = [] } = entry
  for (const source of sourcesOf(server)) {
    if (source.kind === 'remote' || source.kind === 'mcpb' || LAUNCHERS[source.kind] !== command) continue
    for (const [at, word] of args.entries()) {
      const moved = atVersionOf(source.package, word)
      if (moved) return { entry: { ...entry, args: args.with(at, moved) }, source }
    }
  }
  return undefined
}
