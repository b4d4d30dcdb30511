import path from 'node:path'
import { formatDiagnostic } from '@mcpmoor/diagnostics'
import type { LockPlace } from '@mcpmoor/lock/edit'
import { approvalDigest, type Definition, type Folders } from '@mcpmoor/scopes'
import { pathOfKey, realPath } from '@mcpmoor/store/internal'
import { choicesFile } from './choices-file.ts'
import type { Reading } from './reading.ts'

const PROJECT_LOCK = '.mcp-lock.json'
/** An approval covers this many of the locks that the user has made, so that another branch needs no new one. */
const KEPT_PINS = 8

/** Where a server's lock is kept: beside its `.mcp.json`, or else in a file of its own in the state folder. */
export function lockPlace(
  { name, scope, file }: Pick<Definition, 'name' | 'scope' | 'file'>,
  { state, root }: Pick<Folders, 'state' | 'root'>,
): LockPlace {
  if (file && (scope === 'project' || (scope === 'flag' && path.basename(file) === '.mcp.json')))
    return { file: path.join(path.dirname(file), PROJECT_LOCK), shared: true }
  const source = scope === 'local' ? [root] : scope === 'flag' || scope === 'agent' ? [file ?? root] : []
  return { file: `${pathOfKey(path.join(state, 'locks'), [scope, ...source, name])}.json`, shared: false }
}

/** The definitions with their locks. Where nothing is locked, it costs a look at two paths. */
export async function withLocks(reading: Reading, definitions: Definition[], folders: Folders): Promise<Definition[]> {
  const hasOwn = definitions.length > 0 && reading.look(path.join(folders.state, 'locks'))
  const files = definitions.map((definition) => {
    const { file, shared } = lockPlace(definition, folders)
    return (shared || hasOwn) && reading.look(file) ? file : undefined
  })
  if (!files.some(Boolean)) return definitions
  const { lockIn, parseLockFile } = await import('@mcpmoor/lock/file')
  return definitions.map((definition, index) => {
    const file = files[index]
    if (!file) return definition
    const locks = reading.read(file, { kind: 'locks', parse: parseLockFile })
    if (locks) {
      const lock = lockIn(locks, definition)
      return lock ? { ...definition, lock } : definition
    }
    const problem = reading.findings().diagnostics?.findLast((note) => note.file === file)
    const reason = problem ? formatDiagnostic({ ...problem, hint: undefined }) : `${file} cannot be read`
    return { ...definition, lockProblem: { reason: `its lock cannot be used: ${reason}`, hint: problem?.hint } }
  })
}

/** Lets the approval of a project's server, if it has one, cover a lock that the user has made. */
export async function approvePin({ state }: Pick<Folders, 'state'>, server: Definition, pin: string): Promise<void> {
  const { name, scope, file = '' } = server
  if (scope !== 'project') return
  const approved = approvalDigest(server, realPath(file))
  await choicesFile(state).update((choices) => {
    const own = choices.servers.find((it) => it.file === file && it.name === name && it.approved === approved)
    const { pins = [''] } = own ?? {}
    if (!own || pins.includes(pin)) return undefined
    const kept = [
      ...pins.filter((other, index) => other === '' || other === server.lock?.pin || index > pins.length - KEPT_PINS),
      pin,
    ]
    return { ...choices, servers: choices.servers.map((it) => (it === own ? { ...own, pins: kept } : it)) }
  })
}
