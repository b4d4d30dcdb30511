import path from 'node:path'
import type { ClientCapabilities, ListName, ServerDetails } from '@mcpmoor/protocol'
import { ignore, LISTS } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, stringify } from '@mcpmoor/raw-json'
import { isPersonal, type Plan, type PlannedServer, resolveLaunch, userVariables } from '@mcpmoor/scopes'
import type { HostStores } from './api.ts'
import type { CacheHints, Lists } from './connection/catalog.ts'
import { credentialsOf } from './connection/transport-factory.ts'
import { isCredentialLike } from '@mcpmoor/env'
import { decidingVariables } from '@mcpmoor/loader/internal'
import { holdsSecret, markSecrets, restoreSecrets } from './secret-marks.ts'
import { fileStore, type KeyValueStore } from '@mcpmoor/store'

const FORMAT = 1
const MAX_TOTAL_BYTES = 500 * 1024 * 1024

export interface CachedDiscovery {
  time: number
  details: ServerDetails
  /** What the server was told that we can do. Some offer more tools to a client that can do more. */
  abilities: string[]
  lists: Lists
  hints: CacheHints
}

const isPrivate = ({ hints }: CachedDiscovery): boolean => Object.values(hints).some((hint) => hint?.private)

/** A server may show a client that renders apps other tools in place of its plain ones, so lacking that counts too. */
export const abilitiesOf = (capabilities: ClientCapabilities): string[] => [
  ...Object.keys(capabilities),
  ...(capabilities.extensions ? [] : ['plain']),
]

/**
 * A server that gives us the tools that it gave an earlier client does not tell the two apart. Without this, each
 * `mcpmoor list` would make the next gateway of a more able client start every server to look again.
 */
function mergeDiscoveries(earlier: CachedDiscovery | undefined, latest: CachedDiscovery): CachedDiscovery {
  if (!earlier) return latest
  const [before = [], now = []] = [earlier.lists.tools, latest.lists.tools]
  const same = before.length === now.length && before.every(({ text }, index) => text === now[index]?.text)
  const abilities = same ? [...new Set([...earlier.abilities, ...latest.abilities])] : latest.abilities
  // What is carried over is no younger for it.
  const carried = Object.keys(earlier.lists).some((name) => !(name in latest.lists))
  const [lists, hints] = [
    { ...earlier.lists, ...latest.lists },
    { ...earlier.hints, ...latest.hints },
  ]
  return { ...latest, abilities, time: (carried ? earlier : latest).time, lists, hints }
}

export const listStore = ({ folders }: Plan, stores: HostStores | undefined): KeyValueStore =>
  stores?.lists ?? fileStore(path.join(folders.cache, 'discovery'), { cacheBytes: MAX_TOTAL_BYTES })

/** It takes some 5 ms to load, which is best spent while a server boots. */
export const loadCrypto = () => process.getBuiltinModule('node:crypto')

/** A digest of all that may decide what a server shows, so that another account or setting is a miss. Its first half is the account's. */
async function cacheKey(plan: Plan, server: PlannedServer, stores: HostStores | undefined): Promise<string> {
  const launch = resolveLaunch(plan, server)
  const reached =
    launch.type === 'stdio'
      ? [launch.command, launch.args, launch.cwd]
      : [launch.type, launch.url, launch.headers, launch.helper?.command, launch.oauth]
  const stored = launch.type !== 'stdio' || launch.missing.length > 0 || userVariables(plan, server).length > 0
  const storedVersion = stored && (await (await credentialsOf(plan, server, stores)).version())
  const variables = Object.entries(decidingVariables(plan, launch))
  const account = [
    reached,
    storedVersion,
    ...(server.lock ? [server.lock.text] : []),
    launch.type === 'stdio' && launch.ownEnv,
    variables.filter(([name]) => isCredentialLike(name)),
  ]
  const digest = (part: unknown) => loadCrypto().createHash('sha256').update(JSON.stringify(part)).digest('hex')
  return `${digest(account)}-${digest(variables)}`
}

const isHint = (hint: unknown) => isObject(hint) && typeof hint.time === 'number' && typeof hint.ttlMs === 'number'

/** A text that is damaged or of another format is a miss, and is rebuilt. */
function parseDiscovery(text: string, key: string): CachedDiscovery | undefined {
  const saved = RawJson.parse(text)
  if (!isObject(saved.value) || saved.value.version !== FORMAT || saved.value.key !== key) return undefined
  const { time, details, abilities, hints = {} } = saved.value
  if (typeof time !== 'number' || !isObject(details) || !isObject(details.capabilities) || !Array.isArray(abilities)) {
    return undefined
  }
  if (typeof details.revision !== 'string' || typeof (details.instructions ?? '') !== 'string') return undefined
  if (!isObject(hints) || !Object.values(hints).every(isHint)) return undefined
  const lists: Record<string, RawJson[]> = {}
  for (const [name, list] of saved.get('lists')?.entries() ?? []) {
    const field = Object.hasOwn(LISTS, name) && LISTS[name as ListName].key
    const items = list.items()
    if (!field || !items.every(({ value }) => isObject(value) && typeof value[field] === 'string')) return undefined
    lists[name] = items
  }
  return lists.tools && ({ time, details, abilities, lists, hints } as unknown as CachedDiscovery)
}

export type DiscoveryCache = ReturnType<typeof discoveryCache>

/** The cached lists of one server, as it is started or reached at one time. */
export function discoveryCache(plan: Plan, server: PlannedServer, stores?: HostStores) {
  const store = listStore(plan, stores)
  const prefix = isPersonal(plan, server) ? ['users', plan.user ?? '', server.name] : [plan.folders.root, server.name]
  const launchSecrets = () => resolveLaunch(plan, server).secrets
  let digest: Promise<string> | undefined
  const ownKey = () => (digest ??= cacheKey(plan, server, stores))
  let latest: Promise<CachedDiscovery | undefined> | undefined

  async function load(anySettings: boolean): Promise<CachedDiscovery | undefined> {
    const keys = await store.list(prefix)
    // With nothing saved, the server is started before the digest is worked out.
    if (keys.length === 0) return undefined
    const own = await ownKey()
    const isAlike = (other: string) => other.split('-')[0] === own.split('-')[0]
    const key = (anySettings && !keys.includes(own) && keys.find(isAlike)) || own
    const text = await store.get([...prefix, key])
    return text === undefined ? text : parseDiscovery(restoreSecrets(text, key, launchSecrets), key)
  }

  /** With `anySettings`, what the same account was shown under other variables will do. */
  const read = ({ anySettings = false } = {}) => (latest ??= load(anySettings).catch(ignore))

  /** Saves nothing if the server has put into its lists a token or stored secret, which a reader would not have at hand. */
  async function write(found: CachedDiscovery, secrets: Iterable<string>): Promise<void> {
    const key = await ownKey()
    const discovery = mergeDiscoveries(await read(), found)
    latest = Promise.resolve(discovery)
    const text = markSecrets(stringify({ version: FORMAT, key, ...discovery }), key, launchSecrets())
    const place = [...prefix, key]
    // The key cannot tell which account a helper's credential is for.
    const unkeyed = server.entry.type !== 'stdio' && server.entry.headersHelper !== undefined && isPrivate(discovery)
    await (unkeyed || holdsSecret(text, secrets) ? store.delete(place) : store.set(place, text))
  }

  /** Forgets the lists of every account. */
  async function drop(): Promise<void> {
    const keys = await store.list(prefix)
    await Promise.all(keys.map((key) => store.delete([...prefix, key])))
  }

  return { read, write, drop }
}
