import type { Entry } from '@mcpmoor/config'
import { oneLine } from '@mcpmoor/diagnostics'
import {
  type Bundle,
  chooseSource,
  downloadBundle,
  getServer,
  type Listing,
  type NetworkOptions,
  readBundle,
  registryUrl,
  type Source,
  sourceBundle,
  sourcesOf,
} from '@mcpmoor/registry'
import { durationOf } from '../arguments/duration.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { pathOf } from '../framework/path-of.ts'
import { isUrl } from '../specs/words.ts'

/** A server as a registry or a bundle offers it. */
export type Offer = { title: string; addedFrom: NonNullable<Entry['addedFrom']> } & (
  { bundle: Bundle; source?: undefined } | { bundle?: undefined; source: Exclude<Source, { kind: 'mcpb' }> }
)

export function networkOptions(cli: Invocation): NetworkOptions {
  return { env: cli.env, signal: cli.signal, timeoutMs: durationOf(cli, 'timeout') }
}

/** The registry in use, as an entry records it: not at all if it is the official one. */
export function recordedRegistry(cli: Invocation): string | undefined {
  const { origin, pathname } = registryUrl(cli.env)
  return origin === registryUrl({}).origin ? undefined : origin + pathname
}

/** Asks the registry for a server, and warns if it is deprecated. */
export async function lookUp(cli: Invocation, id: string): Promise<Listing> {
  const server = await cli.out.progress.during('Asking the registry', getServer(id, networkOptions(cli)))
  const { name, status, statusMessage } = server
  if (status !== 'active') cli.out.warn(oneLine(`${name} is ${status}${statusMessage ? `: ${statusMessage}` : ''}`))
  return server
}

export async function registryOffer(cli: Invocation, id: string): Promise<Offer> {
  const server = await lookUp(cli, id)
  const source = chooseSource(server, cli.value('via'))
  const others = [...new Set(sourcesOf(server).map(({ kind }) => kind))].filter((kind) => kind !== source.kind)
  const choice = others.length > 0 ? `${source.kind}; --via also takes ${others.join(', ')}` : source.kind
  const title = oneLine(`${server.name} ${server.version} (${choice})`)
  const url = recordedRegistry(cli)
  const addedFrom = { registry: id.trim(), ...(url && { url }), version: oneLine(server.version) }
  if (source.kind !== 'mcpb') return { title, addedFrom, source }
  const bundle = await cli.out.progress.during('Downloading the bundle', sourceBundle(source, networkOptions(cli)))
  return { title, addedFrom: { ...addedFrom, sha256: bundle.sha256 }, bundle }
}

export async function bundleOffer(cli: Invocation, target: string): Promise<Offer> {
  const expected = cli.value('sha256')?.trim()
  if (expected !== undefined && !/^[\da-f]{64}$/i.test(expected)) throw usage('--sha256 takes 64 hexadecimal digits')
  if (isUrl(target) && !URL.canParse(target)) throw usage("the bundle's address is no URL")
  const reading = isUrl(target)
    ? downloadBundle(new URL(target), { ...networkOptions(cli), sha256: expected })
    : readBundle(pathOf(cli, target), { sha256: expected })
  const bundle = await cli.out.progress.during('Reading the bundle', reading)
  const { manifest, sha256 } = bundle
  const title = oneLine(`${manifest.name} ${manifest.version} (bundle, SHA-256 ${sha256})`)
  return { title, addedFrom: { version: oneLine(manifest.version), sha256 }, bundle }
}
