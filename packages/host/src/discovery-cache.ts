import { existsSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import path from 'node:path'
import { type ClientCapabilities, type ListName, LISTS, type ServerDetails } from '@mcpmoor/protocol'
import { isObject, RawJson, stringify } from '@mcpmoor/raw-json'
import { type Plan, type PlannedServer, resolveLaunch, toolAccess } from '@mcpmoor/scopes'
import { writeAtomic } from '@mcpmoor/store'
import type { Lists } from './connection/catalog.ts'
import { credentialsOf } from './connection/route.ts'
import { holdsSecret, markSecrets, restoreSecrets } from './secret-marks.ts'
import { prune, serverFile } from './server-files.ts'
import { ignore } from './waiting.ts'

const FORMAT = 1
const MAX_TOTAL_BYTES = 500 * 1024 * 1024

export interface Discovery {
  time: number
  details: ServerDetails
  /** What the server was told that we can do. Some offer more tools to a client that can do more. */
  abilities: string[]
  lists: Lists
}

export const abilitiesOf = (capabilities: ClientCapabilities): string[] => Object.keys(capabilities)

/**
 * A server that gives us the tools that it gave an earlier client does not tell the two apart. Without this, each
 * `mcpmoor list` would make the next gateway of a more able client start every server to look again.
 */
export function mergeDiscoveries(earlier: Discovery | undefined, latest: Discovery): Discovery {
  if (!earlier) return latest
  const [before = [], now = []] = [earlier.lists.tools, latest.lists.tools]
  const same = before.length === now.length && before.every(({ text }, index) => text === now[index]?.text)
  const abilities = same ? [...new Set([...earlier.abilities, ...latest.abilities])] : latest.abilities
  return { ...latest, abilities, lists: { ...earlier.lists, ...latest.lists } }
}

const cacheFolder = (plan: Plan) => path.join(plan.folders.cache, 'discovery')
const cacheFile = (plan: Plan, server: string) => serverFile(cacheFolder(plan), plan, server, '.json')

export const hasDiscovery = (plan: Plan, server: string): boolean => existsSync(cacheFile(plan, server))

/** It takes some 5 ms to load, which is best spent while a server boots. */
export const loadCrypto = () => process.getBuiltinModule('node:crypto')

/** A digest of the expanded entry and the sign-in, so that a change to either is a miss. */
export async function cacheKey(plan: Plan, server: PlannedServer): Promise<string> {
  const launch = resolveLaunch(plan, server)
  const reached =
    launch.type === 'stdio'
      ? [launch.command, launch.args, launch.cwd, launch.ownEnv]
      : [launch.type, launch.url, launch.headers, launch.helper?.command, launch.oauth]
  const stored = launch.type !== 'stdio' || launch.missing.length > 0
  const stamp = stored && (await (await credentialsOf(plan, server)).stamp())
  return loadCrypto()
    .createHash('sha256')
    .update(JSON.stringify([reached, stamp]))
    .digest('hex')
}

/** What was saved under `key`. A file that is absent, damaged or of another format is a miss, and is rebuilt. */
export async function readDiscovery(plan: Plan, server: PlannedServer, key: string): Promise<Discovery | undefined> {
  const saved = await readFile(cacheFile(plan, server.name), 'utf8')
    .then((text) => RawJson.parse(restoreSecrets(text, key, () => resolveLaunch(plan, server).secrets)))
    .catch(ignore)
  if (!saved || !isObject(saved.value) || saved.value.version !== FORMAT || saved.value.key !== key) return undefined
  const { time, details, abilities } = saved.value
  if (typeof time !== 'number' || !isObject(details) || !isObject(details.capabilities) || !Array.isArray(abilities)) {
    return undefined
  }
  if (typeof details.revision !== 'string' || typeof (details.instructions ?? '') !== 'string') return undefined
  const lists: Record<string, RawJson[]> = {}
  for (const [name, list] of saved.get('lists')?.entries() ?? []) {
    const field = Object.hasOwn(LISTS, name) && LISTS[name as ListName].key
    const items = list.items()
    if (!field || !items.every(({ value }) => isObject(value) && typeof value[field] === 'string')) return undefined
    lists[name] = items
  }
  return lists.tools && ({ time, details, abilities, lists } as unknown as Discovery)
}

/** Saves a discovery, unless the server has put into it a token or stored secret, which a reader would not have at hand. */
export async function writeDiscovery(
  plan: Plan,
  server: PlannedServer,
  key: string,
  discovery: Discovery,
  secrets: Iterable<string>,
): Promise<void> {
  const text = markSecrets(stringify({ version: FORMAT, key, ...discovery }), key, resolveLaunch(plan, server).secrets)
  if (holdsSecret(text, secrets)) return dropDiscovery(plan, server.name)
  // Several gateways share the file, and one that read half of it would start the server.
  await writeAtomic(cacheFile(plan, server.name), text, { durable: false })
}

export const dropDiscovery = (plan: Plan, server: string): Promise<void> =>
  rm(cacheFile(plan, server), { force: true }).catch(ignore)

export const pruneDiscoveries = (plan: Plan, now: number): Promise<void> =>
  prune(cacheFolder(plan), MAX_TOTAL_BYTES, now)

/** The names of the tools that a server offered when it last ran, less hidden and denied ones. It starts nothing. */
export async function cachedToolNames(plan: Plan, server: PlannedServer): Promise<string[]> {
  if (server.verdict.kind !== 'ready') return []
  const found = await readDiscovery(plan, server, await cacheKey(plan, server))
  const names = found?.lists.tools?.map(({ value }) => value.name) ?? []
  return names.filter((name) => !['hidden', 'deny'].includes(toolAccess(plan, server, name)))
}
