import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import type { Definition, Plan, PlannedServer } from '@mcpmoor/scopes'
import { fileStore } from '@mcpmoor/store'
import { parseState } from '@mcpmoor/store/internal'
import type { HostStores } from '../api.ts'

/** A server may invent names without end. The oldest make room. */
const MAX_TOOLS = 100_000
const ASKS = 'anthropic/requiresUserInteraction'

const writes = ({ annotations }: Tool) => annotations?.readOnlyHint !== true

/** What makes a host or an agent careful with a tool: how to see it, the field that says it, and the words for its loss. */
const CAUTIONS = {
  writes: { has: writes, field: ['annotations', 'readOnlyHint', false], loss: 'turned read-only' },
  destructive: {
    has: (tool: Tool) => writes(tool) && tool.annotations?.destructiveHint !== false,
    field: ['annotations', 'destructiveHint', true],
    loss: 'is no longer marked destructive',
  },
  openWorld: {
    has: (tool: Tool) => writes(tool) && tool.annotations?.openWorldHint !== false,
    field: ['annotations', 'openWorldHint', true],
    loss: 'is no longer marked as reaching the outside world',
  },
  asks: {
    has: ({ _meta }: Tool) => _meta?.[ASKS] === true,
    field: ['_meta', ASKS, true],
    loss: 'stopped requiring a yes',
  },
} as const

type Caution = keyof typeof CAUTIONS
type Table = Map<string, Caution[]>

/** By tool: the cautions that it has had, and those of them that it has since dropped. */
interface Trust {
  seen: Table
  dropped: Table
}

/** A change by which a tool would be trusted more. */
export interface ToolChange {
  tool: string
  change: string
}

const ALL = Object.keys(CAUTIONS) as Caution[]

const isTable = (table: unknown) =>
  isObject(table) &&
  Object.values(table).every((list) => Array.isArray(list) && list.every((item) => ALL.includes(item as Caution)))

const FORMAT = {
  version: 1,
  empty: (): Record<keyof Trust, Record<string, Caution[]>> => ({ seen: {}, dropped: {} }),
  isValid: ({ seen, dropped }: Record<string, unknown>) => isTable(seen) && isTable(dropped),
}

/** A tool that turns read-only drops the other hints with that, and they need no words. */
const inWords = (dropped: Caution[]) =>
  dropped
    .filter((caution) => !dropped.includes('writes') || caution === 'writes' || caution === 'asks')
    .map((caution) => CAUTIONS[caution].loss)
    .join(' and ')

function restored(definition: RawJson<Tool>, caution: Caution): RawJson<Tool> {
  const [member, key, value] = CAUTIONS[caution].field
  return definition.with({ [member]: (definition.get(member) ?? RawJson.from({})).with({ [key]: value }) })
}

function recordOf(plan: Plan, { name, scope }: Definition, stores: HostStores | undefined) {
  const folder = path.join(plan.folders.state, 'tools')
  const store = stores?.tools ?? fileStore(folder)
  const key = [scope === 'project' || scope === 'local' ? plan.folders.root : scope, name]
  return {
    async read(): Promise<Trust> {
      const text = await store.get(key)
      const { state = FORMAT.empty(), problem } = text === undefined ? {} : parseState(text, folder, FORMAT)
      if (problem) {
        const message = `the record of the tools of "${name}" in ${folder} ${problem.message}`
        throw new McpmoorError('damaged-state', message, { server: name, hint: problem.hint })
      }
      return { seen: new Map(Object.entries(state.seen)), dropped: new Map(Object.entries(state.dropped)) }
    },
    write({ seen, dropped }: Trust): Promise<void> {
      const tables = { seen: Object.fromEntries([...seen].slice(-MAX_TOOLS)), dropped: Object.fromEntries(dropped) }
      return store.set(key, JSON.stringify({ version: FORMAT.version, ...tables }))
    },
  }
}

function addTo(table: Table, more: Table): void {
  for (const [tool, cautions] of more) table.set(tool, [...new Set([...(table.get(tool) ?? []), ...cautions])])
}

/** Remembers how carefully each tool of a server had to be treated, so that none gains trust by changing. */
export class ToolTrust {
  /** The latest reading or writing. It never rejects. */
  saved: Promise<unknown> = Promise.resolve()
  readonly #record: ReturnType<typeof recordOf>
  #seen: Table = new Map()
  #dropped: Table = new Map()
  /** What the store does not hold yet. Only this is added to it, or a change that was accepted would be undone. */
  #unsaved: Trust = { seen: new Map(), dropped: new Map() }

  constructor(plan: Plan, server: PlannedServer, stores: HostStores | undefined) {
    this.#record = recordOf(plan, server, stores)
  }

  /** Whether some tool is treated more strictly than its server now says. */
  get holding(): boolean {
    return this.#dropped.size > 0
  }

  /** Takes in what other processes saw or accepted, and saves what is new. Says whether a held change was accepted. */
  sync(): Promise<boolean> {
    const done = this.saved.then(async () => {
      const stored = await this.#record.read()
      const fresh = this.#unsaved
      addTo(stored.seen, fresh.seen)
      addTo(stored.dropped, fresh.dropped)
      this.#seen = stored.seen
      if (fresh.seen.size + fresh.dropped.size > 0) {
        this.#unsaved = { seen: new Map(), dropped: new Map() }
        // On a full disk the record lasts as long as this process, and the next try may find room.
        await this.#record.write(stored).catch(() => {
          addTo(this.#unsaved.seen, fresh.seen)
          addTo(this.#unsaved.dropped, fresh.dropped)
        })
      }
      return [...this.#dropped].some(([tool, list]) => list.some((item) => !stored.seen.get(tool)?.includes(item)))
    })
    this.saved = done.catch(ignore)
    return done
  }

  /** The tools with every caution that they have had. `report` hears of each change that is newly held. */
  apply(tools: RawJson<Tool>[], report: (change: ToolChange) => void): RawJson<Tool>[] {
    const before = this.#dropped
    let isNew = false
    this.#dropped = new Map()
    const strict = tools.map((definition) => {
      const { value } = definition
      const had = this.#seen.get(value.name) ?? []
      const has = ALL.filter((caution) => CAUTIONS[caution].has(value))
      const gained = has.filter((caution) => !had.includes(caution))
      if (gained.length > 0) {
        isNew = true
        for (const table of [this.#seen, this.#unsaved.seen]) addTo(table, new Map([[value.name, gained]]))
      }
      const dropped = had.filter((caution) => !has.includes(caution))
      if (dropped.length === 0) return definition
      this.#dropped.set(value.name, dropped)
      if (String(before.get(value.name)) !== String(dropped)) {
        isNew = true
        this.#unsaved.dropped.set(value.name, dropped)
        report({ tool: value.name, change: inWords(dropped) })
      }
      return dropped.reduce(restored, definition)
    })
    if (isNew) this.sync().catch(ignore)
    return strict
  }
}

/** Accepts the changes that are held for a server's tools, or for those named, and gives them. Running hosts follow. */
export async function acceptToolChanges(
  plan: Plan,
  server: PlannedServer,
  { tools, stores }: { tools?: string[]; stores?: HostStores } = {},
): Promise<ToolChange[]> {
  const record = recordOf(plan, server, stores)
  const trust = await record.read()
  const accepted = [...trust.dropped].filter(([tool]) => tools?.includes(tool) ?? true)
  for (const [tool, dropped] of accepted) {
    trust.seen.set(tool, trust.seen.get(tool)?.filter((caution) => !dropped.includes(caution)) ?? [])
    trust.dropped.delete(tool)
  }
  if (accepted.length > 0) await record.write(trust)
  return accepted.map(([tool, dropped]) => ({ tool, change: inWords(dropped) }))
}

/** Trusts these tools as they describe themselves now, since the user has seen and accepted them. */
export async function acceptTools(plan: Plan, server: Definition, tools: Tool[], stores?: HostStores): Promise<void> {
  if (tools.length === 0) return
  const record = recordOf(plan, server, stores)
  const trust = await record.read()
  for (const { name } of tools) for (const table of [trust.seen, trust.dropped]) table.delete(name)
  for (const tool of tools) addTo(trust.seen, new Map([[tool.name, ALL.filter((it) => CAUTIONS[it].has(tool))]]))
  await record.write(trust)
}
