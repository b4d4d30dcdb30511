import { approvePin, lockPlace } from '@mcpmoor/loader/internal'
import { saveLocks } from '@mcpmoor/lock/edit'
import type { Tool } from '@mcpmoor/protocol'
import type { Definition, Plan, ServerLock } from '@mcpmoor/scopes'
import type { HostStores } from '../api.ts'
import { acceptTools } from '../connection/tool-trust.ts'
import type { Draft } from './draft-lock.ts'

/**
 * Saves drafts, with one write for each lock file; without a draft, a server is unlocked. What the user has approved
 * stays approved, and a changed tool is trusted as it now describes itself. It gives the files.
 */
export async function saveDrafts(
  plan: Plan,
  drafts: { server: Definition; draft?: Draft }[],
  { stores }: { stores?: HostStores } = {},
): Promise<string[]> {
  const byFile = new Map<string, { shared: boolean; changes: Map<string, ServerLock | undefined> }>()
  for (const { server, draft } of drafts) {
    // The approval covers both locks from here on, so the server runs whenever this is interrupted.
    await approvePin(plan.folders, server, draft?.lock.pin ?? '')
    const { file, shared } = lockPlace(server, plan.folders)
    byFile.set(file, { shared, changes: new Map(byFile.get(file)?.changes).set(server.name, draft?.lock) })
  }
  // A running host reads how far a tool is trusted when it sees the new lock, so that is written last.
  for (const { server, draft } of drafts) {
    if (!server.lock || !draft) continue
    const shown = new Set(draft.changes.flatMap(({ kind, name }) => (kind === 'tools' ? name : [])))
    const tools = [...draft.record.atStart.tools, ...draft.record.inSession.tools].map(
      (text) => JSON.parse(text) as Tool,
    )
    await acceptTools(
      plan,
      server,
      tools.filter(({ name }) => shown.has(name)),
      stores,
    )
  }
  for (const [file, { shared, changes }] of byFile) await saveLocks({ file, shared }, changes)
  return [...byFile.keys()]
}
