import { isObject } from '@mcpmoor/raw-json'
import { type ParsedEntry, parseEntry } from '@mcpmoor/config'
import { QUOTED_NUMBER, SANDBOX_LIKE } from '@mcpmoor/config/internal'
import { asText, Fields, withoutEmpty } from './fields.ts'
import { DESCRIPTIVE } from './own-fields.ts'
import { translateOAuth } from './translate-oauth.ts'
import { translateSandbox } from './translate-sandbox.ts'
import { type Dialect, keptAsText, reference, translateText } from './variables.ts'

const KINDS = new Map([
  ['local', 'stdio'],
  ['remote', undefined],
  ['streamablehttp', 'http'],
  ['websocket', 'ws'],
])

interface Translation {
  dialect: Dialect
  fields: Fields
  text: (value: unknown) => unknown
  note: (message: string) => void
}

/** People also type a switch as text or as a number. */
const isYes = (value: unknown) => !/^(false|no|off|0|)$/i.test(String(value))

/** A table of strings, translated. What is no table is passed on, for the entry's check to name. */
function table(value: unknown, { text }: Translation, more: [string, string][]): unknown {
  if (value !== undefined && !isObject(value)) return value
  const given = Object.entries(value ?? {}).filter(([, item]) => item !== null)
  return Object.fromEntries([...more, ...given.map(([key, item]) => [key, text(item)] as const)])
}

/** Cursor splits `"command": "npx -y server"` into words. A path may hold a space, so it needs an option, a package or a path next. */
function wordsOf(command: unknown): unknown[] {
  if (Array.isArray(command)) return command
  if (typeof command !== 'string' || !/^([\w.-]+ +\S|\S+ +(--?\w|@[\w-]+\/|[/~]|\.\.?\/|[A-Za-z]:\\))/.test(command))
    return [command]
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

function localFields(translation: Translation, command: unknown) {
  const { dialect, text, note } = translation
  // Zed once nested the program, its arguments and its variables.
  const fields = isObject(command) ? new Fields(command) : translation.fields
  const [program, ...words] = wordsOf(isObject(command) ? fields.take('path') : command)
  const args = fields.take('args') ?? []
  const forwarded = [fields.take('env_vars') ?? []]
    .flat()
    .map((item: unknown) => String(isObject(item) ? item.name : item))
    .map((name): [string, string] => [name, reference(name)])
  const env = table(fields.take('env', 'environment'), translation, forwarded)
  // `mcp-remote` and `sh -c` fill `${NAME}` themselves, from the entry's own `env`, which expansion here does not see.
  const isOwn = (name: string) => isObject(env) && Object.hasOwn(env, name) && env[name] !== reference(name)
  const argument = (word: unknown) =>
    text(typeof word === 'string' && dialect.client !== 'gemini' ? keptAsText(word, isOwn, note) : word)
  return {
    command: text(program),
    args: Array.isArray(args) ? [...words, ...(args as unknown[])].map(argument) : args,
    env,
    cwd: text(fields.take('cwd')),
    envFile: text(fields.take('envFile')),
    inheritEnv: fields.take('inheritEnv'),
  }
}

function remoteFields(translation: Translation, url: unknown) {
  const { fields, text, note } = translation
  const [fromVariables, bearer] = [fields.take('env_http_headers'), fields.take('bearer_token_env_var')]
  const more = Object.entries(isObject(fromVariables) ? fromVariables : {}).map(([header, name]): [string, string] => [
    header,
    reference(String(name)),
  ])
  if (typeof bearer === 'string') more.push(['Authorization', `Bearer ${reference(bearer)}`])
  return {
    url: text(url),
    headers: table(fields.take('headers', 'http_headers'), translation, more),
    headersHelper: fields.take('headersHelper'),
    oauth: translateOAuth(fields, text, note),
  }
}

function typeOf(given: unknown, url: unknown, mayBeSse: boolean): unknown {
  const word = typeof given === 'string' ? given.toLowerCase().replace(/[-_]/g, '') : undefined
  const type = word === undefined ? given : KINDS.has(word) ? KINDS.get(word) : word
  if (type !== undefined || typeof url !== 'string') return type ?? 'stdio'
  return /^wss?:/i.test(url) ? 'ws' : mayBeSse && /\/sse\/?(\?|$)/.test(url) ? 'sse' : 'http'
}

/** The limit on a call, in milliseconds. A plain number in opencode bounds both a call and start-up. */
function timeoutOf({ dialect: { client }, fields, note }: Translation): unknown {
  const seconds = fields.take('tool_timeout_sec') ?? (client === 'zed' ? fields.take('timeout') : undefined)
  const isNumber = typeof seconds === 'number' || (typeof seconds === 'string' && QUOTED_NUMBER.test(seconds))
  if (seconds !== undefined) return isNumber ? Math.round(Number(seconds) * 1000) : seconds
  const given = fields.take('timeout')
  if (client !== 'opencode' || !isObject(given)) return given
  const limits = new Fields(given)
  const call = limits.take('execution', 'request')
  if (limits.left().length > 0) note('its limit on start-up was not carried; MCP_TIMEOUT sets it for all servers')
  return call
}

/** Gemini CLI reads `search(query)` in a list of included tools as `search`. */
const withoutParameters = (tool: unknown) => (typeof tool === 'string' ? tool.replace(/(?<=.)\(.*/s, '') : tool)

/** One server of another client as an entry of ours, and what was lost on the way. No note quotes a secret. */
export function translateEntry(value: unknown, dialect: Dialect): ParsedEntry & { notes: string[] } {
  if (!isObject(value)) return { ...parseEntry(value), notes: [] }
  const notes = new Set<string>()
  const note = (message: string) => void notes.add(message)
  const fields = new Fields(value)
  const text = (item: unknown) => (typeof item === 'string' ? translateText(item, dialect, note) : asText(item))
  const translation = { dialect, fields, text, note }

  const type = fields.take('type', 'transport', 'transportType')
  // An entry that has both a command and a URL goes by its type.
  const isRemote = Boolean(value.url) && typeof type === 'string' && /http|sse|remote/i.test(type)
  // A settings form saves the field that was not filled in as empty text.
  const command = isRemote ? undefined : fields.take('command') || undefined
  const url = command === undefined ? fields.take('httpUrl', 'serverUrl', 'url') : undefined
  if (command === undefined && url === undefined && (dialect.client === 'zed' || 'settings' in value)) {
    const fault = { code: 'extension', path: [], message: 'belongs to an extension, and has no command to import' }
    return { faults: [fault], notes: [] }
  }
  const off = [isYes(fields.take('disabled') ?? false), !isYes(fields.take('enabled') ?? true)]
  // An empty list allows no tool or no folder, so it is not dropped as empty.
  const included = fields.take('includeTools', 'enabled_tools')
  const includeTools = Array.isArray(included) ? included.map(withoutParameters) : included
  const roots = fields.take('roots')
  const ours = withoutEmpty({
    type: typeOf(type, url, !value.httpUrl && dialect.client !== 'codex'),
    ...(url === undefined ? localFields(translation, command) : remoteFields(translation, url)),
    timeout: timeoutOf(translation),
    alwaysLoad: fields.take('alwaysLoad'),
    shared: fields.take('shared'),
    excludeTools: fields.take('excludeTools', 'disabled_tools', 'disabledTools'),
    disabled: off.includes(true) || undefined,
  })
  const sandbox = url === undefined ? translateSandbox(fields, dialect, text, note) : undefined
  // The check refuses what seems to ask for a sandbox, so that is passed on.
  const misspelt = Object.fromEntries(
    fields.left().flatMap((name) => (SANDBOX_LIKE.test(name) && url === undefined ? [[name, value[name]]] : [])),
  )
  for (const name of fields.left()) if (!DESCRIPTIVE.includes(name)) note(`${JSON.stringify(name)} was not carried`)
  return {
    ...parseEntry({
      ...ours,
      ...misspelt,
      ...(sandbox !== undefined && { sandbox }),
      includeTools,
      roots: Array.isArray(roots) ? roots.map(text) : roots,
    }),
    notes: [...notes],
  }
}
