import { McpmoorError } from '@mcpmoor/diagnostics'
import { lockPlace } from '@mcpmoor/loader/internal'
import { type LockRecord, pinLaunch, readRecord } from '@mcpmoor/lock'
import { type Change, changesBetween, EMPTY_RECORD, lockOf, nextRecord, resolvePackage } from '@mcpmoor/lock/edit'
import { type Plan, type PlannedServer, refusal, type ServerLock } from '@mcpmoor/scopes'
import { launchOf } from '../connection/transport-factory.ts'
import { pinOptions } from './confinement.ts'
import { readSightings } from './sightings.ts'
import { type SurveyOptions, surveyServer } from './survey.ts'

export interface DraftOptions extends SurveyOptions {
  /** Keeps the package of the server's lock, where it has pinned one, and asks no registry for a newer. */
  keepPackage?: boolean
  /** If the package is pinned and the server then fails to start, gives a lock that holds all its tools. */
  mayFail?: boolean
  /** The digest that the tarball of an npm package must have. */
  sha256?: string
}

/** A lock that is not saved yet. */
export interface Draft {
  lock: ServerLock
  record: LockRecord
  /** How it differs from the lock that the server has. */
  changes: Change[]
  /** Why its package could not be pinned. */
  unpinned?: string
  /** Why it did not start, with `mayFail`. */
  failure?: McpmoorError
}

/** Works out the lock of a server as it is now. It installs and starts the server, and changes no lock. */
export async function draftLock(plan: Plan, server: PlannedServer, options: DraftOptions = {}): Promise<Draft> {
  const { name, verdict, lock: old } = server
  if (verdict.kind !== 'ready') throw refusal(name, server, [])
  const { signal, stores, keepPackage, mayFail, sha256 } = options
  const { file } = lockPlace(server, plan.folders)
  const before = old ? readRecord(old.text) : EMPTY_RECORD
  const launch = await launchOf(plan, server, stores)
  const pinning = pinOptions(plan, launch, signal)
  const resolve = () =>
    resolvePackage(plan, server, launch, { ...pinning, sha256, mayLackRunner: mayFail }).catch(withName(name))
  // A package that is not pinned is looked at again, or a lock would pass its check with the pin taken out.
  const keeps = keepPackage && old && (old.pin !== '' || !before.package)
  const { package: locked, unpinned } = keeps ? { package: before.package, unpinned: undefined } : await resolve()

  const candidate = { ...server, lock: lockOf(file, { ...before, package: locked }) }
  // An install is not held to the time that a server has to start.
  await pinLaunch(plan, candidate, launch, { ...pinning, check: 'contents' }).catch(withName(name))
  let failure: McpmoorError | undefined
  const atStart = await surveyServer(plan, candidate, options).catch((error: unknown) => {
    if (!mayFail || !(error instanceof McpmoorError) || signal?.aborted) throw error
    failure = error
    return before.atStart
  })
  const record = nextRecord(before, { package: locked, atStart }, old ? await readSightings(plan, old, name) : [])
  return { lock: lockOf(file, record), record, changes: changesBetween(before, record), unpinned, failure }
}

const withName = (server: string) => (error: unknown) => {
  if (!(error instanceof McpmoorError)) throw error
  const { code, message, hint, remedy } = error
  throw new McpmoorError(code, `"${server}": ${message}`, { server, hint, remedy, cause: error })
}
