// The parts of a bundle's manifest.json (versions 0.1 to 0.4) that an entry is made from.
import { parseJsonc } from '@mcpmoor/config'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import satisfies from 'semver/functions/satisfies.js'
import validRange from 'semver/ranges/valid.js'
import * as z from 'zod/mini'
import { inShape, maybe, scalar, unusable } from '../shape.ts'

const text = maybe(z.string())
const flag = maybe(z.boolean())
const launch = { command: text, args: maybe(z.array(scalar)), env: maybe(z.record(z.string(), scalar)) }

const option = z.object({
  type: text,
  title: text,
  description: text,
  required: flag,
  multiple: flag,
  sensitive: flag,
  default: maybe(z.union([scalar, z.array(scalar)])),
  min: maybe(z.number()),
  max: maybe(z.number()),
})

const manifest = z.object({
  name: z.string().check(z.minLength(1)),
  version: z.string(),
  server: z.object({
    type: z.string(),
    entry_point: text,
    mcp_config: maybe(z.object({ ...launch, platform_overrides: maybe(z.record(z.string(), z.object(launch))) })),
  }),
  user_config: maybe(z.record(z.string(), option)),
  compatibility: maybe(z.object({ platforms: maybe(z.array(z.string())), runtimes: maybe(z.object({ node: text })) })),
})

export type Manifest = z.output<typeof manifest>

/** Reads a manifest, and refuses one that is not for this machine. */
export function parseManifest(source: string, what: string): Manifest {
  const { document, problem } = parseJsonc(source, 'manifest.json')
  if (!document) throw unusable(what, `its manifest.json is no JSON: ${problem?.message}`)
  const read = inShape(manifest, document.value, `the manifest.json of ${what}`)
  const { platforms = [], runtimes: { node } = {} } = read.compatibility ?? {}
  const unfit = (why: string) => new McpmoorError('not-configured', `${what} ${oneLine(why)}`)
  if (platforms.length > 0 && !platforms.includes(process.platform))
    throw unfit(`runs only on ${platforms.join(', ')}, and this is ${process.platform}`)
  if (read.server.type === 'node' && node && validRange(node) && !satisfies(process.versions.node, node))
    throw unfit(`needs Node.js ${node}, and this is ${process.versions.node}`)
  return read
}
