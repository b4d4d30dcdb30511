import { resolve } from 'node:path'
import { checkEntry, type RemoteEntry, type StdioEntry } from '@mcpmoor/config'
import { parseEnvFile } from '@mcpmoor/config/env-file'
import { McpmoorError } from '@mcpmoor/diagnostics'
import {
  expand,
  isBasicVariable,
  isCredentialLike,
  isNetworkSetting,
  isSessionVariable,
  lookupIn,
  OWN_SECRETS,
  towardRemote,
} from '@mcpmoor/env'
import { readText } from '@mcpmoor/store'
import type { Environment, RemoteTarget, StdioTarget, TokenSource } from '../targets.ts'

/** A server as `.mcp.json` has it. Fields that concern a host, such as `timeout`, are ignored. */
export interface ServerEntry
  extends
    Partial<Pick<StdioEntry, 'command' | 'args' | 'env' | 'envFile' | 'inheritEnv' | 'cwd'>>,
    Partial<Pick<RemoteEntry, 'url' | 'headers' | 'headersHelper'>> {
  /** `stdio`, `http`, `sse` or `ws`. Without it, an entry with a `command` is `stdio`, and one with a `url` is `http`. */
  type?: string
}

export interface SdkTransportOptions {
  /** Variables for `${VAR}`, proxies and the server, on top of those of this process. */
  env?: Environment
  /** The folder that relative paths start from. */
  cwd?: string
  tokens?: TokenSource
  /** Gets each line of a stdio server's stderr, and of its stdout that is not protocol. It is not redacted. */
  log?: (line: string) => void
}

const invalid = (message: string, hint?: string) => new McpmoorError('invalid-config', message, { hint })

function pick(variables: Environment, wanted: (name: string) => boolean): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).filter((pair): pair is [string, string] => pair[1] !== undefined && wanted(pair[0])),
  )
}

function readEnvFile(path: string): Record<string, string> {
  const { text, problem } = readText(path)
  if (text === undefined) throw invalid(`"envFile" ${problem?.message ?? 'does not exist'}: ${path}`, problem?.hint)
  return parseEnvFile(text)
}

/** The entry with its references expanded. `variables` are those of this process, with `options.env` on top. */
export function sdkTarget(
  given: ServerEntry,
  variables: Environment,
  options: SdkTransportOptions,
): StdioTarget | RemoteTarget {
  const entry = checkEntry({
    ...given,
    type: given.type ?? (given.command === undefined && given.url ? 'http' : undefined),
  })
  if (entry.type === 'stdio' && entry.sandbox)
    throw invalid('the entry has a "sandbox", which this transport cannot apply', 'start it through @mcpmoor/host')

  const own = lookupIn(variables, { ignoreCase: process.platform === 'win32' })
  const secrets: string[] = []
  function fill(written: string): string {
    const { text, used, missing } = expand(written, entry.type === 'stdio' ? own : towardRemote(own))
    if (missing.length > 0) throw invalid(`the entry needs ${missing.join(' and ')}, which is not set`)
    for (const [name, value] of used) if (value && !isBasicVariable(name)) secrets.push(value)
    return text
  }
  const filled = (table: Readonly<Record<string, string>> = {}) =>
    Object.fromEntries(Object.entries(table).map(([name, text]) => [name, fill(text)]))

  const cwd = resolve(options.cwd ?? '.')
  const isUsual = (name: string) => isBasicVariable(name) || isNetworkSetting(name) || isSessionVariable(name)
  const all = pick(variables, (name) => !OWN_SECRETS.includes(name))
  if (entry.type !== 'stdio') {
    const helper = entry.headersHelper === undefined ? undefined : { command: entry.headersHelper, cwd, env: all }
    return { type: entry.type, url: fill(entry.url), headers: filled(entry.headers), helper, secrets }
  }
  const inherited = entry.inheritEnv
    ? all
    : pick(all, entry.inheritEnv === false ? isBasicVariable : (name) => isUsual(name) || name in (options.env ?? {}))
  const fromFile = entry.envFile === undefined ? {} : readEnvFile(resolve(cwd, fill(entry.envFile)))
  const env = { ...inherited, ...fromFile, ...filled(entry.env) }
  secrets.push(...Object.values(pick(env, isCredentialLike)))
  return {
    command: fill(entry.command),
    args: (entry.args ?? []).map(fill),
    env,
    cwd: resolve(cwd, fill(entry.cwd ?? '.')),
    secrets,
  }
}
