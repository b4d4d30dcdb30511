import { oneLine } from '@mcpmoor/diagnostics'
import { type Draft, draftLock } from '@mcpmoor/host/lock'
import { changePlan, loadPlan, variablesOf } from '@mcpmoor/loader'
import { approvePin, lockPlace, startEditing } from '@mcpmoor/loader/internal'
import { saveWithEntry } from '@mcpmoor/lock/edit'
import { type Definition, refusal } from '@mcpmoor/scopes'
import { describeRemedy } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import type { Text } from '../framework/text.ts'
import { planOptions } from '../servers/plan-options.ts'
import { changeLines, contentsOf, draftJson, unpinnedNote } from './lock-report.ts'

export interface PreparedLock {
  draft: Draft
  lines: Text[]
  json: object
  /** Why the server did not start, with `mayFail`. */
  warning?: string
  /** Saves the lock and, through `saveEntry`, the entry: a reader finds both or neither. */
  commit<T>(saveEntry: () => Promise<T>): Promise<T>
}

/** Installs and starts a server that is about to be added, and works out its lock. `secrets` are not stored yet. */
export async function prepareLock(
  cli: Invocation,
  definition: Definition,
  { secrets, ...checks }: { secrets?: Record<string, string>; mayFail?: boolean; sha256?: string } = {},
): Promise<PreparedLock> {
  const { name, scope, file, entry } = definition
  const options = planOptions(cli)
  const replaced = async () =>
    (await startEditing(options)).snapshot.definitions.find(
      (other) => other.name === name && other.scope === scope && other.file === file,
    )
  const loaded = await loadPlan(options)
  const plan = changePlan(loaded, { variables: { ...variablesOf(loaded), ...secrets } })
  const { lock: old, lockProblem } = (await replaced()) ?? {}
  const added = { name, scope, file, entry, lock: old, trusted: plan.trusted, shadows: [] }
  if (lockProblem) throw refusal(name, { ...added, verdict: { kind: 'blocked', ...lockProblem } }, [])
  const drafting = draftLock(plan, { ...added, verdict: { kind: 'ready' } }, { signal: cli.signal, ...checks })
  const draft = await cli.out.progress.during(`Locking ${name}`, drafting)
  const { lock, failure } = draft
  const update = describeRemedy({ action: 'update-lock', server: name })

  return {
    draft,
    lines: [
      ...(old ? changeLines(draft.changes) : []),
      oneLine(`Locked ${contentsOf(draft)} in ${lock.file}`),
      ...unpinnedNote(name, draft),
    ],
    json: draftJson(name, draft),
    warning: failure && oneLine(`${failure.message}; its tools are held until it starts and you ${update}`),
    commit(saveEntry) {
      const server = { ...added, lock }
      const context = { stateFolder: plan.folders.state, replaced }
      return saveWithEntry(lockPlace(server, plan.folders), server, context, async () => {
        const saved = await saveEntry()
        await approvePin(plan.folders, server, lock.pin)
        return saved
      })
    },
  }
}
