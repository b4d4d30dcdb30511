import { type Entry, shownEndpoint, shownEntry } from '@mcpmoor/config'
import { entryStrings, fieldName } from '@mcpmoor/config/internal'
import type { Advice, Diagnostic } from '@mcpmoor/diagnostics'
import { expand, foreignReferences } from '@mcpmoor/env'
import { declaringFolder, envFileOf, lookupFor } from './context.ts'
import { helperNeedsTrust } from './helper.ts'
import type { Definition, Plan, PlannedServer } from './plan.ts'
import { endpointKey, targetOf } from './target.ts'

type Note = Pick<Diagnostic, 'code' | 'message' | 'hint' | 'remedy' | 'field'> & { severity?: 'debug' }

function missingAdvice({ name }: Definition, variable: string): Advice {
  if (variable.startsWith('user_config.')) return { hint: 'set it under "pluginConfigs" in your own settings.json' }
  if (variable === 'CLAUDE_PROJECT_DIR') return { hint: 'outside a plugin, write ${CLAUDE_PROJECT_DIR:-.}' }
  return {
    hint: `set it, write \${${variable}:-default}, or store it as a secret`,
    remedy: { action: 'set-secret', server: name, variable },
  }
}

const SHELL = /(^|[\\/])((ba|da|a|z|k|fi|pw)?sh|cmd|powershell)(\.exe)?$/i
/** The fields in which a leading `~` is the home folder. */
const OWN_PATH = /^(cwd|envFile|roots|sandbox|oauth\.privateKeyFile)/

function checkedStrings(entry: Entry): ReturnType<typeof entryStrings> {
  const helper = entry.type !== 'stdio' && entry.headersHelper
  return helper ? [...entryStrings(entry), [['headersHelper'], helper]] : entryStrings(entry)
}

/** The references in one string of an entry that nothing will fill. One that may be a secret is not quoted. */
function unexpanded(entry: Entry, path: (string | number)[], text: string): { written?: string; hint: string }[] {
  const words = entry.type === 'stdio' && path[0] === 'args' ? [entry.command, ...(entry.args ?? [])] : []
  const forShell = path[0] === 'headersHelper' || words.slice(0, Number(path[1]) + 1).some((word) => SHELL.test(word))
  const found = foreignReferences(text, { forShell })
  if (found.length === 0) return []
  const shown = checkedStrings(shownEntry(entry)).find(([other]) => fieldName(other) === fieldName(path))?.[1] ?? ''
  return found.flatMap(({ written, ours }) => {
    if (written === '~' && OWN_PATH.test(fieldName(path))) return []
    if (shown.includes(written)) return { written, hint: `write ${ours}` }
    // A password may hold a `$` or `%` by chance, but hardly braces around a word as well.
    return /[{(]/.test(written) || text.endsWith(` ${written}`) || text === written ? { hint: 'write ${NAME}' } : []
  })
}

function* referenceNotes(plan: Plan, server: Definition): Generator<Note> {
  const withheld = new Set<string>()
  const lookup = lookupFor(plan, server, { onWithheld: (variable) => withheld.add(variable) })
  const named = new Set<string>()
  for (const [path, text] of checkedStrings(server.entry)) {
    const field = fieldName(path)
    for (const { written, hint } of unexpanded(server.entry, path, text)) {
      if (named.has(written ?? field)) continue
      named.add(written ?? field)
      const message = `has ${written ?? 'a reference'} in ${field}, which is not expanded`
      yield { code: 'foreign-syntax', field, message, hint }
    }
    // The helper's shell fills its variables, and may set them first.
    if (field === 'headersHelper') continue
    for (const variable of expand(text, lookup).missing) {
      if (named.has(`\${${variable}}`)) continue
      named.add(`\${${variable}}`)
      const message = `needs the variable ${variable}, which is not set`
      yield { code: 'missing-variable', field, message, ...missingAdvice(server, variable) }
    }
  }
  for (const [variable, value] of Object.entries(envFileOf(plan, server))) {
    if (!/\$\{[A-Za-z_][^{}]*\}|^\$[A-Z_][A-Z\d_]+(\/|$)/.test(value)) continue
    const message = `has a reference in ${variable} of its envFile, which is not expanded`
    yield { code: 'foreign-syntax', field: 'envFile', message, hint: `set ${variable} in "env" instead` }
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
    const advice: Advice = apart
      ? { hint: 'rename one to keep both' }
      : {
          hint: 'drop the second if you do not need it',
          remedy: { action: 'remove', server: other.name, scopes: [other.scope] },
        }
    yield { code: 'conflicting-scopes', message: `is ${used}, which hides ${hidden}`, ...advice }
  }
}

function* helperNotes(plan: Plan, server: PlannedServer): Generator<Note> {
  const { entry } = server
  if (entry.type === 'stdio' || !entry.headersHelper || !helperNeedsTrust(server) || server.trusted) return
  const folder = declaringFolder(server, plan.folders)
  const remedy = { action: 'trust', ...(folder !== plan.folders.root && { folder }) } as const
  const message = `uses only its static headers: headersHelper not run, because ${folder} is not trusted`
  yield { code: 'helper-not-run', field: 'headersHelper', message, hint: 'trust that folder', remedy }
}

/** Claude Code reads the same entry, and ignores its sandbox and its lock. */
function* claudeCodeNotes({ folders }: Plan, { entry, lock, scope, standIn }: PlannedServer): Generator<Note> {
  const ignored = [entry.type === 'stdio' && entry.sandbox && 'sandbox', lock && 'lock'].filter(Boolean)
  if (ignored.length === 0 || standIn || scope === 'flag' || scope === 'connector') return
  const advice: Advice = ['user', 'local', 'project'].includes(scope)
    ? { hint: 'have Claude Code reach it through mcpmoor', remedy: { action: 'install', client: 'claude-code' } }
    : { hint: 'switch it off in Claude Code' }
  const message = `would be started by Claude Code without its ${ignored.join(' and its ')}`
  // Its first run would start the entry at once. Of a lock alone, `lock` and `approve` have told by then.
  const isQuiet = !folders.config && !ignored.includes('sandbox')
  yield { code: 'claude-code-direct', message, ...advice, ...(isQuiet && { severity: 'debug' }) }
}

/** What a person should know about one server of a plan. */
export function serverWarnings(plan: Plan, server: PlannedServer): Diagnostic[] {
  const { name, file, line, verdict } = server
  const notes = [...conflictNotes(server)]
  if (verdict.kind === 'ready' || verdict.kind === 'pending') {
    notes.push(...referenceNotes(plan, server), ...helperNotes(plan, server), ...claudeCodeNotes(plan, server))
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
