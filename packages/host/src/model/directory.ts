import type { Tool } from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { type AdaptOptions, adaptTool, nameTools, type ToolNames } from '@mcpmoor/tool-schema'
import type { SearchableTool } from '@mcpmoor/tool-search'
import type { Host, Listed } from '../api.ts'
import { definitionMask } from '../masked-lists.ts'

/** The names of tools that are gone stay reserved, up to this many: a server may invent new ones without end. */
const MAX_FORMER_NAMES = 300_000

/** A tool as a model meets it. */
export interface ModelTool extends SearchableTool {
  /** The definition as the server listed it. */
  listedText: string
  /** Adapted, and still under the server's own name. */
  definition: RawJson<Tool>
  restoreArguments: (args: RawJson) => RawJson
  readOnly: boolean
  alwaysLoad: boolean
  maxChars: unknown
}

export interface Directory {
  tools: ModelTool[]
  /** Each tool under every name by which it can be called. Names are looked up, never split. */
  byName: Map<string, ModelTool>
  leftOut: { name: string; server: string; reason: string }[]
}

/** Whether a tool is only for the page of its server's MCP app. A model must not learn of it. */
export function isAppOnly({ definition }: Listed<Tool>): boolean {
  const ui = definition.value._meta?.ui
  return isObject(ui) && Array.isArray(ui.visibility) && !ui.visibility.includes('model')
}

/** How a sole server's tools are listed. `bare` keeps the prefix on a name that is ours, or that an API would refuse. */
type Naming = 'prefixed' | 'bare' | 'unchanged'

/** What was made of one definition: a tool, or the reason why there is none. */
interface Row {
  text: string
  names: ToolNames
  /** Every name by which it can be called. */
  callable: string[]
  made: ModelTool | Directory['leftOut'][number]
}

/** For the users of a gateway: by definition, the rows that were made of it under each name and setting. */
const sharedRows = new WeakMap<RawJson<Tool>, Map<string, Row>>()

/** One server's part of the directory. */
interface Section extends Pick<Directory, 'tools' | 'leftOut'> {
  listed: readonly Listed<Tool>[]
  alwaysLoad: boolean
  sole: boolean
  mask?: ReturnType<typeof definitionMask>
  rows: Map<string, Row>
}

/**
 * Gives a function that makes the directory of the tools known at that moment. Names stay the same from call to call,
 * and so does the object of a tool that has not changed. All the directories share one `byName`.
 */
export function directoryMaker(
  host: Host,
  options: AdaptOptions,
  naming: Naming,
  reserved: string[],
): (toolsOf: (server: string) => readonly Listed<Tool>[]) => Directory {
  const history = new Map<string, ToolNames>()
  const byName = new Map<string, ModelTool>()
  let sections = new Map<string, Section>()

  function makeRow({ server, definition }: Listed<Tool>, names: ToolNames, section: Section): Row {
    const [{ text }, { alwaysLoad, sole }] = [definition, section]
    const adapted = adaptTool((section.mask ??= definitionMask(host, server, 'model'))(definition), options)
    if (!adapted.ok) return { text, names, callable: [], made: { name: names.short, server, reason: adapted.reason } }
    const { name: tool, _meta, annotations } = definition.value
    const { title, description, inputSchema } = adapted.definition.value
    // With one server, a tool's own name can mean nothing else.
    const unchanged = sole && naming === 'unchanged'
    const bare = unchanged || (sole && !reserved.includes(tool) && !tool.includes('__'))
    const made: ModelTool = {
      name: unchanged || (bare && naming === 'bare' && /^[\w-]{1,64}$/.test(tool)) ? tool : names.short,
      qualified: names.qualified,
      server,
      tool,
      title,
      description,
      inputSchema,
      listedText: text,
      definition: adapted.definition,
      restoreArguments: adapted.restoreArguments,
      readOnly: annotations?.readOnlyHint === true,
      alwaysLoad: alwaysLoad || _meta?.['anthropic/alwaysLoad'] === true,
      maxChars: _meta?.['anthropic/maxResultSizeChars'],
    }
    return { text, names, callable: [names.short, names.qualified, ...(bare ? [tool] : [])], made }
  }

  function sharedRow(listed: Listed<Tool>, names: ToolNames, section: Section): Row {
    const key = JSON.stringify([listed.server, names, section.alwaysLoad, section.sole, naming, options])
    const rows = sharedRows.get(listed.definition) ?? new Map<string, Row>()
    const row = rows.get(key) ?? makeRow(listed, names, section)
    sharedRows.set(listed.definition, rows.set(key, row))
    return row
  }

  /** Fills a new section, taking over the rows of `before` whose definitions are the same. */
  function fill(section: Section, before: Section | undefined, servers: string[]): Section {
    const { rows } = section
    const listed = section.listed.filter((tool) => !isAppOnly(tool))
    const unchanged = ({ definition }: Listed<Tool>) => {
      const row = before?.rows.get(definition.value.name)
      return row?.text === definition.text ? row : undefined
    }
    const kept = listed.map(unchanged)
    const ids = listed
      .filter((_, at) => !kept[at])
      .map(({ server, definition }) => ({ server, tool: definition.value.name }))
    const isChange = kept.some(Boolean)
    const names = (ids.length > 0 ? nameTools(ids, { servers, history }) : []).values()
    listed.forEach(({ server, definition }, at) => {
      let row = kept[at]
      if (!row) {
        // The text is a slice of the whole list's. Without a copy, each change would keep one more list in memory.
        const own = isChange ? RawJson.parse<Tool>(structuredClone(definition.text)) : definition
        const make = host.plan.user === undefined ? makeRow : sharedRow
        row = make({ server, definition: own }, names.next().value as ToolNames, section)
        // One tool's own name may be another's prefixed one. The listed name wins.
        for (const name of row.callable) {
          const holder = byName.get(name)
          if (holder?.name !== name || row.made.name === name) byName.set(name, row.made as ModelTool)
        }
      }
      rows.set(definition.value.name, row)
      if ('reason' in row.made) section.leftOut.push(row.made)
      else section.tools.push(row.made)
    })
    return section
  }

  return (toolsOf) => {
    const statuses = host.statuses()
    const servers = statuses.map(({ name }) => name)
    const former = sections
    sections = new Map()
    for (const { name, planned } of statuses) {
      const [listed, alwaysLoad, sole] = [toolsOf(name), planned?.entry.alwaysLoad === true, servers.length === 1]
      let before = former.get(name)
      if (before?.alwaysLoad !== alwaysLoad || before.sole !== sole) before = undefined
      const section: Section = { listed, alwaysLoad, sole, rows: new Map(), tools: [], leftOut: [] }
      sections.set(name, before?.listed === listed ? before : fill(section, before, servers))
    }
    for (const [server, { rows }] of former) {
      const now = sections.get(server)?.rows
      if (now === rows) continue
      for (const [tool, row] of rows) {
        if (now?.get(tool) !== row)
          for (const name of row.callable) if (byName.get(name) === row.made) byName.delete(name)
      }
    }
    const all = [...sections.values()]
    if (history.size > 2 * byName.size + MAX_FORMER_NAMES) {
      const current = new Set(all.flatMap(({ rows }) => [...rows.values()].map(({ names }) => names.short)))
      for (const [key, names] of history) if (!current.has(names.short)) history.delete(key)
    }
    const tools = ([] as ModelTool[]).concat(...all.map((section) => section.tools))
    return { tools, byName, leftOut: all.flatMap(({ leftOut }) => leftOut) }
  }
}
