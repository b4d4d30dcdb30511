import { type Diagnostic, spelledOut } from '@mcpmoor/diagnostics'
import type { Held, ServerStatus } from '@mcpmoor/host'

const MAX_NAMES = 20

/** Such as `the tool "a" (changed), its instructions (new)`. */
export function heldWords(held: Held[]): string {
  const words = held.slice(0, MAX_NAMES).map(({ kind, name, change }) => {
    const what =
      kind === 'instructions' ? 'its instructions' : `the ${kind.slice(0, -1)} ${spelledOut(name.slice(0, 100))}`
    return `${what} (${change})`
  })
  return words.join(', ') + (held.length > words.length ? ` and ${held.length - words.length} more` : '')
}

/** What `doctor` says of the things that a server's lock holds back. */
export function heldFindings({ name: server, held = [] }: ServerStatus): Diagnostic[] {
  if (held.length === 0) return []
  const message = `held, as its lock differs: ${heldWords(held)}`
  return [{ severity: 'warning', code: 'held', message, server, remedy: { action: 'check-lock', server } }]
}
