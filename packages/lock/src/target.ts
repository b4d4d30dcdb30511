import { type Definition, type Plan, type StdioLaunch, variablesOf } from '@mcpmoor/scopes'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { InstallCheck } from './npm/inventory.ts'
import type { CommandLine } from './runners/request.ts'

/** Runs a program in a sandbox that may write to its `cwd`. */
export type RunConfined = (job: {
  command: string
  args: string[]
  cwd: string
  env: Record<string, string>
}) => Promise<{ code: number | null; output: string }>

export interface PinOptions {
  signal?: AbortSignal
  /** How to look for damage in an installed npm package, which is then installed again. */
  check?: InstallCheck
  /** The digest that the tarball of an npm package must have, when it is resolved. */
  sha256?: string
  /** For a server that asks for a sandbox. Its install scripts are run through this, and never otherwise. */
  confined?: RunConfined
}

/** The server whose package is being resolved or installed. */
export interface Target extends PinOptions {
  plan: Plan
  server: Definition
  launch: StdioLaunch
  line: CommandLine
}

/** These say where packages come from, and cannot make a package manager run anything. */
const ABOUT_REGISTRIES =
  /^(?:npm_config_(?:(?:@[\w.-]+:)?registry|\/\/.+|_auth\w*|ignore_scripts)|UV_(?:(?:DEFAULT|EXTRA)_)?INDEX\w*|\w*_TOKEN|(?:HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE)$/i

/**
 * The variables of a package manager. It runs outside the sandbox, so a sandboxed entry has no say in `PATH`,
 * `NODE_OPTIONS` and the like.
 */
export function managerEnv({ plan, launch, line, confined }: Target): Record<string, string> {
  const own = { ...launch.ownEnv, ...line.variables }
  const users = variablesOf(plan)
  const chosen = Object.entries({ ...launch.env, ...own }).flatMap(([name, value]) => {
    if (!confined || !Object.hasOwn(own, name) || ABOUT_REGISTRIES.test(name)) return [[name, value] as const]
    return /^(?:PATH|HOME)$/i.test(name) && users[name] !== undefined ? [[name, users[name]] as const] : []
  })
  // An `npm run` or `npx` that started us leaves these behind.
  return Object.fromEntries(chosen.filter(([name]) => !/^npm_config_(?:local_prefix|package|call)$/i.test(name)))
}

/** `program` from the folder of the entry's runner, if the entry gives a full path. */
export function besideRunner({ line, confined }: Target, runner: RegExp, program: string): string {
  const [, folder] = /^((?:\/|[A-Za-z]:[\\/]).*[\\/])[^\\/]+$/.exec(line.runner) ?? []
  return !confined && folder && runner.test(line.runner.slice(folder.length)) ? folder + program : program
}

/** The error for a lock that cannot be followed. */
export function mismatch({ name }: Definition, message: string): McpmoorError {
  return new McpmoorError('blocked', message, { server: name, remedy: { action: 'update-lock', server: name } })
}
