import { type Entry, type OAuthSettings, rootsOf, type SandboxSettings } from '@mcpmoor/config'
import { findLiteralSecrets, inheritedSecrets, isSecretName, secretsIn } from '@mcpmoor/config/internal'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { expand, isBasicVariable } from '@mcpmoor/env'
import { baseFolder, envFileOf, lookupFor, pluginVariables } from './context.ts'
import { resolveHelper } from './helper.ts'
import { inheritance } from './inherited.ts'
import { mergeVariables, resolvePath } from './layers.ts'
import { homeVariables } from './personal.ts'
import type { Definition, Launch, Plan } from './plan.ts'
import { refusalBy } from './policy.ts'
import { unseal } from './sealed.ts'
import { targetOf } from './target.ts'

/** These tell nothing private, and masking them would hide the very paths and words that explain a failure. */
const HARMLESS_NAME = /^(PWD|HOSTNAME|NODE_ENV|XDG_\w+|CLAUDE_(PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))$/
const HARMLESS_VALUE = /^(true|false|debug|info|warn|error|localhost|127\.0\.0\.1|\d{1,5}|sqlite3?(\+\w+)?:[^?@;]*)$/i

const isHarmless = (name: string, value: string) =>
  !isSecretName(name) && (isBasicVariable(name) || HARMLESS_NAME.test(name) || HARMLESS_VALUE.test(value))

const mapValues = (table: Record<string, string> = {}, change: (text: string) => string) =>
  Object.fromEntries(Object.entries(table).map(([key, text]) => [key, change(text)]))

function resolveOAuth(oauth: OAuthSettings, fill: (text: string) => string, resolve: (file: string) => string) {
  const fields = Object.entries(oauth).map(
    ([key, value]) => [key, typeof value === 'string' ? fill(value) : value] as const,
  )
  const resolved: OAuthSettings = Object.fromEntries(fields)
  if (resolved.authorizeParams) resolved.authorizeParams = mapValues(resolved.authorizeParams, fill)
  if (resolved.privateKeyFile) resolved.privateKeyFile = resolve(resolved.privateKeyFile)
  return resolved
}

function resolveSandbox(sandbox: true | SandboxSettings, resolve: (file: string) => string): SandboxSettings {
  const resolved = sandbox === true ? {} : { ...sandbox }
  for (const key of ['allowWrite', 'denyWrite', 'allowRead', 'denyRead'] as const)
    resolved[key] &&= resolved[key].map(resolve)
  return resolved
}

/**
 * Expands a server of a plan into what is started or contacted. `stored` fills variables that the environment lacks;
 * it throws `blocked` if they turn the server into one that the policy forbids.
 */
export function resolveLaunch(plan: Plan, server: Definition, stored: Record<string, string> = {}): Launch {
  const { entry, name } = server
  const { variables, settingsEnv, ignoreCase, policy } = unseal(plan)
  const lookup = lookupFor(plan, server, { stored })
  const refusal = Object.keys(stored).length > 0 && refusalBy(policy, name, targetOf(entry, lookup))
  if (refusal) throw new McpmoorError('blocked', `with its stored secrets, "${name}" is ${refusal}`, { server: name })

  const secrets = new Set(findLiteralSecrets(entry, { wary: true }).map(({ value }) => value))
  const missing = new Set<string>()
  let isExpanded = false
  const expandText = (text: string) => {
    const expansion = expand(text, lookup)
    for (const variable of expansion.missing) missing.add(variable)
    return expansion
  }
  const fill = (text: string) => {
    const { used, text: filled } = expandText(text)
    isExpanded ||= used.size > 0
    for (const [variable, value] of used) {
      if (stored[variable] === value || !isHarmless(variable, value)) secrets.add(value)
      // A server may repeat only a part: the token of `Bearer TOKEN`, or the password of a URL.
      for (const part of secretsIn(value, { name: variable })) secrets.add(part)
    }
    return filled
  }
  const resolve = (file: string) => resolvePath(baseFolder(server, plan.folders), file, plan.folders.home)
  const roots = rootsOf(entry)
    ?.map((root) => expand(root, lookup))
    .flatMap(({ text, missing }) => (text === '' || missing.length > 0 ? [] : resolve(text)))
  /** Some secrets show only once the entry is expanded, as that of `-p ${PIN}` does. */
  const found = (expanded: Entry, inherited: Record<string, string | undefined> = {}) => {
    const shown = isExpanded ? findLiteralSecrets(expanded).map(({ value }) => value) : []
    const all = new Set([...secrets, ...shown, ...inheritedSecrets(inherited)])
    return { secrets: [...all].filter(Boolean), missing: [...missing], ...(roots && { roots }) }
  }

  if (entry.type !== 'stdio') {
    const helper = resolveHelper(plan, server, entry, lookup)
    const oauth = entry.oauth && resolveOAuth(entry.oauth, (text) => expandText(text).text, resolve)
    const reached = { type: entry.type, url: fill(entry.url), headers: mapValues(entry.headers, fill) }
    return { ...reached, ...(oauth && { oauth }), ...(helper && { helper }), ...found(reached, helper?.env) }
  }

  const { passed } = inheritance(plan, server)
  const inherited = Object.fromEntries(passed.map((variable) => [variable, variables[variable]]))
  const envFile = envFileOf(plan, server)
  for (const [variable, value] of [...Object.entries(settingsEnv), ...Object.entries(envFile)]) {
    for (const part of secretsIn(value, { name: variable, opaque: true, wary: true })) secrets.add(part)
  }
  const ownEnv = mergeVariables([envFile, mapValues(entry.env, fill)], ignoreCase)
  const given = { CLAUDE_PROJECT_DIR: plan.folders.top, ...pluginVariables(server, plan.folders) }
  const started = { type: entry.type, command: fill(entry.command), args: (entry.args ?? []).map(fill) }
  return {
    ...started,
    env: mergeVariables([inherited, homeVariables(plan, server, inherited), given, ownEnv], ignoreCase),
    ownEnv,
    cwd: resolve(fill(entry.cwd ?? '.')),
    ...(entry.sandbox && { sandbox: resolveSandbox(entry.sandbox, (file) => resolve(expandText(file).text)) }),
    ...found({ ...started, env: ownEnv }, inherited),
  }
}
