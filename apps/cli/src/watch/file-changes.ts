import { digestOf, isCode, type ServerFiles, stampFiles } from './server-files.ts'

// Looking at the files in turn also sees a save by rename, and mounts that send no events.
const POLL_MS = 150
/** So soon after a person has made a call, it is not they who write a file. */
const CALL_WRITES_MS = 2000

/**
 * `stopped`: the server does not run, so every change is somebody else's. `running`: it has been started for one job,
 * and may write files. `serving`: it runs for as long as a person works, so only code counts. `calling`: it
 * serves, and has a request to answer.
 */
export type Phase = 'stopped' | 'running' | 'serving' | 'calling'

/** Tells the edits of a server's author from the files that the server writes itself. */
export class FileChanges {
  /** False if there are too many files to look at them all. */
  readonly isWhole: boolean
  readonly #files: ServerFiles
  /** What the author is known to edit. */
  readonly #authored: Set<string>
  /** Data that somebody else changed before the server was seen to. */
  readonly #editedData = new Set<string>()
  /** What the server is known to write. */
  readonly #generated = new Set<string>()
  /** Code that changed during the last run, and so caused this one. If it changes again, the server writes it. */
  #suspects = new Set<string>()
  #newSuspects = new Set<string>()
  /** Of code, so that a file which is written again as it was is no edit. */
  readonly #digests = new Map<string, string | undefined>()
  #stamps: Map<string, string>
  #pending = new Set<string>()
  #phase: Phase = 'stopped'
  #enteredAt = 0
  #lookMs = 0

  constructor(files: ServerFiles) {
    this.#files = files
    this.#authored = new Set(files.named)
    ;({ stamps: this.#stamps, isWhole: this.isWhole } = stampFiles(files))
    for (const file of this.#stamps.keys()) if (isCode(file)) this.#digests.set(file, digestOf(file))
  }

  enter(phase: Phase): void {
    this.#look()
    if (phase === 'running') [this.#suspects, this.#newSuspects] = [this.#newSuspects, new Set()]
    this.#phase = phase
    this.#enteredAt = performance.now()
  }

  /** Runs a request to a server that serves. What the server writes to answer it is no edit. */
  async during<T>(request: () => Promise<T>): Promise<T> {
    if (this.#phase === 'serving') this.enter('calling')
    try {
      return await request()
    } finally {
      if (this.#phase === 'calling') this.enter('serving')
    }
  }

  /** The files that were edited, once a look has found no further edit. Until then it gives none. */
  take(): string[] {
    if (this.#look()) return []
    const edited = [...this.#pending]
    this.#pending = new Set()
    return edited
  }

  /** Calls `onEdit` for each settled set of edits, until the returned function is called. */
  watch(onEdit: (files: string[]) => void): () => void {
    const tick = () => {
      const edited = this.take()
      // A large project is looked at less often, so that this takes a tenth of a core at most.
      timer = setTimeout(tick, Math.max(POLL_MS, 10 * this.#lookMs))
      if (edited.length > 0) onEdit(edited)
    }
    let timer = setTimeout(tick, POLL_MS)
    return () => clearTimeout(timer)
  }

  /** Says whether it found an edit. */
  #look(): boolean {
    const began = performance.now()
    const [before, now] = [this.#stamps, (this.#stamps = stampFiles(this.#files).stamps)]
    this.#lookMs = performance.now() - began
    const edited = [...new Set([...before.keys(), ...now.keys()])].filter(
      (file) => before.get(file) !== now.get(file) && this.#isEdit(file, before.has(file)),
    )
    for (const file of edited) this.#pending.add(file)
    return edited.length > 0
  }

  #isEdit(file: string, existed: boolean): boolean {
    if (this.#authored.has(file)) return true
    if (!isCode(file)) return this.#isEditOfData(file)
    const [before, now] = [this.#digests.get(file), digestOf(file)]
    this.#digests.set(file, now)
    if (this.#phase === 'stopped') return Boolean(this.#authored.add(file))
    if (this.#generated.has(file) || (now !== undefined && now === before)) return false
    if (this.#phase === 'serving') return true
    if (this.#phase === 'calling' && performance.now() - this.#enteredAt < CALL_WRITES_MS) return false
    const isOwn = !existed || this.#suspects.has(file)
    ;(isOwn ? this.#generated : this.#newSuspects).add(file)
    return !isOwn
  }

  /** A server's own state never counts: two watches of one server would set each other off without end. */
  #isEditOfData(file: string): boolean {
    if (this.#generated.has(file)) return false
    if (this.#phase === 'stopped') return Boolean(this.#editedData.add(file))
    if (!this.#editedData.has(file)) this.#generated.add(file)
    return false
  }
}
