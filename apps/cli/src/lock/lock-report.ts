import { oneLine } from '@mcpmoor/diagnostics'
import type { Draft } from '@mcpmoor/host/lock'
import { visible } from '@mcpmoor/lock/canonical'
import type { Change } from '@mcpmoor/lock/edit'
import { counted, labelled, styled, type Text } from '../framework/text.ts'

const KIND_WORDS = { package: 'package', instructions: 'instructions', tools: 'tool', prompts: 'prompt' }

function diffLine(line: string): Text {
  const text = `    ${line.slice(0, 1)} ${line.slice(1)}`
  return line.startsWith('+') ? styled('green', text) : line.startsWith('-') ? styled('red', text) : text
}

export const changeLines = (changes: Change[]): Text[] =>
  changes.flatMap(({ kind, name, change, diff }) => [
    ['  ', styled('bold', `${KIND_WORDS[kind]}${name && ` ${visible(name)}`}: ${change}`)],
    ...diff.map(diffLine),
  ])

function countsOf({ record: { atStart, inSession } }: Draft) {
  const names = (kind: 'tools' | 'prompts') =>
    new Set([...atStart[kind], ...inSession[kind]].map((text) => (JSON.parse(text) as { name: string }).name)).size
  return { tools: names('tools'), prompts: names('prompts'), instructions: atStart.instructions.length > 0 }
}

/** What a lock holds, such as `name@1.2.3 and 87 dependencies, 14 tools`. */
export function contentsOf(draft: Draft): string {
  const { tools, prompts, instructions } = countsOf(draft)
  const parts = [draft.lock.summary, counted(tools, 'tool'), prompts > 0 && counted(prompts, 'prompt')]
  return [...parts, instructions && 'its instructions'].filter(Boolean).join(', ')
}

/** A warning, if the entry fetches a package and the lock does not pin it. */
export function unpinnedNote(name: string, { record, lock, unpinned }: Draft): Text[] {
  if (!record.package || lock.pin) return []
  const words = `the package of "${name}" is not pinned${unpinned ? `: ${unpinned}` : ''}`
  return [labelled('warning', oneLine(words))]
}

export function draftJson(name: string, draft: Draft) {
  const { lock, changes, unpinned } = draft
  return { name, file: lock.file, package: lock.summary || undefined, unpinned, ...countsOf(draft), changes }
}
