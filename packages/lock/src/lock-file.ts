// Reads a lock file. This is all of the package that loading a plan needs.
import { parseJsoncObject } from '@mcpmoor/config/internal'
import { type Diagnostic, oneLine } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { memberText, memberTexts } from '@mcpmoor/raw-json/scan'
import { approvalDigest, type Definition, type ServerLock } from '@mcpmoor/scopes'
import { pinOf, summaryOf } from './pin-summary.ts'
import { type LockedPackage, recordFault } from './record.ts'

export const FORMAT = 1
const MAX_WORDS = 300
const AFRESH = 'restore it, or delete it and lock the servers again'

export interface LockFile {
  servers: Map<string, ServerLock>
  /** Locks that were written ahead of their entries. Each counts once the entry has that digest. */
  pending: Map<string, { entry: string; lock: ServerLock }>
}

export type ParsedLockFile = { value: LockFile; problem?: undefined } | { value?: undefined; problem: Diagnostic }

export const entryDigest = (definition: Pick<Definition, 'entry'>): string => approvalDigest(definition, '')

/** `text` is that of a valid record. */
export function serverLock(file: string, text: string): ServerLock {
  const written = memberText(text, 'package')
  const locked = written === undefined ? undefined : (JSON.parse(written) as LockedPackage)
  return { file, text, pin: pinOf(locked), summary: summaryOf(locked) }
}

function readJson(text: string, file: string): { plain: string; value: unknown } | Diagnostic {
  try {
    // A tool's schema may nest deeper than a file of settings is allowed to.
    return { plain: text, value: JSON.parse(text) }
  } catch {
    const { document, problem } = parseJsoncObject(text, file)
    return problem ? { ...problem, hint: AFRESH } : { plain: document.plain ?? text, value: document.value }
  }
}

/** The locks in the text of a lock file, or why it cannot be used. */
export function parseLockFile(text: string, file: string): ParsedLockFile {
  const refuse = (message: string, hint = AFRESH, line?: number) => ({
    problem: { severity: 'error' as const, code: 'damaged-lock', message, hint, file, line },
  })
  const conflict = text.search(/^(?:<{7}|={7}|>{7})/m)
  if (conflict >= 0) {
    const hint = 'keep one side of each conflict, then update the lock'
    return refuse('has the marks of a merge conflict', hint, text.slice(0, conflict).split('\n').length)
  }
  const json = readJson(text, file)
  if ('message' in json) return { problem: json }
  if (json.value === undefined) return refuse('is empty')
  const { version, servers, pending = {} } = isObject(json.value) ? json.value : {}
  if (typeof version === 'number' && version > FORMAT)
    return refuse(`was written by a newer mcpmoor (format ${version}; this one reads ${FORMAT})`, 'upgrade mcpmoor')
  if (version !== FORMAT) return refuse('is damaged: it has no valid "version"')
  if (!isObject(servers) || !isObject(pending)) return refuse('is damaged: "servers" is no object')

  const waiting = Object.entries(pending).map(
    ([name, item]) => [name, isObject(item) && typeof item.entry === 'string' && item.lock] as const,
  )
  for (const [name, record] of [...Object.entries(servers), ...waiting]) {
    const fault = recordFault(record)
    if (fault) return refuse(oneLine(`is damaged: in the lock of "${name}", ${fault}`).slice(0, MAX_WORDS))
  }
  const parts = memberTexts(json.plain)
  const table = <T>(key: string, read: (text: string) => T) =>
    new Map([...memberTexts(parts.get(key) ?? '{}')].map(([name, text]) => [name, read(text)]))
  return {
    value: {
      servers: table('servers', (text) => serverLock(file, text)),
      pending: table('pending', (text) => ({
        entry: JSON.parse(memberText(text, 'entry') ?? '""') as string,
        lock: serverLock(file, memberText(text, 'lock') ?? '{}'),
      })),
    },
  }
}

/** The lock that a file holds for a server as it is defined now. */
export function lockIn({ servers, pending }: LockFile, definition: Definition): ServerLock | undefined {
  const ahead = pending.get(definition.name)
  return ahead && ahead.entry === entryDigest(definition) ? ahead.lock : servers.get(definition.name)
}
