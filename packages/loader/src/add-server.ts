import { existsSync } from 'node:fs'
import path from 'node:path'
import { checkEntry, checkName, type Entry, literalSecrets, parseEntry } from '@mcpmoor/config'
import { definitionIn, entryWarnings, valueAt, writeStandIn } from '@mcpmoor/config/internal'
import { type Diagnostic, McpmoorError } from '@mcpmoor/diagnostics'
import type { RawJson } from '@mcpmoor/raw-json'
import {
  approvalDigest,
  type Definition,
  type Folders,
  makePlan,
  type PlannedServer,
  type Snapshot,
} from '@mcpmoor/scopes'
import { editJson } from '@mcpmoor/store'
import { isInside, realPath } from '@mcpmoor/store/internal'
import { saveChoices } from './approve.ts'
import { choicesFile } from './choices-file.ts'
import { checkScope, startEditing, type WritableScope } from './editing.ts'
import type { PlanOptions } from './options.ts'
import { projectFiles } from './server-files.ts'
import { recordKeys } from './user-file.ts'

export interface AddRequest {
  name: string
  entry: Entry
  /** The JSON that `entry` was read from. With it, long numbers are written with all their digits. */
  source?: RawJson
  /** `local` by default. */
  scope?: WritableScope
  replace?: boolean
  /** Lets a literal secret go into the shared `.mcp.json`. */
  allowSecrets?: boolean
  /** Leaves a project's entry pending, for one that the user did not write. */
  unapproved?: boolean
  /** Writes it in a form that Claude Code, which reads the same file, does not start. A sandboxed one always is. */
  hidden?: boolean
  /** Makes every check, and writes nothing. */
  dryRun?: boolean
}

export interface Added {
  name: string
  scope: WritableScope
  file: string
  /** As written, so print `shownEntry()` of it. */
  entry: Entry
  /** It was written in a form that Claude Code does not start. */
  standIn?: true
  replaced: boolean
  /** The entry that it replaced, if that was a valid one. */
  previous?: Entry
  /** The scope of another definition that is used in its place. */
  hiddenBy?: Definition['scope']
  /** Whether it may start now. */
  verdict: PlannedServer['verdict']
  warnings: Diagnostic[]
  /** The working folder now, and the one that a program runs in. That of a user's server follows the first. */
  folders: { launch: string; base?: string }
}

/** The entry holds a literal secret, and was meant for the shared `.mcp.json`. */
export class SharedSecretError extends McpmoorError {
  constructor(server: string, fields: string[]) {
    const subject = `${fields.join(', ')} ${fields.length > 1 ? 'hold secrets' : 'holds a secret'}`
    super('usage', `${subject}, and .mcp.json is shared; nothing was saved`, {
      hint: 'write a reference such as ${API_TOKEN} in single quotes, or keep the secret out of the shared file',
      remedy: { action: 'store-secrets' },
      server,
    })
  }
}

/** The nearest `.mcp.json` inside the checkout, else a new one at its top. */
function sharedFile(folders: Folders): string {
  const nearest = projectFiles(folders).find((file) => isInside(folders.top, file) && existsSync(file))
  return nearest ?? path.join(folders.top, '.mcp.json')
}

function withExactNumbers(entry: Entry, source: RawJson | undefined): Record<string, unknown> {
  const rounded = (source?.entries() ?? []).filter(([key, written]) => {
    return /\d{16}/.test(written.text) && JSON.stringify(written.value) === JSON.stringify(Reflect.get(entry, key))
  })
  return { ...entry, ...Object.fromEntries(rounded) }
}

/** The plan as it would be with `added` in it, and approved. */
function planWith(snapshot: Snapshot, added: Definition & { file: string }, others: Definition[]) {
  const { name, file } = added
  const approved = added.scope === 'project' ? approvalDigest(added, snapshot.realPaths?.[file] ?? file) : undefined
  const choices = [...(snapshot.choices ?? []), { file, name, approved }]
  return makePlan({ ...snapshot, definitions: [added, ...others], choices, diagnostics: [] })
}

/** Writes a server to one scope. What it adds to a project is approved, since the user has just typed it. */
export async function addServer(options: PlanOptions, request: AddRequest): Promise<Added> {
  const { name, replace, allowSecrets, dryRun } = request
  const scope = checkScope(request.scope ?? 'local')
  checkName(name)
  const entry = checkEntry(request.entry, name)
  const secrets = scope === 'project' && !allowSecrets ? literalSecrets(entry) : []
  if (secrets.length > 0) throw new SharedSecretError(name, secrets)

  const { snapshot, userFile, waitMs } = await startEditing(options)
  const file = scope === 'project' ? sharedFile(snapshot.folders) : userFile
  const hidden = request.hidden || (entry.type === 'stdio' && Boolean(entry.sandbox))
  const added = { name, scope, file, entry, ...(hidden && ({ standIn: true } as const)) }
  // A policy that cannot be read refuses too. A user's own broken file only keeps the server from starting.
  const unknown = snapshot.unknown?.filter(({ managed }) => managed)
  const alone = planWith({ ...snapshot, unknown }, added, [])
  const { verdict } = alone.servers[0] as PlannedServer
  if (verdict.kind === 'blocked') {
    throw new McpmoorError('blocked', `"${name}" was not added: ${verdict.reason}`, {
      hint: verdict.hint,
      server: name,
    })
  }
  // Damaged approvals must stop the command before the shared file changes.
  if (scope === 'project') choicesFile(snapshot.folders.state).read()

  let old: unknown
  const changes = (value: Record<string, unknown>) => {
    const above = scope === 'local' ? ['projects', recordKeys(value, snapshot.folders.root)[0]] : []
    const place = [...above, 'mcpServers', name]
    old = definitionIn(valueAt(value, place))
    const definition = withExactNumbers(entry, request.source)
    const written = hidden ? writeStandIn({ definition, hidden: true }) : definition
    if (old === undefined || replace) return [{ path: place, value: written }]
    throw new McpmoorError('already-exists', `"${name}" already exists in the ${scope} scope (${file})`, {
      hint: 'choose another name, or replace it',
      remedy: { action: 'replace-entry' },
      server: name,
    })
  }
  await editJson(file, changes, { waitMs, dryRun, mode: scope === 'project' ? 0o666 : undefined })
  if (scope === 'project' && !dryRun && !request.unapproved)
    await saveChoices(snapshot, [{ file, name, approved: approvalDigest(added, realPath(file)) }])

  const others = snapshot.definitions.filter(
    (other) => other.name === name && (other.scope !== scope || other.file !== file),
  )
  const plan = planWith(snapshot, added, others)
  const used = plan.servers[0] as PlannedServer
  const typos = entryWarnings(entry).map(({ code, message, hint, remedy }): Diagnostic => {
    return { severity: 'warning', code, message: `"${name}" ${message}`, hint, remedy, server: name }
  })
  return {
    ...added,
    replaced: old !== undefined,
    previous: parseEntry(old).entry,
    hiddenBy: used.scope === scope ? undefined : used.scope,
    verdict: used.scope === scope ? used.verdict : verdict,
    folders: {
      launch: snapshot.folders.launch,
      base: { user: undefined, local: snapshot.folders.top, project: path.dirname(file) }[scope],
    },
    warnings: [...typos, ...plan.diagnostics.filter(({ server }) => server === name)],
  }
}
