import { isDeepStrictEqual } from 'node:util'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Listed } from './api.ts'

// Arguments that were made for an old schema may mean something else to the new one. So the first call after a schema
// has changed unannounced is refused. Changes, showings and calls are put in order by one counter.

/** `now` is the present moment, for a call that begins. */
export const moments = { now: 0 }

/** Which arguments are repeated in HTTP headers is the host's business, and changes nothing for a caller. */
function isSameSchema(...tools: [RawJson<Tool>, RawJson<Tool>]): boolean {
  const reviver = (key: string, value: unknown) =>
    key === 'x-mcp-header' && typeof value === 'string' ? undefined : value
  try {
    const [before, now] = tools.map((tool): unknown => JSON.parse(tool.get('inputSchema')?.text ?? '{}', reviver))
    return isDeepStrictEqual(before, now)
  } catch {
    // It is nested too deeply to compare.
    return false
  }
}

/** Notes in `changes` the moment at which the input schema of each tool was found to differ. */
export function noteSchemaChanges(changes: Map<string, number>, before: RawJson<Tool>[], now: RawJson<Tool>[]): void {
  const earlier = new Map(before.map((definition) => [definition.value.name, definition]))
  for (const definition of now) {
    const { text, value } = definition
    const old = earlier.get(value.name)
    if (old && old.text !== text && !isSameSchema(old, definition)) changes.set(value.name, ++moments.now)
  }
}

/** When one caller was shown each tool whose schema has changed. */
export class ShownSchemas {
  readonly #shown = new Map<string, number>()

  /** Notes that the caller was given a tool, whose latest change was at `changedAt`. */
  note(server: string, tool: string, changedAt: number | undefined): void {
    if (changedAt && !this.knew(server, tool, changedAt, moments.now))
      this.#shown.set(`${server}\0${tool}`, ++moments.now)
  }

  /** Whether the caller had been shown that change by the time that its call `began`. */
  knew(server: string, tool: string, changedAt: number, began: number): boolean {
    const shown = this.#shown.get(`${server}\0${tool}`) ?? 0
    return shown > changedAt && shown <= began
  }

  /** Refuses a call that was made without knowing of the change. `schema` is the one to show. */
  check(
    { server, definition }: Listed<Tool>,
    changedAt: number,
    began: number,
    schema = definition.get('inputSchema'),
  ) {
    const { name } = definition.value
    if (this.knew(server, name, changedAt, began)) return
    this.note(server, name, changedAt)
    throw new McpmoorError(
      'invalid-arguments',
      `"${name}" of "${server}" was not run, as its input schema has changed`,
      {
        server,
        hint: `call it again with arguments for the new schema: ${schema?.text ?? '{}'}`,
      },
    )
  }
}
