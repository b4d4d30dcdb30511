import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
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
import type { Environment, RemoteTarget, StdioTarget, TokenSource } from '../targets.ts'

/** A server as `.mcp.json` has it. Fields that concern a host, such as `timeout`, are ignored. */
export interface ServerEntry {
  /** `stdio`, `http`, `sse` or `ws`. Without it, an entry with a `command` is `stdio`, and one with a `url` is `http`. */
  type?: string
  command?: string
  args?: readonly string[]
  env?: Readonly<Record<string, string>>
  envFile?: string
  inheritEnv?: boolean
  cwd?: string
  url?: string
  headers?: Readonly<Record<string, string>>
  headersHelper?: string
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

const TYPES = new Map<string, 'stdio' | RemoteTarget['type']>([
  ['stdio', 'stdio'],
  ['http', 'http'],
  ['streamable-http', 'http'],
  ['sse', 'sse'],
  ['ws', 'ws'],
])

const invalid = (message: string, hint?: string) => new McpmoorError('invalid-config', message, { hint })

function pick(variables: Environment, wanted: (name: string) => boolean): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).filter((pair): pair is [string, string] => pair[1] !== undefined && wanted(pair[0])),
  )
}

function readEnvFile(path: string): Record<string, string> {
  try {
    return parseEnv(readFileSync(path, 'utf8')) as Record<string, string>
  } catch (error) {
    throw invalid(`"envFile" cannot be read: ${messageOf(error)}`)
  }
}

/** The entry with its references expanded. `variables` are those of this process, with `options.env` on top. */
export function sdkTarget(
  entry: ServerEntry,
  variables: Environment,
  options: SdkTransportOptions,
): StdioTarget | RemoteTarget {
  const type = TYPES.get(entry.type ?? (entry.command === undefined && entry.url !== undefined ? 'http' : 'stdio'))
  if (!type) throw invalid(`the entry has the unknown type "${entry.type}"`, 'use "stdio", "http", "sse" or "ws"')
  const address = type === 'stdio' ? entry.command : entry.url
  if (typeof address !== 'string') throw invalid(`the entry has no "${type === 'stdio' ? 'command' : 'url'}"`)

  const own = lookupIn(variables, { ignoreCase: process.platform === 'win32' })
  const secrets: string[] = []
  function fill(written: string): string {
    const { text, used, missing } = expand(String(written), type === 'stdio' ? own : towardRemote(own))
    if (missing.length > 0) throw invalid(`the entry needs ${missing.join(' and ')}, which is not set`)
    for (const [name, value] of used) if (value && !isBasicVariable(name)) secrets.push(value)
    return text
  }
  const filled = (table: Readonly<Record<string, string>> = {}) =>
    Object.fromEntries(Object.entries(table).map(([name, text]) => [name, fill(text)]))

  const cwd = resolve(options.cwd ?? '.')
  const isUsual = (name: string) => isBasicVariable(name) || isNetworkSetting(name) || isSessionVariable(name)
  const all = pick(variables, (name) => !OWN_SECRETS.includes(name))
  if (type !== 'stdio') {
    const helper = entry.headersHelper === undefined ? undefined : { command: entry.headersHelper, cwd, env: all }
    return { type, url: fill(address), headers: filled(entry.headers), helper, secrets }
  }
  const inherited = entry.inheritEnv
    ? all
    : pick(all, entry.inheritEnv === false ? isBasicVariable : (name) => isUsual(name) || name in (options.env ?? {}))
  const fromFile = entry.envFile === undefined ? {} : readEnvFile(resolve(cwd, fill(entry.envFile)))
  const given = { ...fromFile, ...filled(entry.env) }
  secrets.push(...Object.values(pick({ ...inherited, ...given }, isCredentialLike)))
  return {
    command: fill(address),
    args: (entry.args ?? []).map(fill),
    env: { ...inherited, ...given },
    cwd: resolve(cwd, fill(entry.cwd ?? '.')),
    secrets,
  }
}
