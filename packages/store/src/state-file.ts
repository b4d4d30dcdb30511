import { attempt, type Diagnostic, formatDiagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { editText } from './edit-file.ts'
import type { LockOptions } from './lock.ts'
import { readText } from './read-text.ts'

/** The form of one of mcpmoor's own files: a JSON object with a `version` beside the fields of `T`. */
export interface StateFormat<T extends object> {
  version: number
  /** The state before there is a file. */
  empty: () => T
  /** Whether the fields of a file of this version have the right shape. */
  isValid?: (fields: Record<string, unknown>) => boolean
}

export interface StateFile<T extends object> {
  readonly file: string
  /** Throws `damaged-state` for a file that is damaged or of another version. */
  read(): T
  /** Saves what `change` returns, under the file's lock; `undefined` saves nothing. Resolves to the state after it. */
  update(change: (state: T) => T | undefined | Promise<T | undefined>, options?: LockOptions): Promise<T>
}

/** The state in the text of one of our files, or why there is none. */
export function parseState<T extends object>(
  text: string,
  file: string,
  format: StateFormat<T>,
): { state: T; problem?: undefined } | { state?: undefined; problem: Diagnostic } {
  const refuse = (message: string, hint: string) => ({
    problem: { severity: 'error' as const, code: 'damaged-state', message, hint, file },
  })
  // The parser's message is not passed on: it quotes the text, which may hold a token.
  const value = attempt((): unknown => JSON.parse(text))
  const { version, ...fields } = isObject(value) ? value : {}
  if (typeof version === 'number' && version > format.version) {
    return refuse(
      `was written by a newer mcpmoor (format ${version}; this one reads ${format.version})`,
      'upgrade mcpmoor',
    )
  }
  if (version === format.version && (format.isValid?.(fields) ?? true)) return { state: fields as T }
  return refuse('is damaged', 'restore it, or move it away to start afresh')
}

/** One of mcpmoor's own files: versioned, for its owner only, and never overwritten when it cannot be understood. */
export function stateFile<T extends object>(file: string, format: StateFormat<T>): StateFile<T> {
  const fail = (problem: Diagnostic): never => {
    throw new McpmoorError('damaged-state', formatDiagnostic({ ...problem, hint: undefined }), { hint: problem.hint })
  }
  const stateIn = (text: string | undefined) => {
    if (text === undefined) return format.empty()
    const parsed = parseState(text, file, format)
    return parsed.problem ? fail(parsed.problem) : parsed.state
  }
  const read = () => {
    const { text, problem } = readText(file)
    return problem ? fail(problem) : stateIn(text)
  }
  return {
    file,
    read,
    async update(change, options) {
      let state = read()
      const rewrite = async (text: string | undefined) => {
        state = stateIn(text)
        const next = await change(state)
        if (next === undefined) return undefined
        state = next
        return `${JSON.stringify({ version: format.version, ...next }, null, 2)}\n`
      }
      await editText(file, rewrite, { ...options, mode: 0o600, forceMode: true })
      return state
    },
  }
}
