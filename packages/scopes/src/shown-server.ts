import { type Entry, shownEndpoint, shownEntry } from '@mcpmoor/config'
import type { Definition } from './plan.ts'

/** What may be printed of a server: its entry and its one-line endpoint, or only the host of a managed one. */
export function shownServer({ entry, hostOnly }: Definition): { entry: Entry; endpoint: string } {
  return { entry: shownEntry(entry, { hostOnly }), endpoint: shownEndpoint(entry, { hostOnly }) }
}
