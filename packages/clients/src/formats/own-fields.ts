// An entry of a client has fields that say how to reach the server, and the client's own, which say how to use it.
import { isObject } from '@mcpmoor/raw-json'
import { CLIENT_TRAITS } from '../traits.ts'
import type { ClientName } from './clients.ts'
import { isEmpty } from './fields.ts'

type Fields = Record<string, unknown>

const LAUNCH_FIELDS = new Set([
  ...['type', 'transport', 'transportType', 'command', 'args', 'env', 'environment', 'env_vars', 'cwd', 'envFile'],
  ...['url', 'httpUrl', 'serverUrl', 'headers', 'http_headers', 'env_http_headers', 'bearer_token_env_var'],
  ...['headersHelper', 'oauth', 'auth', 'scopes', 'oauth_resource'],
])
/** Labels and bookkeeping, which change nothing about a server. */
export const DESCRIPTIVE = ['source', 'description', 'name', 'gallery', 'version', 'registry', '$typeName']
/** The field that limits a call, and the milliseconds in its unit. */
const TIME_FIELDS: Partial<Record<ClientName, [field: string, unitMs: number]>> = {
  codex: ['tool_timeout_sec', 1000],
  gemini: ['timeout', 1],
  opencode: ['timeout', 1],
}

const partOf = (entry: unknown, launch: boolean): Fields =>
  Object.fromEntries(Object.entries(isObject(entry) ? entry : {}).filter(([key]) => LAUNCH_FIELDS.has(key) === launch))

export const ownFields = (entry: unknown): Fields => partOf(entry, false)
export const launchFields = (entry: unknown): Fields => partOf(entry, true)

/** The own fields whose effect would end with the entry, such as `trust` or a list of tools. */
export function fieldsWithEffect(client: ClientName, entry: unknown): string[] {
  const hasEffect = ([key, value]: [string, unknown]) => {
    if (key === 'enabled') return value !== true
    if (/^(includeTools|enabled_tools)$/.test(key)) return value !== null
    // The gateway applies an imported limit, but it cannot make the client wait longer. opencode's bounds start-up too.
    if (key === 'timeout' && client === 'gemini') return Number(value) > (CLIENT_TRAITS.gemini.callTimeoutMs ?? 0)
    return !DESCRIPTIVE.includes(key) && value !== false && !isEmpty(value)
  }
  return Object.entries(ownFields(entry))
    .filter(hasEffect)
    .map(([key]) => key)
}

/** The field that makes a client wait as long as a server's `timeout` allows, if it would give up sooner. */
export function timeField(client: ClientName, timeoutMs = 0): Record<string, number> {
  const [field, unitMs = 1] = TIME_FIELDS[client] ?? []
  const isLonger = timeoutMs > (CLIENT_TRAITS[client].callTimeoutMs ?? Infinity)
  return field && isLonger ? { [field]: Math.ceil(timeoutMs / unitMs) } : {}
}

/** Without those of its fields that still have the values that `install` gave them. */
export const withoutAdded = (entry: Fields, added: Fields = {}): Fields =>
  Object.fromEntries(Object.entries(entry).filter(([key, value]) => !Object.hasOwn(added, key) || added[key] !== value))

export const switchedOn = (entry: Fields): Fields => withoutAdded(entry, { enabled: false, disabled: true })
