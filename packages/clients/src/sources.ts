import path from 'node:path'
import { IMPORT_CLIENTS, type ImportClient } from './formats/clients.ts'
import type { OuterFiles } from './formats/outer-rules.ts'
import type { Diagnostic } from '@mcpmoor/diagnostics'
import { readText } from '@mcpmoor/store'
import { foldersUpward, isInside, namesIn, realPath } from '@mcpmoor/store/internal'
import { clientOfPath, projectFilesOf, userFilesOf } from './client-files.ts'
import type { PlanOptions } from '@mcpmoor/loader'
import { findPlaces } from '@mcpmoor/loader/internal'

/** A text to import servers from. */
export interface Source extends OuterFiles {
  /** `user`: a client's file for all projects. `repository`: one that came with a project. `given`: any other. */
  kind: 'user' | 'repository' | 'given'
  client?: ImportClient
  file?: string
  /** The folder that a repository's file configures. */
  folder?: string
  /** The user named this very file, as with `--mcp-config`. */
  named?: boolean
  text?: string
  problem?: Diagnostic
}

/** A file of a known client. */
export type ClientSource = Source & { client: ImportClient }

function geminiFiles(client: ImportClient | undefined, options: PlanOptions): OuterFiles {
  const [settings] = client === 'gemini' ? userFilesOf(client, options) : []
  if (!settings) return {}
  const textOf = (...names: string[]) => readText(path.join(path.dirname(settings), ...names)).text
  const policies = namesIn(path.join(path.dirname(settings), 'policies')).filter((name) => name.endsWith('.toml'))
  return {
    switches: textOf('mcp-server-enablement.json'),
    policies: policies.flatMap((name) => textOf('policies', name) ?? []),
  }
}

/** The files that a client reads here, the user's own first, and every place that was looked at. */
export function clientSources(
  client: ImportClient,
  options: PlanOptions,
): { sources: ClientSource[]; looked: string[] } {
  const { launch, top } = findPlaces(options).folders
  const own = userFilesOf(client, options).map((file) => ({ kind: 'user' as const, file }))
  const shared = foldersUpward(launch)
    .filter((folder) => isInside(top, folder))
    .flatMap((folder) => projectFilesOf(client, folder).map((file) => ({ kind: 'repository' as const, file, folder })))
    .filter(({ file }) => !own.some((other) => realPath(other.file) === realPath(file)))
  const places = [...own, ...shared]
  const beside = geminiFiles(client, options)
  const hasRules = client === 'gemini' || client === 'opencode'
  const settings = hasRules && shared.length > 0 ? own.flatMap(({ file }) => readText(file).text ?? []) : undefined
  const sources = places.map((place) => ({
    ...place,
    client,
    ...beside,
    ...(place.kind === 'repository' && { settings }),
    ...readText(place.file),
  }))
  return {
    sources: sources.filter(({ text, problem }) => text !== undefined || problem),
    looked: places.map(({ file }) => file),
  }
}

/** A file that the user names. Where it lies tells whose it is, and in which client's syntax. */
export function fileSource(file: string, text: string, options: PlanOptions): Source {
  const owner = IMPORT_CLIENTS.find((client) =>
    userFilesOf(client, options).some((own) => realPath(own) === realPath(file)),
  )
  if (owner) return { kind: 'user', client: owner, file, text, ...geminiFiles(owner, options) }
  const inProject = path.basename(file) === '.mcp.json' ? { folder: path.dirname(file) } : clientOfPath(file)
  return { kind: inProject ? 'repository' : 'given', ...inProject, file, text, named: true }
}

export const blockSource = (text: string): Source => ({ kind: 'given', text })
