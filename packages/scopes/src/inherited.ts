import { entryStrings, secretsIn } from '@mcpmoor/config/internal'
import type { Advice, Remedy } from '@mcpmoor/diagnostics'
import {
  expand,
  isBasicVariable,
  isCredentialLike,
  isNetworkSetting,
  isSessionVariable,
  lookupIn,
  OWN_SECRETS,
} from '@mcpmoor/env'
import { isPersonal, userHome } from './personal.ts'
import type { Definition, Plan } from './plan.ts'
import { unseal, variablesOf } from './sealed.ts'
import { bearerKey, userVariables } from './user-variables.ts'

/** Parts of names that only look like a credential's. */
const LOOKALIKE = /XAUTHORITY|AUTHOR(?!I)|TOKENIZER|KEY(BOARD|MAP|TIMEOUT)|MONKEY|(^|_)MAX_\w*TOKENS$/gi
/** Paths and lists of paths are most of an environment, and searching them would slow every start. */
const PLAIN_PATHS = /^\/[\w./:+-]*$/
/** An inherited value shorter than this is more often a setting than a credential. */
const MIN_CREDENTIAL_LENGTH = 8
/** Folders that are the same for every server, or that mcpmoor sets itself. */
const GIVEN_NAME = /^(user_config\.|(PWD|MCPMOOR_USER_HOME|CLAUDE_(PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))$)/
/** These say where runtimes and their packages are. */
const TOOLCHAIN =
  /^(NPM_CONFIG_(REGISTRY|CACHE|USERCONFIG)|(UV|PIP|ASDF|MISE|PYENV|NVM)_\w+|(VOLTA|JAVA|RUSTUP)_HOME|DOTNET_ROOT|(NODE_|PYTHON|LD_LIBRARY_)PATH|VIRTUAL_ENV|DOCKER_HOST)$/i
const ABOUT_ACCESS =
  /\b40[13]\b|unauthori[sz]ed|unauthenticated|authenticat|forbidden|credential|api.?key|\btoken\b|password|publickey|environment variable/i
const MAX_NAMES_IN_HINT = 8

/** Whether someone other than the user wrote the entry. */
export const isForeign = ({ scope, agentIn, entry }: Definition): boolean =>
  scope === 'project' ||
  scope === 'plugin' ||
  (scope === 'agent' && agentIn !== 'elsewhere') ||
  entry.addedFrom !== undefined

export const isOwnSecret = (name: string): boolean => OWN_SECRETS.includes(name.toUpperCase())

/** A launch is resolved many times, and each value is searched once. */
const searched = new WeakMap<object, Map<string, boolean>>()

/** Whether there is a credential inside one of the plan's variables, such as the password of a URL. */
function holdsCredential(plan: Plan, name: string): boolean {
  const variables = variablesOf(plan)
  const value = variables[name] ?? ''
  if (value.length < MIN_CREDENTIAL_LENGTH || PLAIN_PATHS.test(value) || isSessionVariable(name)) return false
  const found = searched.get(variables) ?? new Map<string, boolean>()
  if (!found.has(name)) searched.set(variables, found.set(name, secretsIn(value).length > 0))
  return found.get(name) === true
}

/** Whether one of the plan's variables is a credential or holds one. A proxy's password is needed to reach anything. */
export function isCredential(plan: Plan, name: string): boolean {
  if (isBasicVariable(name) || isNetworkSetting(name)) return false
  if (name === 'GIT_CONFIG_COUNT') {
    // git refuses to run while this counts a value that is absent.
    return Object.keys(variablesOf(plan)).some((other) => /^GIT_CONFIG_VALUE_/.test(other) && isCredential(plan, other))
  }
  return isCredentialLike(name.replace(LOOKALIKE, '')) || holdsCredential(plan, name)
}

/** A secret can have any name, so what runs for a gateway's user inherits only what is known to be none. */
export function isForUsers(plan: Plan, name: string, inheritsAll = false): boolean {
  const isWanted = inheritsAll || isNetworkSetting(name) || TOOLCHAIN.test(name)
  return isBasicVariable(name) || (isWanted && !isCredential(plan, name) && !holdsCredential(plan, name))
}

/** The environment of a command that the plan's user gives. */
export function usersEnvironment(plan: Plan): Record<string, string> {
  const inherited = Object.entries(variablesOf(plan)).filter(([name]) => isForUsers(plan, name))
  return { ...Object.fromEntries(inherited), HOME: userHome(plan) }
}

/** The variables that the command line leaves for the program to read: `docker run -e NAME`, or a shell's `$NAME`. */
function readByName({ entry }: Definition): string[] {
  // A publisher's arguments are text, and get it none of the user's credentials.
  const line = entry.type === 'stdio' && !entry.addedFrom ? (entry.args ?? []).join(' ') : ''
  const forms = /(?:^|\s)(?:-e |--env[ =])([A-Za-z_]\w*)(?=\s|$)|\$(?:env:)?([A-Za-z_]\w*)|%([A-Za-z_]\w{2,})%/g
  return [...line.matchAll(forms)].map((match) => match[1] ?? match[2] ?? match[3] ?? '')
}

/** The user's variables that an entry names, and so may get, whether or not they are set. Basics are left out. */
export function namedVariables(server: Definition): string[] {
  const { entry } = server
  const names = new Set<string>()
  for (const [, text] of entryStrings(entry)) expand(text, (name) => void names.add(name))
  const isSetByEntry = (name: string) => entry.type === 'stdio' && Object.hasOwn(entry.env ?? {}, name)
  for (const name of readByName(server)) if (!isSetByEntry(name)) names.add(name)
  return [...names].filter((name) => !isBasicVariable(name) && !GIVEN_NAME.test(name))
}

/** The names of the plan's variables that a stdio server inherits, and of the credentials that are kept from it. */
export function inheritance(plan: Plan, server: Definition): { passed: string[]; withheld: string[] } {
  const { variables, ignoreCase } = unseal(plan)
  const { entry, granted = [] } = server
  const among = (names: string[]) => {
    const lookup = lookupIn(Object.fromEntries(names.map((name) => [name, name])), { ignoreCase })
    return (name: string) => lookup(name) !== undefined
  }
  const names = Object.keys(variables).filter((name) => !isOwnSecret(name))
  if (entry.type === 'stdio' && entry.inheritEnv === false) {
    const isGranted = among(granted)
    return { passed: names.filter((name) => isBasicVariable(name) || isGranted(name)), withheld: [] }
  }
  if (isPersonal(plan, server)) {
    const isNamed = among([...granted, ...readByName(server)].filter((name) => !entry.userVariables?.includes(name)))
    const inheritsAll = entry.type === 'stdio' && entry.inheritEnv === true
    return { passed: names.filter((name) => isNamed(name) || isForUsers(plan, name, inheritsAll)), withheld: [] }
  }
  if (!isForeign(server)) return { passed: names, withheld: [] }
  const isAllowed = among([...granted, ...readByName(server)])
  const withheld = names.filter((name) => !isAllowed(name) && isCredential(plan, name))
  return { passed: names.filter((name) => !withheld.includes(name)), withheld }
}

const wordsOf = (text: string) => new Set(text.toUpperCase().split(/\W+/))

/**
 * Which withheld variables to grant, if a failure may come from the want of one. A server that fails
 * `atStart` often says nothing of use, so then there is a hint whatever it said. A gateway's user can grant nothing,
 * but may have given a wrong key.
 */
export function withheldHint(
  plan: Plan,
  server: Definition,
  failureText: string,
  { atStart = false } = {},
): Required<Advice> | undefined {
  const { entry, name, plugin, scope, file } = server
  if (isPersonal(plan, server)) {
    const hasKey = () => userVariables(plan, server).length > 0 || (atStart && bearerKey(plan, server))
    if (!ABOUT_ACCESS.test(failureText) || !hasKey()) return undefined
    return { hint: 'your key for it may be wrong', remedy: { action: 'set-secret', server: name } }
  }
  if (entry.type !== 'stdio') return undefined
  const hasAnyway = [...namedVariables(server), ...Object.keys(entry.env ?? {})]
  const withheld = inheritance(plan, server).withheld.filter((variable) => !hasAnyway.includes(variable))
  const said = wordsOf(failureText)
  const isSaid = (variable: string) =>
    said.has(variable.toUpperCase()) || (variable === 'SSH_AUTH_SOCK' && /publickey|ssh-agent/.test(failureText))
  const wanted = withheld.filter(isSaid)
  if (withheld.length === 0 || (wanted.length === 0 && !atStart && !ABOUT_ACCESS.test(failureText))) return undefined

  // Whoever grants it has to load the server, as this run did.
  const source = plugin?.id.endsWith('@inline') ? { pluginDir: plugin.root } : scope === 'agent' && { agentFile: file }
  const grant = (variables: string[]): Remedy => ({ action: 'grant-variables', server: name, variables, ...source })
  const why = (variables: string) => `${variables} kept from it, since you did not write its entry`
  const listed = (names: string[]) =>
    `${names.slice(0, MAX_NAMES_IN_HINT).join(', ')}${names.length > MAX_NAMES_IN_HINT ? ' and others' : ''} ${names.length > 1 ? 'were' : 'was'}`
  if (wanted.length > 0) return { hint: `${why(listed(wanted))}; grant that if you trust it`, remedy: grant(wanted) }

  // GITHUB_TOKEN is the likely one for a server with "github" in its name, its command line or its error.
  const about = wordsOf([name, entry.command, ...(entry.args ?? []), failureText].join(' ').replaceAll('_', ' '))
  const related = withheld.filter((variable) => about.has(variable.toUpperCase().split('_')[0] ?? ''))
  const likely = related.length > 0 ? related : withheld
  return {
    hint: `${why(listed(likely))}; if it needs one, grant that`,
    remedy: grant(likely.length === 1 ? likely : []),
  }
}
