import { oneLine } from '@mcpmoor/diagnostics'
import { sortKeys } from '@mcpmoor/raw-json'
import type { LockedPackage } from './record.ts'

const isPinned = (locked: LockedPackage | undefined): locked is LockedPackage =>
  Boolean(locked?.tree ?? locked?.version ?? locked?.digest)

/** The package of `name@range`. */
export const nameIn = (spec: string): string => /^.[^@]*/.exec(spec)?.[0] ?? ''

/** Its version, range or tag. */
export const specIn = (spec: string): string => spec.slice(nameIn(spec).length + 1) || 'latest'

export const digestOf = (value: unknown): string =>
  process.getBuiltinModule('node:crypto').createHash('sha256').update(JSON.stringify(value, sortKeys)).digest('hex')

export const pinOf = (locked: LockedPackage | undefined): string => (isPinned(locked) ? digestOf(locked) : '')

export function summaryOf(locked: LockedPackage | undefined): string {
  if (!isPinned(locked)) return ''
  const { requested, tree, version, digest } = locked
  const [first = ''] = requested
  if (!tree) return oneLine(digest ? `${nameIn(first)}@${digest}` : `${/^[\w.-]*/.exec(first)?.[0]}==${version}`)
  const tops = requested.map(nameIn).map((name) => `${name}@${tree[`node_modules/${name}`]?.version ?? '?'}`)
  const more = Object.keys(tree).length - tops.length
  return oneLine(tops.join(', ') + (more > 0 ? ` and ${more} ${more === 1 ? 'dependency' : 'dependencies'}` : ''))
}
