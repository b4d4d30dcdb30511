import { type Diagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { fault } from './faults.ts'
import type { Prompt, Resource, ResourceTemplate, Tool } from './messages.ts'
import { RPC, RpcError } from './rpc-error.ts'

const MAX_PAGES = 20_000
const MAX_ITEMS = 100_000
const MAX_LIST_CHARS = 128 * 1024 * 1024

export interface ListItems {
  tools: Tool
  prompts: Prompt
  resources: Resource
  resourceTemplates: ResourceTemplate
}
export type ListName = keyof ListItems

/** For each list: how it is asked for, which capability promises it, and which field tells its items apart. */
export const LISTS = {
  tools: { method: 'tools/list', capability: 'tools', key: 'name' },
  prompts: { method: 'prompts/list', capability: 'prompts', key: 'name' },
  resources: { method: 'resources/list', capability: 'resources', key: 'uri' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources', key: 'uriTemplate' },
} as const

/**
 * Every item of a list, following its pages until a cursor repeats. Items are taken one by one, so a repeated or
 * nameless one is dropped alone. A server that does not know the method has an empty list. `report` hears of each.
 */
export async function listAll<Name extends ListName>(
  name: Name,
  page: (method: string, params: { cursor?: RawJson }) => Promise<RawJson>,
  report?: (fault: Diagnostic) => void,
): Promise<RawJson<ListItems[Name]>[]> {
  const { method, key } = LISTS[name]
  const items = new Map<string, RawJson<ListItems[Name]>>()
  const cursors = new Set<string>()
  let chars = 0
  const tell = (code: string, message: string, hint: string, severity: 'error' | 'warning' = 'error') =>
    report?.(fault(severity, code, message, hint, method))
  const lastPage = 'leave "nextCursor" out of the last page'
  for (let cursor: RawJson | undefined; ;) {
    const result = await page(method, { cursor }).catch((error: unknown) => {
      // An empty cursor may be real, or may be this server's way to say that the list has ended.
      const ended = error instanceof RpcError && (error.rpcCode === RPC.methodNotFound || cursor?.value === '')
      if (!ended) throw error
      if (cursor) return tell('broken-paging', `the cursor ${cursor.text} got an error`, lastPage)
      const hint = `answer it, if only with {"${name}": []}`
      const severity = name === 'resourceTemplates' ? 'warning' : 'error'
      tell('missing-method', 'the capability is declared, but this method is unknown', hint, severity)
    })
    if (result && !Array.isArray(result.get(name)?.value))
      tell('malformed-list', `the result has no array "${name}"`, `answer with {"${name}": [...]}`)
    const repeated: string[] = []
    for (const item of result?.get(name)?.items<ListItems[Name]>() ?? []) {
      const id: unknown = isObject(item.value) && item.value[key]
      if (typeof id !== 'string' || id === '') tell('missing-name', `an item has no "${key}"`, 'give each item one')
      else if (items.has(id)) repeated.push(id)
      else items.set(id, item)
    }
    cursor = result?.get('nextCursor')
    if (cursor && cursors.has(cursor.text)) {
      const hint = `start each page at its "cursor", and ${lastPage}`
      tell('broken-paging', `the cursor ${cursor.text} comes again, so the list never ends`, hint)
    } else {
      for (const id of repeated)
        tell('duplicate-name', `"${id}" is listed twice, and only the first is used`, `give each its own "${key}"`)
    }
    if (cursor && typeof cursor.value !== 'string')
      tell('broken-paging', `"nextCursor" is ${cursor.text}, which is no string`, `send a string, and ${lastPage}`)
    else if (cursor?.value === '')
      tell('broken-paging', '"nextCursor" is empty, which some clients take for the end', lastPage, 'warning')
    if (!result || !cursor || cursor.value === null || cursors.has(cursor.text)) break
    cursors.add(cursor.text)
    chars += result.text.length
    if (cursors.size >= MAX_PAGES) {
      tell('broken-paging', 'every page names a next one', lastPage)
      throw tooLong(method, `${MAX_PAGES} pages`)
    }
    if (chars > MAX_LIST_CHARS) throw tooLong(method, `${MAX_LIST_CHARS / 2 ** 20} MB`)
    if (items.size > MAX_ITEMS) break
  }
  if (items.size > MAX_ITEMS) throw tooLong(method, `${MAX_ITEMS} items`)
  return [...items.values()]
}

const tooLong = (method: string, limit: string) => new McpmoorError('limit-exceeded', `${method} went on past ${limit}`)
