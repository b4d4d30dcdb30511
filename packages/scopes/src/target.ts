import { type Entry, shownEndpoint, shownEntry } from '@mcpmoor/config'
import { REDACTED } from '@mcpmoor/diagnostics'
import { expand, type Lookup } from '@mcpmoor/env'
import type { Definition } from './plan.ts'
import type { Target } from './policy.ts'
import { canonicalUrl } from './url-pattern.ts'

export function targetOf(entry: Entry, lookup: Lookup): Target {
  const fill = (text: string) => expand(text, lookup).text
  return entry.type === 'stdio'
    ? { command: [entry.command, ...(entry.args ?? [])].map(fill) }
    : { url: fill(entry.url) }
}

/** Equal for two servers at the same endpoint. */
export const endpointKey = (target: Target): string =>
  'url' in target ? canonicalUrl(target.url) : JSON.stringify(target.command)

/** What may be printed of a server: its entry and its one-line endpoint, or only the host of a managed one. */
export function shownServer(definition: Definition): { entry: Entry; endpoint: string } {
  const { hostOnly } = definition
  const entry = definition.scope === 'plugin' ? withoutValues(definition.entry) : definition.entry
  return { entry: shownEntry(entry, { hostOnly }), endpoint: shownEndpoint(entry, { hostOnly }) }
}

/** A plugin's program may be given a credential in any form, and the user did not write the entry. */
function withoutValues(entry: Entry): Entry {
  if (entry.type !== 'stdio') return entry
  const { args, env } = entry
  return {
    ...entry,
    ...(args?.length && { args: [REDACTED] }),
    ...(env && { env: Object.fromEntries(Object.keys(env).map((name) => [name, REDACTED])) }),
  }
}
