import { lstatSync, rmSync } from 'node:fs'
import path from 'node:path'
import { formatDiagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import { pretty, RawJson, stringify } from '@mcpmoor/raw-json'
import type { Definition, ServerLock } from '@mcpmoor/scopes'
import { editText, withLock } from '@mcpmoor/store'
import { entryDigest, FORMAT, type LockFile, parseLockFile, serverLock } from './lock-file.ts'
import { byKind, type Definitions, type LockRecord } from './record.ts'

/** Where a lock is kept. A `shared` file is the project's. */
export interface LockPlace {
  file: string
  shared: boolean
}

const sorted = <T>(table: Map<string, T>) => [...table].sort(([a], [b]) => (a < b ? -1 : 1))

function definitionFields(definitions: Definitions) {
  return byKind((kind) => {
    const texts = [...new Set(definitions[kind])].sort()
    return texts.length > 0 ? texts.map((text) => RawJson.parse(text)) : undefined
  })
}

/** A record as the lock that a server would have with it. */
export function lockOf(file: string, record: LockRecord): ServerLock {
  const later = definitionFields(record.inSession)
  const inSession = Object.values(later).some(Boolean) ? later : undefined
  return serverLock(file, stringify({ package: record.package, ...definitionFields(record.atStart), inSession }))
}

/** Changes a lock file atomically. One that cannot be understood is left alone, and one that is emptied is deleted. */
async function editLockFile({ file, shared }: LockPlace, change: (locks: LockFile) => void): Promise<void> {
  if (shared && lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    throw new McpmoorError('not-saved', `${file} is a symbolic link, and is not written`, { hint: 'delete the link' })
  const rewrite = (text: string | undefined) => {
    const empty: LockFile = { servers: new Map(), pending: new Map() }
    const { value: locks = empty, problem } = text === undefined ? {} : parseLockFile(text, file)
    if (problem)
      throw new McpmoorError('damaged-state', formatDiagnostic({ ...problem, hint: undefined }), { hint: problem.hint })
    change(locks)
    if (locks.servers.size + locks.pending.size === 0) return void rmSync(file, { force: true })
    const servers = sorted(locks.servers).map(([name, lock]) => [name, RawJson.parse(lock.text)] as const)
    const pending = sorted(locks.pending).map(
      ([name, { entry, lock }]) => [name, { entry, lock: RawJson.parse(lock.text) }] as const,
    )
    const fields = {
      version: FORMAT,
      servers: Object.fromEntries(servers),
      pending: pending.length > 0 ? Object.fromEntries(pending) : undefined,
    }
    const written = `${pretty(stringify(fields))}\n`
    return text?.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written
  }
  await editText(file, rewrite, shared ? { mode: 0o666 } : {})
}

/** Sets the locks of these servers at once. `undefined` removes one. */
export function saveLocks(place: LockPlace, changes: Map<string, ServerLock | undefined>): Promise<void> {
  return editLockFile(place, ({ servers, pending }) => {
    for (const [name, lock] of changes) {
      pending.delete(name)
      if (lock) servers.set(name, lock)
      else servers.delete(name)
    }
  })
}

/** Runs `work` while no other process saves an entry with its lock. */
export const whileSavingEntries = <T>(stateFolder: string, work: () => Promise<T>): Promise<T> =>
  withLock(path.join(stateFolder, 'adding'), work)

/**
 * Saves a lock together with its entry, which is in another file. The lock is written first, and counts only once the
 * entry is there, so a reader finds the old pair or the new at any moment. `replaced` gives the definition as it is now.
 */
export function saveWithEntry<T>(
  place: LockPlace,
  server: Definition & { lock: ServerLock },
  { stateFolder, replaced }: { stateFolder: string; replaced: () => Promise<Definition | undefined> },
  saveEntry: () => Promise<T>,
): Promise<T> {
  const { name, lock } = server
  return whileSavingEntries(stateFolder, async () => {
    const old = await replaced()
    await editLockFile(place, ({ servers, pending }) => {
      // An earlier run may have been killed before its last step.
      const earlier = pending.get(name)
      if (old && earlier?.entry === entryDigest(old)) servers.set(name, earlier.lock)
      pending.set(name, { entry: entryDigest(server), lock })
    })
    const saved = await saveEntry().catch(async (error: unknown) => {
      const now = await replaced()
      const isSaved = now && entryDigest(now) === entryDigest(server) && !(old && entryDigest(old) === entryDigest(now))
      if (!isSaved) await editLockFile(place, ({ pending }) => void pending.delete(name))
      throw error
    })
    await saveLocks(place, new Map([[name, lock]]))
    return saved
  })
}
