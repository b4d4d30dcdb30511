import { isDeepStrictEqual } from 'node:util'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { Listed } from './api.ts'

/** The tools that a caller knows only from the discovery cache. Arguments made for an old schema may mean something else. */
export class CachedSchemas {
  /** For each tool, the cached list in which it was given. */
  readonly #shown = new Map<string, readonly Listed<Tool>[]>()

  has(server: string, tool: string): boolean {
    return this.#shown.has(`${server}\0${tool}`)
  }

  /** Notes that the caller was given a tool: from `cachedList`, or without one as the connected server lists it. */
  note(server: string, tool: string, cachedList: readonly Listed<Tool>[] | undefined): void {
    if (cachedList) this.#shown.set(`${server}\0${tool}`, cachedList)
    else if (this.#shown.size > 0) this.#shown.delete(`${server}\0${tool}`)
  }

  /** Refuses the first call to a tool whose schema is no longer the one that was given. `schema` is the one to show. */
  readonly check = ({ server, definition }: Listed<Tool>, schema?: () => RawJson | undefined): void => {
    if (this.#shown.size === 0) return
    const { name, inputSchema } = definition.value
    const shown = this.#shown.get(`${server}\0${name}`)?.find((tool) => tool.definition.value.name === name)
    this.note(server, name, undefined)
    if (!shown || isDeepStrictEqual(shown.definition.value.inputSchema, inputSchema)) return
    throw new McpmoorError(
      'invalid-arguments',
      `"${name}" of "${server}" was not run, as its input schema has changed`,
      {
        server,
        hint: `call it again with arguments for the new schema: ${(schema?.() ?? definition.get('inputSchema'))?.text ?? '{}'}`,
      },
    )
  }
}
