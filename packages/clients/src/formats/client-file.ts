import { formatDiagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import { applyChanges, parseJsoncObject, valueAt } from '@mcpmoor/config/internal'
import type { ClientName } from './clients.ts'
import { isEmpty } from './fields.ts'
import { tableOf } from './server-tables.ts'
import { editTomlServer, parseToml } from './toml.ts'

/** One server's place in the text of a client's file. */
export interface ClientFile {
  /** As the client writes it; `undefined` when there is none. */
  entry: unknown
  hasWrapper: boolean
  /** For a text that does not hold the entry yet. */
  add(entry: object): string
  /** `withWrapper` also drops the key around the servers, if no other is left in it. */
  remove(withWrapper: boolean): string
}

/** Throws for a text that cannot be parsed. The edits keep every other character, comments included. */
export function clientFile(client: ClientName, text: string, name: string, file?: string): ClientFile {
  const { document, problem } = (client === 'codex' ? parseToml : parseJsoncObject)(text, file)
  if (problem) {
    const hint = problem.hint ?? 'mend the file, then try again'
    throw new McpmoorError('invalid-config', formatDiagnostic({ ...problem, hint: undefined }), { hint })
  }
  const { value } = document
  const isVersion1 = client === 'opencode' && valueAt(value, ['mcp', name]) !== undefined
  const wrapper = isVersion1 ? ['mcp'] : tableOf(client, value)
  const path = [...wrapper, name]
  const edit = (entry?: object) =>
    client === 'codex' ? editTomlServer(text, name, entry) : applyChanges(text, [{ path, value: entry }])
  return {
    entry: valueAt(value, path),
    hasWrapper: valueAt(value, wrapper) !== undefined,
    add: edit,
    remove(withWrapper) {
      const rest = edit()
      if (!withWrapper || client === 'codex') return rest
      const left = valueAt(parseJsoncObject(rest).document?.value, wrapper)
      return isEmpty(left) ? applyChanges(rest, [{ path: wrapper, value: undefined }]) : rest
    },
  }
}
