// Which entry of a client reaches which server of ours.
import { isDeepStrictEqual } from 'node:util'
import type { Entry } from '@mcpmoor/config'
import type { PlanOptions } from '@mcpmoor/loader'
import type { Definition, Plan, PlannedServer } from '@mcpmoor/scopes'
import { fileToInstallIn } from './client-files.ts'
import { tryClientFile } from './formats/client-file.ts'
import type { ImportClient } from './formats/clients.ts'
import { launchFields } from './formats/own-fields.ts'
import { withoutEmpty } from './formats/fields.ts'
import { servedBy } from './serve-words.ts'
import { serversOf } from './source-servers.ts'
import { clientSources, type ClientSource } from './sources.ts'

export interface ClientEntry {
  name: string
  file?: string
  /** The server that it runs through the gateway, for an entry that `install` wrote. */
  serves?: string
  /** The definition of ours that starts the same server, for an entry of the client's own. */
  imported?: Definition
  /** What an import of it cannot carry. */
  notes: string[]
}

const sameLaunch = (one: Entry, other: Entry) =>
  isDeepStrictEqual(withoutEmpty(launchFields(one)), withoutEmpty(launchFields(other)))

export const withoutSuffix = (name: string): string => name.replace(/_\d+$/, '')

/** Two clients may have had one server with different limits, which an import keeps as `NAME` and `NAME_1`. */
export const areCopies = (one: Definition, other: Definition): boolean =>
  one.name !== other.name &&
  withoutSuffix(one.name) === withoutSuffix(other.name) &&
  sameLaunch(one.entry, other.entry) &&
  !isDeepStrictEqual(one.entry, other.entry)

/** Of such copies, a client gets those that it has an entry for, or else the first that may run. */
export function withoutCopies(servers: PlannedServer[], held: ReadonlySet<string>): PlannedServer[] {
  const suffixed = new Set(servers.flatMap(({ name }) => (withoutSuffix(name) === name ? [] : withoutSuffix(name))))
  return servers.filter((server) => {
    if (held.has(server.name) || !suffixed.has(withoutSuffix(server.name))) return true
    const copies = servers.filter((other) => other === server || areCopies(other, server))
    const chosen = copies.find(({ name }) => held.has(name)) ?? copies.find(({ verdict }) => verdict.kind === 'ready')
    return (chosen ?? server) === server
  })
}

/** The entries of one file that start or reach a server. */
export function entriesOf(source: ClientSource, plan: Plan, { env }: PlanOptions): ClientEntry[] {
  const file = tryClientFile(source.client, source.text)
  const scopes = source.kind === 'user' ? (['user'] as const) : (['local', 'project', 'user'] as const)
  const readings = scopes.map((scope) => serversOf(source, scope, { folders: plan.folders, env }).servers)
  const definitions = plan.servers.flatMap((server) => [server, ...server.shadows])
  const servers = (readings[0] ?? []).filter(({ entry }) => entry)
  // One entry under two names is there twice on purpose, so each definition is matched once.
  const taken = new Set(servers.map(({ name }) => name))

  return servers.map(({ name, notes }) => {
    const serves = servedBy(file?.entry(name))
    const entries = serves ? [] : readings.flat().flatMap((server) => (server.name === name && server.entry) || [])
    const twins = definitions.filter(
      (twin) => (twin.name === name || !taken.has(twin.name)) && entries.some((entry) => sameLaunch(entry, twin.entry)),
    )
    const isExact = (twin: Definition) =>
      entries.some((entry) => isDeepStrictEqual(withoutEmpty({ ...entry }), withoutEmpty({ ...twin.entry })))
    const named = twins.filter((twin) => twin.name === name || withoutSuffix(twin.name) === name)
    const matches = [named.filter(isExact), named, twins].find((some) => some.length > 0) ?? []
    const imported = matches.find(({ scope }) => scope === 'user') ?? matches[0]
    if (imported) taken.add(imported.name)
    return { name, file: source.file, serves, imported, notes }
  })
}

/** The files that a client reads together here. Other profiles and older locations are not among them. */
export function sourcesInUse(client: ImportClient, options: PlanOptions): ClientSource[] {
  const installed = fileToInstallIn(client, options)
  const { sources } = clientSources(client, options)
  return sources.filter(({ kind, file }) => kind === 'repository' || file === installed || client === 'opencode')
}

/** The server of ours whose tools the client has through this entry. A shared name counts as the same server. */
export const serverBehind = ({ serves, imported, name }: ClientEntry): string => serves ?? imported?.name ?? name
