import type { JsonChange } from '@mcpmoor/config'
import { applyChanges, parseJsoncObject } from '@mcpmoor/config/internal'
import { type Diagnostic, type ErrorCode, formatDiagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import { type Lock, type LockOptions, withLock } from './lock.ts'
import { MAX_FILE_BYTES, readText, stampOf } from './read-text.ts'
import { notSaved } from './system-error.ts'
import { makeFolderFor, removeLeftovers, writeAtomic, type WriteOptions } from './write-atomic.ts'

export interface EditOptions extends LockOptions, Pick<WriteOptions, 'mode' | 'forceMode'> {
  /** Works the change out, and neither locks nor writes. */
  dryRun?: boolean
}

export interface EditResult {
  file: string
  changed: boolean
  /** `undefined` when there was no file. Both texts may hold secrets. */
  before: string | undefined
  after: string | undefined
}

/** Longer than it takes for a dead holder's lock to go stale. */
const EDIT_WAIT_MS = 15_000
const MAX_ATTEMPTS = 5

/** The error for a file that is left alone because it cannot be read. */
function refusal(code: ErrorCode, problem: Diagnostic, hint = 'mend the file, then try again'): McpmoorError {
  const message = `${formatDiagnostic({ ...problem, hint: undefined })}; the change was not saved`
  return new McpmoorError(code, message, { hint: problem.hint ?? hint })
}

/**
 * Changes a text file under its lock, atomically. `change` gets the text as it is at that moment (`undefined` when
 * there is no file) and returns the new one, or `undefined` to leave it. It runs again if a program that takes no lock
 * writes in between.
 */
export async function editText(
  file: string,
  change: (text: string | undefined) => string | undefined | Promise<string | undefined>,
  options: EditOptions = {},
): Promise<EditResult> {
  const workOut = async (): Promise<EditResult> => {
    const { text: before, problem } = readText(file)
    if (problem) throw refusal('invalid-config', problem)
    const after = (await change(before)) ?? before
    if (after && Buffer.byteLength(after) > MAX_FILE_BYTES) throw notSaved(file, 'it would be too large to read again')
    return { file, changed: after !== before, before, after }
  }
  if (options.dryRun) return workOut()

  let callersError: unknown
  const save = async (lock: Lock) => {
    for (let attempt = 0; attempt < MAX_ATTEMPTS && lock.isHeld(); attempt++) {
      const { id } = stampOf(file)
      const result = await workOut().catch((error: unknown) => {
        throw (callersError = error)
      })
      // Not before the file has proved readable, since a copy may be all that is left of it.
      if (lock.recovered) removeLeftovers(file)
      const confirm = () => lock.isHeld() && stampOf(file).id === id
      if (!result.changed || (await writeAtomic(file, result.after ?? '', { ...options, confirm }))) return result
    }
    throw notSaved(file, 'another program keeps changing it')
  }
  try {
    makeFolderFor(file, options.mode)
    return await withLock(file, save, { ...options, waitMs: options.waitMs ?? EDIT_WAIT_MS })
  } catch (error) {
    throw error instanceof McpmoorError || error === callersError ? error : notSaved(file, error)
  }
}

/**
 * Changes keys of a JSON file, which may hold comments, and keeps every other character. `changes` gets the file's
 * object as it is under the lock, and may throw to refuse. A file that cannot be parsed is never written.
 *
 * @example await editJson(file, () => [{ path: ['mcpServers', 'old'], value: undefined }])
 */
export function editJson(
  file: string,
  changes: (value: Record<string, unknown>) => readonly JsonChange[],
  options?: EditOptions,
): Promise<EditResult> {
  const change = (text = '') => {
    const { document, problem } = parseJsoncObject(text, file)
    if (problem) throw refusal('invalid-config', problem)
    const wanted = changes((document.value ?? {}) as Record<string, unknown>)
    try {
      const edited = applyChanges(text, wanted)
      return edited === text ? undefined : edited
    } catch (error) {
      if (!(error instanceof McpmoorError)) throw error
      throw refusal(error.code, { severity: 'error', code: error.code, message: error.message, file })
    }
  }
  return editText(file, change, options)
}
