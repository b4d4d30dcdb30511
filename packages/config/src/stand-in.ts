// Claude Code reads the same files as mcpmoor. A stand-in is an entry that shows Claude Code something else (the
// gateway, or no server at all), and holds the real launch fields under a key that only mcpmoor reads.
import { isObject } from '@mcpmoor/raw-json'

const KEY = 'mcpmoor'
const VERSION = 1
const LAUNCH_FIELDS = [
  ...['type', 'command', 'args', 'env', 'cwd', 'envFile', 'inheritEnv'],
  ...['url', 'headers', 'headersHelper', 'oauth'],
]
/** Claude Code lists this as not configured, and neither starts it nor reports a failure. */
const NO_SERVER = { type: 'http', url: '' }

type Fields = Record<string, unknown>

export interface StandIn {
  /** The real entry. Absent when another file defines the server. */
  definition?: Fields
  /** Whether Claude Code must not get the real entry while `needsGateway()` holds for it. */
  hidden: boolean
  /** The fields with which Claude Code starts the gateway. Absent when it starts nothing. */
  launch?: Fields
}

const partOf = (entry: Fields, launch: boolean) =>
  Object.fromEntries(Object.entries(entry).filter(([key]) => LAUNCH_FIELDS.includes(key) === launch))

/** The parts of an entry as it is written in a file, if it is a stand-in. */
export function readStandIn(written: unknown): StandIn | undefined {
  if (!isObject(written)) return undefined
  const { [KEY]: mark, ...outer } = written
  if (!isObject(mark) || mark.version !== VERSION) return undefined
  const runs = Array.isArray(outer.args) && outer.args.includes('serve')
  // An entry that looks like an ordinary server must be that server, since people approve it by reading it.
  if (!runs && outer.url !== '') return undefined
  return {
    definition: isObject(mark.server) ? { ...mark.server, ...partOf(outer, false) } : undefined,
    hidden: mark.hidden === true,
    launch: runs ? partOf(outer, true) : undefined,
  }
}

/** A stand-in as it is written. Fields such as `timeout` stay outside, where both programs read them. */
export function writeStandIn({ definition, hidden, launch = NO_SERVER }: StandIn): Fields {
  const mark = { version: VERSION, ...(hidden && { hidden }), ...(definition && { server: partOf(definition, true) }) }
  return { ...launch, ...partOf(definition ?? {}, false), [KEY]: mark }
}

/** The entry that mcpmoor reads in a written one. It is `undefined` for a stand-in that defines no server. */
export function definitionIn(written: unknown): unknown {
  const standIn = readStandIn(written)
  return standIn ? standIn.definition : written
}

/** `sandbox`, its misspellings, VS Code's `sandboxEnabled`, and a rule that was written beside it and not in it. */
export const SANDBOX_LIKE =
  /^\s*(s[adn]{1,3}[-_ ]?[box]{2,3}(ed|[-_]?enabled?)?|allowWrite|denyRead|allowedDomains)\s*$/i

/** Whether an entry limits its server with a field that Claude Code ignores. */
export function needsGateway(entry: object): boolean {
  const { disabled, enabled, inheritEnv, excludeTools, includeTools, roots, cwd, envFile } = entry as Fields
  const excludes = Array.isArray(excludeTools) && excludeTools.length > 0
  const isOff = disabled === true || enabled === false
  const isConfined = Object.entries(entry).some(([key, value]) => SANDBOX_LIKE.test(key) && value !== false)
  return isOff || isConfined || excludes || inheritEnv === false || [includeTools, roots, cwd, envFile].some(Boolean)
}
