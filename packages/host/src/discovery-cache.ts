import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { type ClientCapabilities, type ListName, LISTS, type ServerDetails } from '@mcpmoor/protocol'
import { isObject, RawJson, stringify } from '@mcpmoor/raw-json'
import { type Plan, type PlannedServer, resolveLaunch, toolAccess } from '@mcpmoor/scopes'
import type { Lists } from './connection/catalog.ts'
import { credentialsOf } from './connection/route.ts'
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

const cacheFolder = (plan: Plan) => path.join(plan.folders.cache, 'discovery')
const cacheFile = (plan: Plan, server: string) => serverFile(cacheFolder(plan), plan, server, '.json')

/** A digest of the expanded entry and the sign-in, so that a change to either is a miss. */
export async function cacheKey(plan: Plan, server: PlannedServer): Promise<string> {
  const launch = resolveLaunch(plan, server)
  const reached =
    launch.type === 'stdio'
      ? [launch.command, launch.args, launch.cwd, launch.ownEnv]
      : [launch.type, launch.url, launch.headers, launch.helper?.command, launch.oauth]
  const stored = launch.type !== 'stdio' || launch.missing.length > 0
  const stamp = stored && (await (await credentialsOf(plan, server)).stamp())
  const { createHash } = process.getBuiltinModule('node:crypto')
  return createHash('sha256')
    .update(JSON.stringify([reached, stamp]))
    .digest('hex')
}

/** What was saved under `key`. A file that is absent, damaged or of another format is a miss, and is rebuilt. */
export async function readDiscovery(plan: Plan, server: string, key: string): Promise<Discovery | undefined> {
  const saved = await readFile(cacheFile(plan, server), 'utf8')
    .then((text) => RawJson.parse(text))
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

/** Saves a discovery, unless the server has put one of our secrets into it. */
export async function writeDiscovery(
  plan: Plan,
  server: string,
  key: string,
  discovery: Discovery,
  secrets: Iterable<string>,
): Promise<void> {
  const file = cacheFile(plan, server)
  const text = stringify({ version: FORMAT, key, ...discovery })
  if (holdsSecret(text, secrets)) return dropDiscovery(plan, server)
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 })
  await writeFile(file, text, { mode: 0o600 })
}

/** A shorter value, such as `true` or `prod`, stands in ordinary descriptions. */
const MIN_SECRET_LENGTH = 8

const holdsSecret = (text: string, secrets: Iterable<string>) =>
  [...secrets].some(
    (secret) => secret.length >= MIN_SECRET_LENGTH && text.includes(JSON.stringify(secret).slice(1, -1)),
  )

export const dropDiscovery = (plan: Plan, server: string): Promise<void> =>
  rm(cacheFile(plan, server), { force: true }).catch(ignore)

export const pruneDiscoveries = (plan: Plan, now: number): Promise<void> =>
  prune(cacheFolder(plan), MAX_TOTAL_BYTES, now)

/** The names of the tools that a server offered when it last ran, less hidden and denied ones. It starts nothing. */
export async function cachedToolNames(plan: Plan, server: PlannedServer): Promise<string[]> {
  if (server.verdict.kind !== 'ready') return []
  const found = await readDiscovery(plan, server.name, await cacheKey(plan, server))
  const names = found?.lists.tools?.map(({ value }) => value.name) ?? []
  return names.filter((name) => !['hidden', 'deny'].includes(toolAccess(plan, server, name)))
}
