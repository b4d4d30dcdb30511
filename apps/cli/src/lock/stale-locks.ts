import { definitionsIn } from '@mcpmoor/loader'
import { lockPlace } from '@mcpmoor/loader/internal'
import { parseLockFile } from '@mcpmoor/lock/file'
import type { Plan } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'

/** By the project's lock file, the servers in it whose entries are gone. */
export function staleLocks(plan: Plan): Map<string, string[]> {
  const stale = new Map<string, string[]>()
  const defined = definitionsIn(plan)
  for (const entries of new Set(defined.flatMap(({ scope, file }) => (scope === 'project' && file) || []))) {
    // An entry that did not load is not gone.
    if (plan.diagnostics.some(({ file, severity }) => file === entries && severity === 'error')) continue
    const { file } = lockPlace({ name: '', scope: 'project', file: entries }, plan.folders)
    const { text } = readText(file)
    const locked = [...((text !== undefined && parseLockFile(text, file).value?.servers.keys()) || [])]
    const isKnown = (name: string) =>
      defined.some((it) => it.name === name && it.file === entries) || plan.diagnostics.some((it) => it.server === name)
    const gone = locked.filter((name) => !isKnown(name))
    if (gone.length > 0) stale.set(file, gone)
  }
  return stale
}
