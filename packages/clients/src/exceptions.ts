// An import turns a client's limits into `excludeTools` and `disabled`, which know no exceptions. The client may have
// some: it can deny a server's tools to all agents but one, or switch a server on in just one project.
import { valueAt } from '@mcpmoor/config/internal'
import type { PlanOptions } from '@mcpmoor/loader'
import type { PlannedServer } from '@mcpmoor/scopes'
import { sourcesInUse } from './client-entries.ts'
import { tryClientFile } from './formats/client-file.ts'
import type { ImportClient } from './formats/clients.ts'
import { hiddenTools } from './formats/outer-rules.ts'
import { Guards } from './guards/read-guards.ts'
import { servedBy } from './serve-words.ts'

/** Gives the function that takes from a server the limits that the client applies itself, with an exception. */
export function withExceptions(client: ImportClient, server: string, options: PlanOptions) {
  const files = sourcesInUse(client, options).map((source) => ({ ...source, file: tryClientFile(client, source.text) }))
  const entries = files.flatMap(({ file, policies }) =>
    (file?.names ?? [])
      .filter((name) => servedBy(file?.entry(name)) === server)
      .map((name) => ({ name, file, policies })),
  )
  const allowing = new Guards(client, options).found.filter(({ forbids }) => !forbids)
  const leftToClient = entries
    .filter(({ name }) => allowing.some(({ covers }) => covers(name)))
    .flatMap(({ name, file, policies }) => hiddenTools(name, file?.value, policies))
  const isOnHere = entries.some(
    ({ name, file }) =>
      valueAt(file?.entry(name), ['enabled']) === false &&
      files.some((other) => other.kind === 'repository' && valueAt(other.file?.entry(name), ['enabled']) === true),
  )

  return (planned: PlannedServer): PlannedServer => {
    const { scope, verdict, entry } = planned
    const excludeTools = entry.excludeTools?.filter((pattern) => !leftToClient.includes(pattern))
    return isOnHere && scope === 'user' && entry.disabled && verdict.kind === 'disabled'
      ? { ...planned, verdict: { kind: 'ready' }, entry: { ...entry, excludeTools, disabled: undefined } }
      : { ...planned, entry: { ...entry, excludeTools } }
  }
}
