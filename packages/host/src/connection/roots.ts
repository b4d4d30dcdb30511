import path from 'node:path'
import type { Root } from '@mcpmoor/protocol'
import type { Plan, PlannedServer } from '@mcpmoor/scopes'
import { rootUris } from '@mcpmoor/loader'

/** What `roots/list` answers. `added` are the roots of a gateway's client, or of the embedding program. */
export function rootsFor(plan: Plan, server: PlannedServer | undefined, added: Root[]): Root[] {
  const given = new Map(added.map((root) => [root.uri, root]))
  return rootUris(plan, server, [...given.keys()]).map(
    (uri) => given.get(uri) ?? { uri, name: decodeURIComponent(path.posix.basename(new URL(uri).pathname)) || '/' },
  )
}
