import { pretty } from '@mcpmoor/raw-json'
import { structuredPatch } from 'diff'
import { visible } from './canonical.ts'
import { byName, nameOf, NO_DEFINITIONS } from './definitions.ts'
import { pinOf, summaryOf } from './pin-summary.ts'
import { byKind, type Definitions, type Kind, KINDS, type LockedPackage, type LockRecord } from './record.ts'

/** Past this many changed lines, the old text and the new are shown whole, since a diff takes quadratic time. */
const MAX_EDITS = 2000

export interface Change {
  kind: Kind | 'package'
  /** Empty for the package and the instructions. */
  name: string
  change: 'new' | 'changed' | 'removed'
  /** Lines that begin with `-`, `+` or a space. Invisible characters are escaped. */
  diff: string[]
}

export const EMPTY_RECORD: LockRecord = { atStart: NO_DEFINITIONS, inSession: NO_DEFINITIONS }

function diffOf(before: string[], after: string[], context: number): string[] {
  const [old, now] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join('')) as [string, string]
  const patch = structuredPatch('', '', old, now, '', '', { context, maxEditLength: MAX_EDITS })
  if (!patch) return [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)]
  return patch.hunks.flatMap(({ lines }, index) => (index > 0 && context > 0 ? [' …', ...lines] : lines))
}

/** A Greek or Cyrillic letter in a Latin word looks like no change at all. */
const withoutLookalikes = (text: string) =>
  text.replace(/\p{L}+/gu, (word) => (/[A-Za-z]/.test(word) ? visible(word, /[\p{sc=Greek}\p{sc=Cyrillic}]/gu) : word))

/** A long text is compared by its own lines. */
const linesOf = (forms: string[] = []) =>
  [...new Set(forms)].sort().flatMap((form) =>
    pretty(form)
      .replace(/\\./g, (it) => (it === '\\n' ? '\\n\n' : it))
      .split('\n')
      .map(withoutLookalikes),
  )

function packageLines(locked: LockedPackage | undefined): string[] {
  if (!locked) return []
  const nodes = Object.entries(locked.tree ?? {}).map(([place, { name, version, integrity }]) => {
    const path = place.replaceAll('node_modules/', '').concat(name ? ` = ${name}` : '')
    return `${path} ${version} ${integrity.slice(0, 20)}…`
  })
  const top = `${locked.requested.join(', ') || locked.type}: ${summaryOf(locked) || 'not pinned'}`
  return [visible(top), ...nodes.sort()]
}

const changeOf = (before: unknown, after: unknown) => (!before ? 'new' : !after ? 'removed' : 'changed')

/** How `after` differs from `before`. */
export function changesBetween(before: LockRecord, after: LockRecord): Change[] {
  const changes: Change[] = []
  const [old, now] = [packageLines(before.package), packageLines(after.package)]
  if (pinOf(before.package) !== pinOf(after.package) || old.join() !== now.join()) {
    const change = changeOf(before.package, after.package)
    changes.push({ kind: 'package', name: '', change, diff: diffOf(old, now, 0) })
  }
  for (const kind of KINDS) {
    const forms = ({ atStart, inSession }: LockRecord) => byName([...atStart[kind], ...inSession[kind]])
    const [was, is] = [forms(before), forms(after)]
    for (const name of [...new Set([...was.keys(), ...is.keys()])].sort()) {
      const [old, now] = [linesOf(was.get(name)), linesOf(is.get(name))]
      if (old.join('\n') === now.join('\n')) continue
      changes.push({ kind, name, change: changeOf(was.get(name), is.get(name)), diff: diffOf(old, now, 2) })
    }
  }
  return changes
}

/** A definition that a running host holds. It is `late` if the server did not list it from the start. */
export interface Sighting {
  kind: Kind
  definition: string
  late: boolean
}

/**
 * The record for a server that lists `atStart` now. What only running hosts have seen is added, and what was accepted
 * in that way before stays until the package or that definition changes.
 */
export function nextRecord(
  before: LockRecord,
  { package: locked, atStart }: Pick<LockRecord, 'package' | 'atStart'>,
  sightings: Sighting[],
): LockRecord {
  if (pinOf(before.package) !== pinOf(locked)) return { package: locked, atStart, inSession: NO_DEFINITIONS }
  const inSession: Definitions = byKind((kind) => {
    const [was, is] = [byName(before.atStart[kind]), byName(atStart[kind])]
    const isUnchanged = (name: string) => String(was.get(name)?.toSorted()) === String(is.get(name)?.toSorted())
    const seen = sightings.filter((it) => it.kind === kind && (it.late || !is.has(nameOf(it.definition))))
    const all = [...before.inSession[kind], ...seen.map(({ definition }) => definition)]
    return [...new Set(all)].filter((form) => isUnchanged(nameOf(form)) && !is.get(nameOf(form))?.includes(form))
  })
  return { package: locked, atStart, inSession }
}
