import { type Plan, type PlannedServer, resolveLaunch } from '@mcpmoor/scopes'
import { resolve } from 'node:path'

/** The parts that make a running server what it is, each under the words that name it to a person. It holds secrets. */
export type Identity = Record<string, string>

/** Inherited variables that choose an account or a target. The others differ between any two terminals. */
const SELECTS =
  /(TOKEN|SECRET|PASSWORD|KEY|CREDENTIALS?|CONFIG)$|(^|_)(AUTH|PAT|URL|URI|DSN|HOST|PORT|ENDPOINT|PROFILE|REGION|ACCOUNT|TENANT|ORG|PROJECT|CONTEXT|NAMESPACE|ENV|DATABASE|DB|PROXY)(_|$)|^PG[A-Z]+$/i
/** Set afresh by a terminal, editor, package runner or CI step. */
const OF_A_SESSION =
  /^(SSH|XDG|VSCODE|CURSOR|ITERM|TERM|KITTY|STARSHIP|NPM_(CONFIG|PACKAGE)|CLAUDE_CODE|MCPMOOR|_)_|^(GITHUB_ENV|CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE)$/i

/** A server that is up may answer a command only if the daemon and the command work out the same identity for it. */
export function identityOf(plan: Plan, server: PlannedServer): Identity {
  const launch = resolveLaunch(plan, server)
  const { scope, entry } = server
  const parts: Record<string, unknown> = {
    'its entry': [scope, entry],
    'the permission rules': [plan.permissions.ask, plan.permissions.deny, server.toolControls],
    'the hooks': plan.elicitationHooks,
    'the added folders': plan.roots.filter((root) => root !== plan.folders.launch),
  }
  if (launch.type === 'stdio') {
    // A server stays in the folder of `up`, so a subfolder counts only where the entry itself refers to it.
    const words = [launch.command, ...launch.args]
    parts['its command'] = words
    parts['its folder'] = [
      entry.type === 'stdio' && entry.cwd && launch.cwd,
      words.filter((word) => /^\.\.?([\\/]|$)/.test(word)).map((word) => resolve(launch.cwd, word)),
    ]
  } else {
    parts['its URL'] = launch.url
    parts['its headers'] = [launch.headers, launch.helper?.command, launch.oauth]
  }
  const own = launch.type === 'stdio' ? launch.ownEnv : {}
  for (const [name, value] of Object.entries((launch.type === 'stdio' ? launch.env : launch.helper?.env) ?? {})) {
    if (Object.hasOwn(own, name) || (SELECTS.test(name) && !OF_A_SESSION.test(name))) parts[`$${name}`] = value
  }
  return Object.fromEntries(Object.entries(parts).map(([words, value]) => [words, JSON.stringify(value)]))
}

/** The names of the parts that differ, and never their values. */
export function differences(ours: Identity, theirs: Identity): string[] {
  return Object.keys({ ...ours, ...theirs }).filter((part) => ours[part] !== theirs[part])
}
