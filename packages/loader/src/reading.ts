import type { JsonDocument } from '@mcpmoor/config'
import { parseJsoncObject } from '@mcpmoor/config/internal'
import { type Diagnostic, formatDiagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import type { Snapshot, Unknown } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { stampOf } from '@mcpmoor/store/internal'

/** What a file gave, or why it gave nothing. */
export type Parsed<T> =
  { value: T; diagnostics?: Diagnostic[]; problem?: undefined } | { value?: undefined; problem: Diagnostic }

export interface FileSource<T> {
  /** Tells apart two uses of one file. */
  kind: string
  parse: (text: string, file: string) => Parsed<T>
  /** Which servers must not start while the file cannot be read, since it may deny them. */
  blocks?: Unknown['blocks']
  /** The policy: its last good state never stands in for one that cannot be read. */
  managed?: boolean
  /** The user named the file, so without it nothing goes on. */
  required?: boolean
}

interface Remembered {
  stamp: string
  /** Neither a value nor a problem: there was no file. */
  now: Partial<Parsed<unknown>> & { diagnostics?: Diagnostic[] }
  empty: boolean
  good?: { value: unknown; empty: boolean }
}

/** A file may change again within one tick of the file system's clock, and keep its stamp. */
const UNSETTLED_MS = 20

/** A file's stamp, marked while the file is too new for the stamp to vouch for its content. */
export function settledStamp(file: string): string {
  const { id, changedAt = -Infinity } = stampOf(file)
  return Math.abs(Date.now() - changedAt) < UNSETTLED_MS ? `${id} unsettled ${process.uptime()}` : id
}

/** Makes a parser of JSON text from one of a document. */
export function fromJson<T>(parse: (document: JsonDocument) => Parsed<T>) {
  return (text: string, file?: string): Parsed<T> => {
    const { document, problem } = parseJsoncObject(text, file)
    return problem ? { problem } : parse(document)
  }
}

/** One pass over the files. After an earlier pass, it parses only what changed, and rides out a file that is broken. */
export class Reading {
  /** False on a reload, which must give a plan whatever has happened to the files. */
  readonly isFirst: boolean
  readonly unreadable = new Set<string>()
  /** Every path that was looked at, with its stamp from before it was read. */
  readonly stamps = new Map<string, string>()
  readonly #diagnostics: Diagnostic[] = []
  readonly #unknown: Unknown[] = []
  readonly #files = new Map<string, Remembered>()
  readonly #earlier: Map<string, Remembered> | undefined

  constructor(earlier?: Reading) {
    this.isFirst = !earlier
    this.#earlier = earlier && earlier.#files
  }

  /** What this pass has met so far. */
  findings(): Pick<Snapshot, 'diagnostics' | 'unreadable' | 'unknown' | 'inputs'> {
    const [unreadable, inputs] = [[...this.unreadable], [...this.stamps.keys()]]
    return { diagnostics: this.#diagnostics, unknown: this.#unknown, unreadable, inputs }
  }

  /** Notes that the plan depends on a path, and says whether anything is there. */
  look(path: string): boolean {
    if (!this.stamps.has(path)) this.stamps.set(path, settledStamp(path))
    return this.stamps.get(path) !== 'absent'
  }

  /** What a file gives; `undefined` when it is absent, or unreadable with no earlier state. */
  read<T>(file: string, source: FileSource<T>): T | undefined {
    const key = `${source.kind}\0${file}`
    const known = this.#files.get(key)
    const state = known ?? this.#load(file, source, this.#earlier?.get(key))
    this.#files.set(key, state)
    const problem = known ? undefined : this.#report(file, source, state)
    if (problem && !state.good && source.required && this.isFirst) {
      throw new McpmoorError('invalid-config', formatDiagnostic({ ...problem, hint: undefined }), {
        hint: problem.hint,
      })
    }
    return state.good?.value as T | undefined
  }

  /** What inline JSON gives. It cannot change, so a fault in it ends the command. */
  inline<T>(flag: string, text: string, parse: (text: string) => Parsed<T>): T {
    const parsed = parse(text)
    if (parsed.problem) {
      throw new McpmoorError('invalid-config', `${flag}: ${parsed.problem.message}`, { hint: parsed.problem.hint })
    }
    this.#note(parsed.diagnostics)
    return parsed.value
  }

  #note(diagnostics: readonly Diagnostic[] = []): void {
    for (const diagnostic of diagnostics) this.#diagnostics.push(diagnostic)
  }

  warn(warning: Omit<Diagnostic, 'severity'>): void {
    this.#diagnostics.push({ severity: 'warning', ...warning })
  }

  /** Records a file or folder that cannot be read, and what it blocks for that reason. */
  fail(
    file: string,
    problem: Diagnostic,
    { blocks, managed }: Pick<FileSource<unknown>, 'blocks' | 'managed'> = {},
  ): void {
    this.unreadable.add(file)
    this.#diagnostics.push(problem)
    const reason = `${formatDiagnostic({ ...problem, hint: undefined })}; that file may hold a denial`
    if (blocks) this.#unknown.push({ file, blocks, reason, managed })
  }

  #load<T>(file: string, source: FileSource<T>, before: Remembered | undefined): Remembered {
    this.look(file)
    const stamp = this.stamps.get(file) ?? ''
    // A failure to read can pass with no change to the file, as when descriptors run out.
    if (before?.stamp === stamp && before.now.problem?.code !== 'unreadable-file') return before
    const { text, problem } = readText(file)
    const lost: Diagnostic = { severity: 'error', code: 'missing-file', message: 'does not exist', file }
    const absent = source.required ? { problem: lost } : {}
    const now = problem ? { problem } : text === undefined ? absent : source.parse(text, file)
    const empty = text !== undefined && !/\S/.test(text)
    // Many programs save by emptying a file and then writing to it.
    const midSave = empty && before?.good?.value !== undefined && !before.good.empty
    if (empty && before?.now.problem && !before.good) return { ...before, stamp }
    if (midSave) return { stamp, now, empty, good: before?.good }
    if (now.problem) return { stamp, now, empty: false, good: source.managed ? undefined : before?.good }
    return { stamp, now, empty: false, good: { value: 'value' in now ? now.value : undefined, empty } }
  }

  #report<T>(file: string, source: FileSource<T>, { now, empty, good }: Remembered): Diagnostic | undefined {
    const hint = 'what it held before still applies'
    if (empty)
      this.fail(file, {
        severity: 'warning',
        code: 'empty-file',
        message: 'has become empty',
        hint: `${hint}; write {} to clear it`,
        file,
      })
    else if (now.problem && good)
      this.fail(file, { ...now.problem, hint: [now.problem.hint, hint].filter(Boolean).join('; ') })
    else if (now.problem) this.fail(file, now.problem, source)
    else this.#note(now.diagnostics)
    return now.problem
  }
}
