import type { Entry } from '@mcpmoor/config'
import { findLiteralSecrets, inheritedSecrets } from '@mcpmoor/config/internal'
import { redact, REDACTED } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { type Launch, resolveLaunch } from '@mcpmoor/scopes'
import type { Host, Listed } from './api.ts'
import { holdsSecret } from './secret-marks.ts'

/**
 * Who gets a definition. A form and a model must be able to send back all that a request has to match. A model also
 * needs values that are only private, such as the folder that a server works in.
 */
type Reader = 'output' | 'form' | 'model'

/** The members of a definition that only inform. A request has to match the others, such as names and `enum`. */
const ANNOTATIONS = ['description', 'title', 'default', 'examples', '$comment', '_meta']
/** An app's page is named in `_meta`, and read by that URI. */
const PAGE_URIS = ['resourceUri', 'ui/resourceUri']
/** The members of a schema whose own keys are names, and no keywords. */
const NAME_TABLES = ['properties', 'patternProperties', '$defs', 'definitions']
/** Those that hold data, in which no key is a keyword. */
const DATA = ['const', 'enum']
/** A shorter password, such as `postgres`, may well be a word of a tool's name too. */
const MIN_KEY_LENGTH = 12
/** What is nested deeper is masked whole. No usable schema is that deep. */
const MAX_DEPTH = 300

/** Unlike `redact`, it spares a text that only looks as if it held a secret, such as the example `token=YOUR_TOKEN`. */
function masked(text: string, secrets: string[]): string {
  if (secrets.length === 0) return text
  const shown = redact(text, secrets)
  if (shown === text || secrets.some((secret) => text.includes(secret))) return shown
  return shown === redact(text) ? text : shown
}

/** The secrets that are no ordinary word: those stored or issued, and those known by their shape or by a name. */
function keysOf(launch: Launch, connected: string[]): string[] {
  const entry: Entry =
    launch.type === 'stdio'
      ? { type: 'stdio', command: launch.command, args: launch.args, env: launch.ownEnv }
      : { type: launch.type, url: launch.url, headers: launch.headers }
  // A connection masks every part of every header, also a list of settings.
  const written = [...launch.secrets, ...(launch.type === 'stdio' ? [] : Object.values(launch.headers))]
  return [
    ...connected.filter((secret) => !written.some((value) => value.includes(secret))),
    ...findLiteralSecrets(entry).map(({ value }) => value),
    ...(launch.type === 'stdio' ? inheritedSecrets(launch.env) : []),
  ].filter(({ length }) => length >= MIN_KEY_LENGTH)
}

/** Takes a server's secrets out of its definitions and instructions. One that holds none stays as it was written. */
export function definitionMask(host: Host, server: string, reader: Reader = 'output') {
  const planned = host.plan.servers.find(({ name }) => name === server)
  const launch = planned && resolveLaunch(host.plan, planned)
  // A list from the cache comes with no connection, and only a connection knows the stored secrets.
  const connected = host.secretsOf(server)
  const all = [...(launch?.secrets ?? []), ...connected]
  const keys = launch && all.length > 0 ? keysOf(launch, connected) : []
  const [secrets, inNames] = [reader === 'model' ? keys : all, reader === 'output' ? keys : []]

  /** `sought` is `inNames`, until an annotation is entered. */
  function visit(json: RawJson, sought: string[], keysAre: 'keywords' | 'names' | 'data', depth: number): unknown {
    if (depth > MAX_DEPTH) return REDACTED
    const { value } = json
    if (typeof value === 'string') return masked(value, sought)
    if (Array.isArray(value)) return json.items().map((item) => visit(item, sought, keysAre, depth + 1))
    if (!isObject(value)) return json
    const members = json.entries().map(([key, member]) => {
      const keyword = keysAre === 'keywords' ? key : ''
      const within = ANNOTATIONS.includes(keyword) ? secrets : PAGE_URIS.includes(keyword) ? inNames : sought
      const isData = keysAre === 'data' || DATA.includes(keyword)
      const inner = isData ? 'data' : NAME_TABLES.includes(keyword) ? 'names' : 'keywords'
      return [masked(key, sought), visit(member, within, inner, depth + 1)]
    })
    return Object.fromEntries(members)
  }

  return <T>(definition: RawJson<T>): RawJson<T> => {
    const { text } = definition
    // A search for every encoding would hold up a gateway's first list by 0.1 ms a tool.
    if (reader === 'model' && !/\\[u/]/.test(text) && !holdsSecret(text, keys)) return definition
    if (masked(text, secrets) === text) return definition
    return RawJson.from(visit(definition, typeof definition.value === 'string' ? secrets : inNames, 'keywords', 0))
  }
}

/** A list, of one server or of several, without the secrets of each item's server. */
export function maskedList<T>(host: Host, items: Listed<T>[], reader?: Reader): Listed<T>[] {
  const servers = new Set(items.map(({ server }) => server))
  const masks = new Map([...servers].map((server) => [server, definitionMask(host, server, reader)]))
  return items.map((item) => ({ ...item, definition: masks.get(item.server)?.(item.definition) ?? item.definition }))
}
