import { isDeepStrictEqual } from 'node:util'
import { type JsonChange } from '@mcpmoor/config'
import { applyChanges, parseJsoncObject, tableAt, valueAt, valueRange } from '@mcpmoor/config/internal'
import { formatDiagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import type { ClientName } from './clients.ts'
import { isEmpty } from './fields.ts'
import { tableOf } from './server-tables.ts'
import { editTomlServer, parseToml, tomlTable, withMoreKeys } from './toml.ts'

type Fields = Record<string, unknown>

/** The changes that turn one entry into another. Fields that are the same keep their text and their comments. */
export function entryChanges(path: string[], old: unknown, entry: Fields | undefined): JsonChange[] {
  if (!entry || !isObject(old)) return old === entry ? [] : [{ path, value: entry }]
  return Object.keys({ ...entry, ...old })
    .filter((key) => !isDeepStrictEqual(old[key], entry[key]))
    .map((key) => ({ path: [...path, key], value: entry[key] }))
}

/** The servers in the text of a client's file. An edit keeps every other character, comments included. */
export class ClientFile {
  readonly client: ClientName
  readonly #file: string | undefined
  #text = ''
  #value: unknown

  /** Throws for a text that cannot be parsed. */
  constructor(client: ClientName, text: string, file?: string) {
    this.client = client
    this.#file = file
    this.#load(text)
  }

  get text(): string {
    return this.#text
  }

  get value(): unknown {
    return this.#value
  }

  get hasWrapper(): boolean {
    return valueAt(this.#value, this.#wrapper) !== undefined
  }

  get names(): string[] {
    const namesAt = (path: string[]) => Object.keys(tableAt(this.#value, path))
    const wrapper = this.#wrapper
    const older = wrapper.length > 1 ? namesAt(['mcp']).filter((name) => name !== 'servers') : []
    return [...new Set([...older, ...namesAt(wrapper)])]
  }

  /** As the client writes it; `undefined` when there is none. */
  entry(name: string): unknown {
    return valueAt(this.#value, this.#pathOf(name))
  }

  /** An entry in a form that `parseSource` and `addSource` take. */
  source(name: string): string {
    if (this.client === 'codex') return tomlTable(this.#text, name)
    return this.#text.slice(...(valueRange(this.#text, this.#pathOf(name)) ?? [0, 0]))
  }

  parseSource(name: string, source: string): unknown {
    return this.client === 'codex'
      ? new ClientFile('codex', source).entry(name)
      : parseJsoncObject(source).document?.value
  }

  /** Writes an entry with its comments. `entry` is what it is to be, if that is no longer what `source` says. */
  addSource(name: string, source: string, entry?: Fields): void {
    if (this.client === 'codex') {
      this.set(name, undefined)
      this.#edit(() => editTomlServer(this.#text, name, entry ? (withMoreKeys(source, name, entry) ?? entry) : source))
      return
    }
    const { value, extras = [] } = parseJsoncObject(source).document ?? {}
    if (extras.includes('comments')) {
      this.set(name, value as Fields)
      const [start, end] = valueRange(this.#text, this.#pathOf(name)) as [number, number]
      this.#edit(() => this.#text.slice(0, start) + source + this.#text.slice(end))
    }
    this.set(name, entry ?? (value as Fields))
  }

  /** Whether the entry is laid out so that it can be replaced. */
  canEdit(name: string): boolean {
    return this.client !== 'codex' || this.source(name) !== ''
  }

  /** Adds, changes or removes an entry. */
  set(name: string, entry: Fields | undefined): void {
    const changes = entryChanges(this.#pathOf(name), this.entry(name), entry)
    if (this.client !== 'codex') return this.change(changes)
    if (changes.length === 0) return
    if (this.entry(name) !== undefined) this.#edit(() => editTomlServer(this.#text, name, undefined))
    if (entry) this.#edit(() => editTomlServer(this.#text, name, entry))
  }

  /** For a JSON file. */
  change(changes: JsonChange[]): void {
    if (changes.length > 0) this.#edit(() => applyChanges(this.#text, changes))
  }

  /** Drops the key around the servers, if none is left in it. */
  dropEmptyWrapper(): void {
    const path = this.#wrapper
    if (this.client !== 'codex' && isEmpty(valueAt(this.#value, path))) this.change([{ path, value: undefined }])
  }

  get #wrapper(): string[] {
    return tableOf(this.client, this.#value)
  }

  #pathOf(name: string): string[] {
    const isVersion1 = this.client === 'opencode' && valueAt(this.#value, ['mcp', name]) !== undefined
    return [...(isVersion1 ? ['mcp'] : this.#wrapper), name]
  }

  #load(text: string): void {
    const { document, problem } = (this.client === 'codex' ? parseToml : parseJsoncObject)(text, this.#file)
    if (problem) {
      const hint = problem.hint ?? 'mend the file, then try again'
      throw new McpmoorError('invalid-config', formatDiagnostic({ ...problem, hint: undefined }), { hint })
    }
    this.#text = text
    // The TOML parser's tables have no prototype, and so would differ from any entry that is made here.
    this.#value = this.client === 'codex' ? structuredClone(document.value) : document.value
  }

  /** An edit that cannot be made says in which file. */
  #edit(edit: () => string): void {
    try {
      this.#load(edit())
    } catch (error) {
      if (!(error instanceof McpmoorError)) throw error
      throw new McpmoorError(error.code, `${this.#file}  ${error.message}; nothing was changed`, { hint: error.hint })
    }
  }
}

/** `undefined` for a text that cannot be parsed, which the client reports itself. */
export function tryClientFile(client: ClientName, text = ''): ClientFile | undefined {
  try {
    return new ClientFile(client, text)
  } catch (error) {
    if (error instanceof McpmoorError) return undefined
    throw error
  }
}
