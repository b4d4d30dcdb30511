// Decides which servers have an entry of their own in a client, and which it reaches through the gateway's search.
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { legalNames } from '@mcpmoor/config'
import type { PlannedServer } from '@mcpmoor/scopes'
import { areCopies, type ClientEntry, entriesOf, serverBehind, sourcesInUse, withoutCopies } from './client-entries.ts'
import type { ClientFile } from './formats/client-file.ts'
import type { ImportClient } from './formats/clients.ts'
import { GATEWAY_NAME, gatewayEntry } from './formats/gateway-entry.ts'
import { fieldsWithEffect, launchFields, ownFields, switchedOn, timeField, withoutAdded } from './formats/own-fields.ts'
import { isUsable } from './forwarded.ts'
import type { EntryRecord } from './install-records.ts'
import { type Arrangement, mayNeedSignIn, type Placement } from './placement.ts'
import { servedBy } from './serve-words.ts'

type Fields = Record<string, unknown>
type Records = Record<string, EntryRecord>

/** Notes of an import that mean that the server would not start, sign in or be confined as it was. */
const NOT_THE_SAME = /sandbox|client secret|never sent|"[^"]*(auth|header|token|environment)[^"]*" was not carried/i

export interface OwnEntryRules extends Arrangement {
  client: ImportClient
  file: string
  /** Whether every server gets its own entry. */
  forAll: boolean
  /** Whether the gateway is tied to this project. */
  pinned: boolean
  /** Why a server needs its own entry, which is or was called `entry`. */
  guardOn(server: PlannedServer, entry: string): string | undefined
  /** By server: the variables that it refers to and that nothing supplies. */
  unfilled: ReadonlyMap<string, string[]>
  /** The earlier release told users to switch imported servers off by hand. */
  switchedOffByHand: boolean
}

const isOfProject = ({ scope }: Pick<PlannedServer, 'scope'>) => scope === 'local' || scope === 'project'

/** Why an entry of the client's own cannot be replaced without loss. */
function whyKept(
  file: ClientFile,
  entry: ClientEntry,
  server: PlannedServer,
  rules: OwnEntryRules,
): string | undefined {
  const { imported, notes, name } = entry
  if (!imported) return `the client's own "${name}" is not the same as this one`
  if (server.verdict.kind !== 'ready' && !isUsable(server)) return server.verdict.reason
  if (isOfProject(imported) && !rules.pinned) return 'the client has it in every project, and mcpmoor only in this one'
  if (!file.canEdit(name)) return 'its entry is no table of its own'
  const unfilled = rules.unfilled.get(server.name) ?? []
  const lacks = (note: string) => unfilled.some((variable) => note.includes(`the variable ${variable} `))
  return notes.find((note) => NOT_THE_SAME.test(note) || lacks(note))
}

/** Edits the entries of every server, and gives the records from which they can be restored. */
export function placeOwnEntries(file: ClientFile, earlier: Records, rules: OwnEntryRules) {
  const { client, plan, options, servers, explicit } = rules
  const records = new Map(Object.entries(earlier))
  // An entry that was taken out for one project's server comes back once the gateway is tied to another project.
  for (const [name, { own, original, projects = [] }] of records) {
    if (own || !original || projects.length === 0 || projects.includes(plan.folders.root)) continue
    if (file.entry(name) === undefined) file.addSource(name, original)
    records.delete(name)
  }
  const inFile = entriesOf({ kind: 'user', client, file: rules.file, text: file.text }, plan, options)
  const elsewhere = sourcesInUse(client, options)
    .filter((source) => source.file !== rules.file)
    .flatMap((source) => entriesOf(source, plan, options))
  const legal = legalNames(servers.map(({ name }) => name))
  // Variables that the user gave the gateway are meant for the servers behind it.
  const { env, environment, env_vars } = launchFields(file.entry(GATEWAY_NAME))
  const inherited = client === 'opencode' ? { environment } : client === 'codex' ? { env, env_vars } : { env }

  const projectsOf = (server: PlannedServer, record?: EntryRecord) =>
    [server, ...server.shadows].every(isOfProject)
      ? [...new Set([...(record?.projects ?? []), plan.folders.root])]
      : undefined

  function write(name: string, server: PlannedServer, fields: Fields): void {
    const record = records.get(name)
    const off = server.entry.disabled === true
    const given = withoutAdded(record?.off && !off ? switchedOn(fields) : fields, record?.added)
    const added = Object.fromEntries(
      Object.entries(timeField(client, server.entry.timeout)).filter(([key]) => !(key in given)),
    )
    const projects = projectsOf(server, record)
    file.set(name, gatewayEntry(client, rules.launchFor(server.name), { ...given, ...added }))
    records.set(name, { server: server.name, original: record?.original, own: true, added, projects, off })
  }

  function replace({ name }: ClientEntry, server: PlannedServer): Placement {
    const written = ownFields(file.entry(name))
    const fields = rules.switchedOffByHand && !server.entry.disabled ? switchedOn(written) : written
    const [field] = fieldsWithEffect(client, fields)
    const copy = servers.find((other) => areCopies(other, server))
    const inEntry = field ? `its entry has "${field}"` : copy && `"${copy.name}" is the same server with other limits`
    const reason = rules.forAll ? undefined : (inEntry ?? rules.guardOn(server, name))
    const own = rules.forAll || reason !== undefined
    records.set(name, { server: server.name, original: file.source(name), own, projects: projectsOf(server) })
    if (own) write(name, server, { ...inherited, ...fields })
    else file.set(name, undefined)
    const route = own ? 'own-entry' : 'gateway'
    return { server: server.name, route, entry: name, replaced: true, reason, mayNeedSignIn: mayNeedSignIn(server) }
  }

  function add(server: PlannedServer): Placement | undefined {
    const [known, record] = [...records].find(([, other]) => other.server === server.name) ?? []
    // An entry that the user deleted comes back only with `install`.
    if (!isUsable(server) || server.entry.disabled || (record?.own && !explicit)) return undefined
    const wanted = known ?? legal.get(server.name) ?? server.name
    const isTaken = (name: string) =>
      file.entry(name) !== undefined ||
      (name !== known && records.has(name)) ||
      name === GATEWAY_NAME ||
      elsewhere.some((other) => other.name === name)
    let name = wanted
    for (let suffix = 2; isTaken(name); suffix++) name = `${wanted}-${suffix}`
    const reason = rules.forAll ? undefined : rules.guardOn(server, name)
    if (!rules.forAll && !reason) {
      if (record?.own) records.set(name, { ...record, own: false })
      return { server: server.name, route: 'gateway' }
    }
    write(name, server, { ...inherited, ...ownFields(record?.original && file.parseSource(wanted, record.original)) })
    return { server: server.name, route: 'own-entry', entry: name, reason }
  }

  function place(server: PlannedServer): Placement | undefined {
    const isIts = (entry: ClientEntry) => serverBehind(entry) === server.name
    const held = inFile.filter(isIts)
    const entry = held.find(({ serves }) => serves) ?? held.find(({ imported }) => imported) ?? held[0]
    if (entry?.serves) {
      write(entry.name, server, file.entry(entry.name) as Fields)
      return { server: server.name, route: 'own-entry', entry: entry.name }
    }
    const other = elsewhere.find((one) => isIts(one) || one.name === entry?.name)
    if (other)
      return { server: server.name, route: 'direct', entry: other.name, reason: `${other.file} has an entry for it` }
    if (!entry) return add(server)
    const reason = whyKept(file, entry, server, rules)
    if (reason || !rules.adopts(server.name)) return { server: server.name, route: 'direct', entry: entry.name, reason }
    return replace(entry, server)
  }

  // While a file cannot be read, its servers are not known to be gone.
  const mayBeThere = (name: string) =>
    plan.unreadable.length > 0 || plan.diagnostics.some(({ server }) => server === name)
  // A server that this command is not about may have been added by another since the plan was made.
  const isGone = (name: string) =>
    rules.adopts(name) && !servers.some((server) => server.name === name) && !mayBeThere(name)
  for (const [name, record] of records)
    if (!record.own && isGone(record.server)) records.set(name, { ...record, projects: [] })
  for (const { name, serves } of inFile) {
    if (!serves || !isGone(serves)) continue
    const record = records.get(name) ?? { server: serves, own: true }
    // A server that is removed from a project that has moved is still on record under the old folder.
    const projects =
      record.projects?.filter((project) => project !== plan.folders.root && (explicit || existsSync(project))) ?? []
    if (projects.length === 0) file.set(name, undefined)
    if (projects.length === 0 && !record.original) records.delete(name)
    else records.set(name, { ...record, own: projects.length > 0, projects })
  }
  const held = new Set([...inFile, ...elsewhere].map(serverBehind))
  const placements = withoutCopies(servers, held).flatMap((server) => place(server) ?? [])
  return { placements, entries: Object.fromEntries(records) }
}

/** Brings back the client's entries, with what the user has changed in their own fields since. */
export function restoreEntries(file: ClientFile, records: Records): void {
  for (const name of new Set([...file.names, ...Object.keys(records)])) {
    const { original, own, added } = (Object.hasOwn(records, name) && records[name]) || {}
    const current = file.entry(name)
    if (current === undefined) {
      if (original && !own) file.addSource(name, original)
      continue
    }
    if (name === GATEWAY_NAME || !servedBy(current)) continue
    const before = original && file.parseSource(name, original)
    const fields = withoutAdded(ownFields(current), added)
    if (!original) file.set(name, undefined)
    else if (isDeepStrictEqual(fields, ownFields(before))) file.addSource(name, original)
    else file.addSource(name, original, { ...launchFields(before), ...fields })
  }
}
