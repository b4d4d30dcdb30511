import { entryStrings, fieldName, shownEndpoint, shownEntry } from '@mcpmoor/config'
import type { Diagnostic } from '@mcpmoor/diagnostics'
import { expand, foreignReferences } from '@mcpmoor/env'
import { asArgument } from './approval.ts'
import { contextOf, declaringFolder, lookupFor } from './context.ts'
import { helperNeedsTrust } from './helper.ts'
import type { Definition, Plan, PlannedServer } from './plan.ts'
import { endpointKey, targetOf } from './target.ts'

type Note = Pick<Diagnostic, 'code' | 'message' | 'hint' | 'field'> & { severity?: 'debug' }

function missingHint({ name }: Definition, variable: string): string {
  if (variable.startsWith('user_config.')) return 'set it under "pluginConfigs" in your own settings.json'
  if (variable === 'CLAUDE_PROJECT_DIR') return 'outside a plugin, write ${CLAUDE_PROJECT_DIR:-.}'
  return `set it, write \${${variable}:-default}, or run "mcpmoor secret set ${asArgument(name)} ${variable}"`
}

function* referenceNotes(plan: Plan, server: Definition): Generator<Note> {
  const withheld = new Set<string>()
  const lookup = lookupFor(plan, server, { onWithheld: (variable) => withheld.add(variable) })
  const named = new Set<string>()
  // A literal password may look like a reference, so foreign syntax is looked for in the masked entry.
  let shown: ReturnType<typeof entryStrings> | undefined
  for (const [index, [path, text]] of entryStrings(server.entry).entries()) {
    const field = fieldName(path)
    const ownPath = field === 'cwd' || field === 'envFile'
    const masked =
      foreignReferences(text).length > 0 ? (shown ??= entryStrings(shownEntry(server.entry)))[index]?.[1] : ''
    for (const { written, ours } of foreignReferences(masked ?? '')) {
      if ((ownPath && written === '~') || named.has(written)) continue
      named.add(written)
      yield {
        code: 'foreign-syntax',
        field,
        message: `has ${written} in ${field}, which is not expanded`,
        hint: `write ${ours}`,
      }
    }
    for (const variable of expand(text, lookup).missing) {
      if (named.has(`\${${variable}}`)) continue
      named.add(`\${${variable}}`)
      const message = `needs the variable ${variable}, which is not set`
      yield { code: 'missing-variable', field, message, hint: missingHint(server, variable) }
    }
  }
  for (const variable of withheld) {
    const message = `gets an empty ${variable}: this credential is never expanded toward a remote server`
    yield { severity: 'debug', code: 'withheld-credential', message, hint: 'copy it to a variable of another name' }
  }
}

function* conflictNotes(server: PlannedServer): Generator<Note> {
  const endpoint = ({ entry }: Definition) => endpointKey(targetOf(entry, () => undefined))
  // Replacing a server from the command line or by policy is done on purpose.
  const isKept = ({ scope }: Definition) => scope === 'local' || scope === 'project' || scope === 'user'
  for (const other of isKept(server) ? server.shadows.filter(isKept) : []) {
    if (endpoint(other) === endpoint(server)) continue
    const apart = other.scope === server.scope
    const [used, hidden] = [server, other].map(
      ({ entry, scope, file }) => `${shownEndpoint(entry)} (${apart ? file : scope})`,
    )
    const command = `mcpmoor remove ${asArgument(other.name)} -s ${other.scope}`
    const hint = apart ? 'rename one to keep both' : `to drop the second, run "${command}"`
    yield { code: 'conflicting-scopes', message: `is ${used}, which hides ${hidden}`, hint }
  }
}

function* helperNotes(plan: Plan, server: PlannedServer): Generator<Note> {
  const { entry } = server
  if (entry.type === 'stdio' || !entry.headersHelper || !helperNeedsTrust(server) || contextOf(server).trusted) return
  const folder = declaringFolder(server, plan.folders)
  const command = folder === plan.folders.root ? 'mcpmoor trust' : `mcpmoor trust --project ${asArgument(folder)}`
  const message = `uses only its static headers: headersHelper not run, because ${folder} is not trusted`
  yield { code: 'helper-not-run', field: 'headersHelper', message, hint: `run "${command}"` }
}

/** What a person should know about one server of a plan. */
export function serverWarnings(plan: Plan, server: PlannedServer): Diagnostic[] {
  const { name, file, line, verdict } = server
  const notes = [...conflictNotes(server)]
  if (verdict.kind === 'ready' || verdict.kind === 'pending') {
    notes.push(...referenceNotes(plan, server), ...helperNotes(plan, server))
  }
  return notes.map((note) => {
    return {
      severity: 'warning',
      ...note,
      message: `${JSON.stringify(name)} ${note.message}`,
      file,
      line,
      server: name,
    }
  })
}
