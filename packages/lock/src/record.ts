// What a lock holds of one server. It may come from a stranger's repository, so it has no field for a URL, a program or
// a script: those are taken from the entry and from the packages themselves.
import { isObject } from '@mcpmoor/raw-json'

export const KINDS = ['instructions', 'tools', 'prompts'] as const
export type Kind = (typeof KINDS)[number]

/** Each is JSON text. A name has several forms if its server shows different clients different ones. */
export type Definitions = Record<Kind, string[]>

/** One package of an npm tree. */
export interface TreeNode {
  /** Its name in the registry, if its folder has another. */
  name?: string
  version: string
  integrity: string
  /** For a tarball from outside the registry: the place in the tree of the package whose manifest has its URL. */
  urlIn?: string
  optional?: boolean
  os?: string[]
  cpu?: string[]
  libc?: string[]
}

/** By folder, such as `node_modules/a/node_modules/b`. */
export type Tree = Record<string, TreeNode>

export interface LockedPackage {
  type: 'npm' | 'pypi' | 'oci'
  /** What the entry asked for when it was locked. With none of the fields below, that is started as it is. */
  requested: string[]
  tree?: Tree
  /** Of a Python package. */
  version?: string
  /** Of an image. */
  digest?: string
}

export interface LockRecord {
  package?: LockedPackage
  /** What the server lists when it has just started. */
  atStart: Definitions
  /** What it was only seen to list in a running host. */
  inSession: Definitions
}

export const byKind = <T>(make: (kind: Kind) => T): Record<Kind, T> => ({
  instructions: make('instructions'),
  tools: make('tools'),
  prompts: make('prompts'),
})

export const NAME = String.raw`(?:@[\w~-][\w.~-]*/)?[A-Za-z0-9~][\w.~-]*(?<!\.)`
const PLACE = new RegExp(`^node_modules/${NAME}(?:/node_modules/${NAME})*$`)
const INSIDE = '/node_modules/'

/** The place of the package in whose folder `place` lies; empty for the top. */
export const parentOf = (place: string): string => place.slice(0, Math.max(0, place.lastIndexOf(INSIDE)))
export const folderName = (place: string): string => `/${place}`.split(INSIDE).at(-1) ?? ''

type Check = (value: unknown) => boolean

const matches = (pattern: RegExp) => (value: unknown) => typeof value === 'string' && pattern.test(value)
const optional = (check: Check) => (value: unknown) => value === undefined || check(value)
const listOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check)
const isText = (value: unknown) => typeof value === 'string'
const platforms = optional(listOf(isText))
const named = optional(listOf((item) => isObject(item) && isText(item.name)))

const NODE: Record<keyof TreeNode, Check> = {
  name: optional(matches(new RegExp(`^${NAME}$`))),
  version: matches(/^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/),
  // The registry has only SHA-1 for what was published before 2017.
  integrity: matches(/^(?:sha512-[A-Za-z0-9+/]{86}==|sha1-[A-Za-z0-9+/]{27}=)$/),
  urlIn: optional(matches(PLACE)),
  optional: optional((value) => typeof value === 'boolean'),
  os: platforms,
  cpu: platforms,
  libc: platforms,
}
const PACKAGE: Record<keyof LockedPackage, Check> = {
  type: matches(/^(?:npm|pypi|oci)$/),
  requested: listOf(isText),
  tree: optional(isObject),
  version: optional(matches(/^\d[\w.!+-]*$/)),
  digest: optional(matches(/^sha256:[0-9a-f]{64}$/)),
}
const PIN_FIELDS = { npm: 'tree', pypi: 'version', oci: 'digest' }
const DEFINITIONS = { instructions: optional(listOf(isText)), tools: named, prompts: named }
const RECORD = { package: optional(isObject), inSession: optional(isObject), ...DEFINITIONS }

function fieldFault(value: unknown, checks: Record<string, Check>, where: string): string | undefined {
  if (!isObject(value)) return `${where} is no object`
  const unknown = Object.keys(value).find((key) => !Object.hasOwn(checks, key))
  if (unknown !== undefined) return `${where} has the field "${unknown}", which no lock has`
  const [wrong] = Object.entries(checks).find(([key, check]) => !check(value[key])) ?? []
  return wrong && `${where} has no valid "${wrong}"`
}

export function treeFault(tree: Record<string, unknown>): string | undefined {
  const folded = new Set<string>()
  for (const [place, node] of Object.entries(tree)) {
    const parent = parentOf(place)
    if (!PLACE.test(place) || (parent && !tree[parent])) return `"${place}" is no place for a package`
    // On macOS and Windows, one would be unpacked over the other.
    if (folded.has(place.toLowerCase())) return `"${place}" differs from another package only in case`
    folded.add(place.toLowerCase())
    const fault = fieldFault(node, NODE, `"${place}"`)
    if (fault) return fault
  }
  return undefined
}

function packageFault(locked: Record<string, unknown>): string | undefined {
  const own = PIN_FIELDS[locked.type as LockedPackage['type']]
  const foreign = Object.values(PIN_FIELDS).find((field) => field !== own && field in locked)
  return (
    fieldFault(locked, PACKAGE, 'its package') ??
    (foreign && `its package has a "${foreign}", which is for another type`) ??
    (isObject(locked.tree) ? treeFault(locked.tree) : undefined)
  )
}

/** What is wrong with the parsed record of a server, if anything is. */
export function recordFault(record: unknown): string | undefined {
  const { package: locked, inSession } = isObject(record) ? record : {}
  return (
    fieldFault(record, RECORD, 'it') ??
    (isObject(inSession) ? fieldFault(inSession, DEFINITIONS, '"inSession"') : undefined) ??
    (isObject(locked) ? packageFault(locked) : undefined)
  )
}
