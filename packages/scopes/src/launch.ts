import { findLiteralSecrets, isSecretName, type OAuthSettings, secretsIn } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { expand, OWN_SECRETS } from '@mcpmoor/env'
import { baseFolder, contextOf, lookupFor, pluginVariables } from './context.ts'
import { resolveHelper } from './helper.ts'
import { mergeVariables, resolvePath } from './layers.ts'
import type { Definition, Launch, Plan } from './plan.ts'
import { targetOf } from './target.ts'

/** All that a child inherits under `"inheritEnv": false`: what a program needs to start at all. */
const BASIC_VARIABLE =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|LANG|LC_\w+|TZ|TMPDIR|TEMP|TMP|PATHEXT|COMSPEC|SYSTEM(ROOT|DRIVE)|WINDIR|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|USER(NAME|PROFILE)|PROGRAM(FILES|DATA)|PROCESSOR_ARCHITECTURE)$/i
/** These tell nothing private, and masking them would hide the very paths and words that explain a failure. */
const HARMLESS_NAME = /^(PWD|HOSTNAME|NODE_ENV|XDG_\w+|CLAUDE_(PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))$/
const HARMLESS_VALUE = /^(true|false|debug|info|warn|error|localhost|127\.0\.0\.1|\d{1,5})$/i
/** An inherited value shorter than this is more often a setting than a credential. */
const MIN_INHERITED_SECRET = 8

const isHarmless = (name: string, value: string) =>
  !isSecretName(name) && (BASIC_VARIABLE.test(name) || HARMLESS_NAME.test(name) || HARMLESS_VALUE.test(value))

const mapValues = (table: Record<string, string> = {}, change: (text: string) => string) =>
  Object.fromEntries(Object.entries(table).map(([key, text]) => [key, change(text)]))

/** The absolute path of a server's `envFile`. The file has no say in its own path. */
export function envFilePath(plan: Pick<Plan, 'folders' | 'variables'>, server: Definition): string | undefined {
  const { entry } = server
  if (entry.type !== 'stdio' || !entry.envFile) return undefined
  const file = expand(entry.envFile, lookupFor(plan, { ...server })).text
  return resolvePath(baseFolder(server, plan.folders), file, plan.folders.home)
}

function resolveOAuth(oauth: OAuthSettings, fill: (text: string) => string, resolve: (file: string) => string) {
  const fields = Object.entries(oauth).map(
    ([key, value]) => [key, typeof value === 'string' ? fill(value) : value] as const,
  )
  const resolved: OAuthSettings = Object.fromEntries(fields)
  if (resolved.authorizeParams) resolved.authorizeParams = mapValues(resolved.authorizeParams, fill)
  if (resolved.privateKeyFile) resolved.privateKeyFile = resolve(resolved.privateKeyFile)
  return resolved
}

/**
 * Expands a server of a plan into what is started or contacted. `stored` fills variables that the environment lacks;
 * it throws `blocked` if they turn the server into one that the policy forbids.
 */
export function resolveLaunch(plan: Plan, server: Definition, stored: Record<string, string> = {}): Launch {
  const { entry, name } = server
  const { envFile = {}, settingsEnv = {}, ignoreCase = false, policy } = contextOf(server)
  const lookup = lookupFor(plan, server, { stored })
  const refusal = Object.keys(stored).length > 0 && policy?.(name, targetOf(entry, lookup))
  if (refusal) throw new McpmoorError('blocked', `with its stored secrets, "${name}" is ${refusal}`, { server: name })

  const secrets = new Set(findLiteralSecrets(entry, { wary: true }).map(({ value }) => value))
  const missing = new Set<string>()
  const expandText = (text: string) => {
    const expansion = expand(text, lookup)
    for (const variable of expansion.missing) missing.add(variable)
    return expansion
  }
  const fill = (text: string) => {
    const { used, text: filled } = expandText(text)
    for (const [variable, value] of used) {
      if (stored[variable] === value || !isHarmless(variable, value)) secrets.add(value)
      // A server may repeat only a part: the token of `Bearer TOKEN`, or the password of a URL.
      for (const part of secretsIn(value, { name: variable })) secrets.add(part)
    }
    return filled
  }
  const resolve = (file: string) => resolvePath(baseFolder(server, plan.folders), file, plan.folders.home)
  const found = () => ({ secrets: [...secrets].filter(Boolean), missing: [...missing] })

  if (entry.type !== 'stdio') {
    const helper = resolveHelper(plan, server, entry, lookup)
    const oauth = entry.oauth && resolveOAuth(entry.oauth, (text) => expandText(text).text, resolve)
    const [url, headers] = [fill(entry.url), mapValues(entry.headers, fill)]
    return { type: entry.type, url, headers, ...(oauth && { oauth }), ...(helper && { helper }), ...found() }
  }

  const inherited = Object.entries(plan.variables).filter(([variable]) => {
    return entry.inheritEnv === false ? BASIC_VARIABLE.test(variable) : !OWN_SECRETS.includes(variable.toUpperCase())
  })
  for (const [variable, value] of inherited) {
    if (value.length >= MIN_INHERITED_SECRET && isSecretName(variable) && !HARMLESS_VALUE.test(value))
      secrets.add(value)
  }
  for (const [variable, value] of [...Object.entries(settingsEnv), ...Object.entries(envFile)]) {
    for (const part of secretsIn(value, { name: variable, opaque: true, wary: true })) secrets.add(part)
  }
  const ownEnv = mergeVariables([envFile, mapValues(entry.env, fill)], ignoreCase)
  const given = { CLAUDE_PROJECT_DIR: plan.folders.top, ...pluginVariables(server, plan.folders) }
  return {
    type: 'stdio',
    command: fill(entry.command),
    args: (entry.args ?? []).map(fill),
    env: mergeVariables([Object.fromEntries(inherited), given, ownEnv], ignoreCase),
    ownEnv,
    cwd: resolve(fill(entry.cwd ?? '.')),
    ...found(),
  }
}
