import { isDeepStrictEqual } from 'node:util'
import { checkName, type Entry, legalNames } from '@mcpmoor/config'
import { needsGateway, runsGateway } from '@mcpmoor/config/internal'
import { withoutEmpty } from './formats/fields.ts'
import { type ClientServer } from './formats/read-servers.ts'
import { type Diagnostic, McpmoorError, type Remedy } from '@mcpmoor/diagnostics'
import { type Definition, makePlan } from '@mcpmoor/scopes'
import { type Added, addServer, type PlanOptions, SharedSecretError, type WritableScope } from '@mcpmoor/loader'
import { startEditing } from '@mcpmoor/loader/internal'
import { withoutSuffix } from './client-entries.ts'
import { serversOf } from './source-servers.ts'
import type { Source } from './sources.ts'

export interface ImportChoices {
  /** By default `user` for a client's file for all projects, and `local` for any other. */
  scope?: WritableScope
  /** New names, by the names in the sources. A name that is not legal here gets one by itself. */
  rename?: ReadonlyMap<string, string>
  /** Takes only the servers of these names. */
  only?: readonly string[]
  /** Whether the user agrees to run this server of a repository's. One that is not agreed to goes to `.mcp.json`, pending. */
  agrees?: (name: string) => boolean
  allowSecrets?: boolean
}

interface Origin {
  source: Source
  line: number
  /** Its name in the source. */
  original: string
  /** What could not be carried. */
  notes: string[]
}

/** `entry` is as written, so print `shownServer()` of the item. An `unapproved` one is saved only to a project. */
export type ImportItem = Origin &
  (
    | {
        action: 'add'
        name: string
        scope: WritableScope
        entry: Entry
        warnings: Diagnostic[]
        unapproved?: boolean
        /** Claude Code would ignore a field that limits it, so it gets the server only through the gateway. */
        hidden: boolean
        added?: Added
      }
    | { action: 'present'; name: string }
    | { action: 'gateway' }
    | { action: 'refuse'; reason: string; hint?: string; remedy?: Remedy; cause?: 'shared-secret' }
  )

type Known = Pick<Definition, 'name' | 'scope' | 'entry'>

/** `add` writes `"args": []` where an import leaves it out, and a server that was switched on since is still the same. */
function isSame(one: Entry, other: Entry): boolean {
  const essence = (entry: Entry) => withoutEmpty({ ...entry, disabled: undefined })
  return isDeepStrictEqual(essence(one), essence(other))
}

function refusal(error: unknown) {
  if (!(error instanceof McpmoorError) || !['usage', 'blocked', 'already-exists'].includes(error.code)) throw error
  const cause = error instanceof SharedSecretError ? 'shared-secret' : undefined
  return { action: 'refuse', reason: error.message, hint: error.hint, remedy: error.remedy, cause } as const
}

/** Works out what importing would do with each server. It writes nothing, and starts nothing. */
export async function planImport(
  options: PlanOptions,
  sources: readonly Source[],
  { scope: chosenScope, rename, only, agrees, allowSecrets }: ImportChoices = {},
): Promise<{ items: ImportItem[]; problems: Diagnostic[] }> {
  const { snapshot } = await startEditing({ ...options, mcpConfig: [], agent: undefined, agents: undefined })
  const plan = makePlan(snapshot)
  const unapproved = [...plan.servers, ...plan.waiting].filter(({ verdict }) =>
    ['pending', 'rejected'].includes(verdict.kind),
  )
  const known: Known[] = [...snapshot.definitions]
  const faulty = new Set(plan.diagnostics.flatMap(({ severity, server }) => (severity === 'error' && server) || []))
  const [items, problems]: [ImportItem[], Diagnostic[]] = [[], []]

  async function decide(wanted: string, entry: Entry, scope: WritableScope, siblings: string[]) {
    // An entry that came with a clone neither stands in for the user's own nor takes its name.
    const counts = (other: Known) =>
      other.scope !== 'project' || scope === 'project' || !unapproved.some(({ name }) => name === other.name)
    const rivals = known.filter(counts)
    const covers = (other: Known) => other.scope === scope || scope === 'local'
    const twins = rivals.filter((other) => covers(other) && isSame(other.entry, entry))
    // One entry under two names in a file is there twice on purpose, as for two accounts.
    const twin =
      twins.find(({ name }) => name === wanted || withoutSuffix(name) === wanted) ??
      twins.find(({ name }) => !siblings.includes(name) && !siblings.includes(withoutSuffix(name)))
    if (twin) return { action: 'present', name: twin.name } as const

    const isTaken = (name: string) =>
      faulty.has(name) ||
      (name !== wanted && siblings.includes(name)) ||
      rivals.some((other) => other.name === name && (other.scope === scope || !isSame(other.entry, entry)))
    let name = wanted
    for (let suffix = 1; isTaken(name); suffix++) name = `${wanted}_${suffix}`
    checkName(wanted)
    const { warnings } = await addServer(options, { name, entry, scope, allowSecrets, dryRun: true })
    return { action: 'add', name, scope, entry, warnings, hidden: needsGateway(entry) } as const
  }

  for (const source of sources) {
    const scope = chosenScope ?? (source.kind === 'user' ? 'user' : 'local')
    const { servers, problem } = serversOf(source, scope, snapshot)
    if (problem) problems.push({ ...problem, file: problem.file ?? '(pasted)' })
    const legal = legalNames(servers.map(({ name }) => name))
    const nameOf = ({ name }: ClientServer) => rename?.get(name) ?? legal.get(name) ?? name
    const siblings = servers.map(nameOf)
    const mayWait = source.kind === 'repository' && !source.named
    const asShared = mayWait && !chosenScope ? serversOf(source, 'project', snapshot).servers : []

    async function outcomeOf(server: ClientServer, entry: Entry) {
      const outcome = await decide(nameOf(server), entry, scope, siblings).catch(refusal)
      if (outcome.action !== 'add' || !mayWait || agrees?.(server.name)) return outcome
      const shared = asShared[servers.indexOf(server)]?.entry
      const waiting = shared && (await decide(nameOf(server), shared, 'project', siblings).catch(refusal))
      return { ...(waiting && waiting.action !== 'refuse' ? waiting : outcome), unapproved: true }
    }

    for (const server of servers.filter(({ name }) => only?.includes(name) ?? true)) {
      const { name: original, entry, faults, line, notes } = server
      const origin = { source, line, original, notes }
      if (!entry) items.push({ ...origin, action: 'refuse', reason: `it ${faults[0]?.message}`, hint: faults[0]?.hint })
      else if (runsGateway(entry)) items.push({ ...origin, action: 'gateway' })
      else {
        const outcome = await outcomeOf(server, entry)
        if (outcome.action === 'add') known.push(outcome)
        items.push({ ...origin, ...outcome })
      }
    }
  }
  return { items, problems }
}

/** Saves one server of a planned import, exactly as it was shown. Unless it is `unapproved`, it may run from then on. */
export async function applyImport(
  options: PlanOptions,
  item: ImportItem,
  { allowSecrets }: ImportChoices = {},
): Promise<ImportItem> {
  if (item.action !== 'add' || (item.unapproved && item.scope !== 'project')) return item
  const { name, entry, scope, unapproved, hidden, source, line, original, notes } = item
  try {
    return { ...item, added: await addServer(options, { name, entry, scope, allowSecrets, unapproved, hidden }) }
  } catch (error) {
    return { source, line, original, notes, ...refusal(error) }
  }
}
