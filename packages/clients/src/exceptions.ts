// An import turns a client's rule against some tools into `excludeTools`, which knows no exceptions. The client may have
// some: opencode's users deny a server's tools, and allow them for one agent.
import type { PlanOptions } from '@mcpmoor/loader'
import { sourcesInUse } from './client-entries.ts'
import { tryClientFile } from './formats/client-file.ts'
import type { ImportClient } from './formats/clients.ts'
import { hiddenTools } from './formats/outer-rules.ts'
import { Guards } from './guards/read-guards.ts'
import { servedBy } from './serve-words.ts'

/** The patterns that the client itself applies to a server's own entry, if it may make an exception to them. */
export function patternsWithExceptions(client: ImportClient, server: string, options: PlanOptions): string[] {
  const allowing = new Guards(client, options).found.filter(({ forbids }) => !forbids)
  return sourcesInUse(client, options).flatMap(({ text, policies }) => {
    const file = tryClientFile(client, text)
    return (file?.names ?? [])
      .filter((name) => servedBy(file?.entry(name)) === server && allowing.some(({ covers }) => covers(name)))
      .flatMap((name) => hiddenTools(name, file?.value, policies))
  })
}
