import path from 'node:path'
import { isObject } from '@mcpmoor/raw-json'
import { readText } from '@mcpmoor/store'

/** A `package.json`, or what npm says of one. */
export type Manifest = Record<string, unknown>

export const tableOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {})

export function readManifest(folder: string): Manifest | undefined {
  const { text } = readText(path.join(folder, 'package.json'))
  return text === undefined ? undefined : tableOf(JSON.parse(text.replace(/^\uFEFF/, '')))
}

/** What a package asks for under each name. A later kind of dependency wins, as in npm. */
export function dependenciesOf(
  manifest: Manifest,
): Map<string, { spec: string; kind: 'peer' | 'needed' | 'optional' }> {
  const kinds = { peerDependencies: 'peer', dependencies: 'needed', optionalDependencies: 'optional' } as const
  return new Map(
    Object.entries(kinds).flatMap(([field, kind]) =>
      Object.entries(tableOf(manifest[field])).map(([name, spec]) => [name, { spec: String(spec), kind }] as const),
    ),
  )
}

/** The files of a package's programs, by name. */
export function programsOf({ name, bin }: Manifest): Record<string, unknown> {
  return typeof bin === 'string' ? { [path.posix.basename(String(name))]: bin } : tableOf(bin)
}
