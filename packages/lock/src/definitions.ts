import { itemTexts, memberText, memberTexts } from '@mcpmoor/raw-json/scan'
import { canonical } from './canonical.ts'
import { isSameButForMasks } from './masks.ts'
import { byKind, type Definitions, type Kind, type LockedPackage, type LockRecord } from './record.ts'

export const NO_DEFINITIONS: Definitions = byKind(() => [])

/** The name of a tool or prompt. Instructions have none. */
export const nameOf = (definition: string): string => JSON.parse(memberText(definition, 'name') ?? '""') as string

function definitionsIn(members: Map<string, string>): Definitions {
  return byKind((kind) => itemTexts(members.get(kind) ?? '[]').map((text) => canonical(text)))
}

/** The record in the `text` of a server's lock, with its definitions in canonical form. */
export function readRecord(text: string): LockRecord {
  const members = memberTexts(text)
  const locked = members.get('package')
  return {
    package: locked === undefined ? undefined : (JSON.parse(locked) as LockedPackage),
    atStart: definitionsIn(members),
    inSession: definitionsIn(memberTexts(members.get('inSession') ?? '{}')),
  }
}

/** The forms of each name. */
export function byName(definitions: string[]): Map<string, string[]> {
  const table = new Map<string, string[]>()
  for (const definition of definitions) {
    const name = nameOf(definition)
    table.set(name, [...(table.get(name) ?? []), definition])
  }
  return table
}

/** A definition that a server lists, beside its lock. */
export interface Judged {
  name: string
  /** As the lock has it, or else as it would be written there. */
  definition: string
  /** Absent if the lock has it. */
  change?: 'new' | 'changed'
}

/** Gives a function that holds the JSON text of a definition against a record. */
export function judgeBy({ atStart, inSession }: LockRecord) {
  const locked = byKind((kind) => byName([...atStart[kind], ...inSession[kind]]))
  return (kind: Kind, text: string, mask: (text: string) => string): Judged => {
    const [name, plain] = [nameOf(text), canonical(text)]
    const forms = locked[kind].get(name) ?? locked[kind].get(mask(name))
    if (forms?.includes(plain)) return { name, definition: plain }
    const masked = canonical(text, mask)
    const same = forms?.find((form) => isSameButForMasks(form, masked))
    return same ? { name, definition: same } : { name, definition: masked, change: forms ? 'changed' : 'new' }
  }
}
