import { inheritedSecrets, secretsIn } from '@mcpmoor/config/internal'
import { redact } from '@mcpmoor/diagnostics'
import type { Host, Listed } from '@mcpmoor/host'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { type Launch, resolveLaunch } from '@mcpmoor/scopes'

/** The members of a definition that only inform. A request has to match the others, such as names and `enum`. */
const ANNOTATIONS = ['description', 'title', 'default', 'examples', '$comment', '_meta']
/** The members of a schema whose own keys are names, and no keywords. */
const NAME_TABLES = ['properties', 'patternProperties', '$defs', 'definitions']
/** Those that hold data, in which no key is a keyword. */
const DATA = ['const', 'enum']
/** A shorter password, such as `postgres`, may well be a word of a tool's name too. */
const MIN_KEY_LENGTH = 12

/** Unlike `redact`, it spares a text that only looks as if it held a secret, such as the example `token=YOUR_TOKEN`. */
function masked(text: string, secrets: string[]): string {
  if (secrets.length === 0) return text
  const shown = redact(text, secrets)
  if (shown === text || secrets.some((secret) => text.includes(secret))) return shown
  return shown === redact(text) ? text : shown
}

/** Those of a server's secrets that are no ordinary word, by their shape or by their variable's or header's name. */
function keysAmong(secrets: string[], launch: Launch | undefined): string[] {
  const named = launch ? inheritedSecrets(launch.type === 'stdio' ? launch.env : launch.headers) : []
  const shaped = secrets.flatMap((secret) => secretsIn(secret, { opaque: true }))
  return [...named, ...shaped].filter(({ length }) => length >= MIN_KEY_LENGTH)
}

/** Takes a server's secrets out of what it lists. A definition that holds none stays as it was written. */
export function definitionMask(host: Host, server: string): <T>(definition: RawJson<T>) => RawJson<T> {
  const { planned } = host.status(server)
  const launch = planned && resolveLaunch(host.plan, planned)
  // A list from the cache comes with no connection, and only a connection knows the stored secrets.
  const secrets = [...(launch?.secrets ?? []), ...host.secretsOf(server)]
  let keys: string[] | undefined

  /** `sought` is `keys`, until an annotation is entered. */
  function visit(json: RawJson, sought: string[], keysAre: 'keywords' | 'names' | 'data' = 'keywords'): unknown {
    const { value } = json
    if (typeof value === 'string') return masked(value, sought)
    if (Array.isArray(value)) return json.items().map((item) => visit(item, sought, keysAre))
    if (!isObject(value)) return json
    const members = json.entries().map(([key, member]) => {
      const keyword = keysAre === 'keywords' ? key : ''
      const within = ANNOTATIONS.includes(keyword) ? secrets : sought
      const isData = keysAre === 'data' || DATA.includes(keyword)
      const inner = isData ? 'data' : NAME_TABLES.includes(keyword) ? 'names' : 'keywords'
      return [masked(key, sought), visit(member, within, inner)]
    })
    return Object.fromEntries(members)
  }

  return (definition) => {
    if (masked(definition.text, secrets) === definition.text) return definition
    return RawJson.from(visit(definition, (keys ??= keysAmong(secrets, launch))))
  }
}

/** One of a server's lists, as a command may print it. */
export function maskedList<T>(host: Host, server: string, items: Listed<T>[]): Listed<T>[] {
  const mask = definitionMask(host, server)
  return items.map((item) => ({ ...item, definition: mask(item.definition) }))
}
