import type { Entry } from '@mcpmoor/config'
import { valueAt } from '@mcpmoor/config/internal'
import { McpmoorError, messageOf, oneLine } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import type { Definition, Plan, PluginOrigin, Snapshot } from '@mcpmoor/scopes'
import type { Reading } from './reading.ts'

/** A bundle that a plugin's manifest names. */
export interface NamedBundle {
  source: string | URL
  pluginName: string
  plugin: PluginOrigin
  /** The manifest. */
  file: string
}

export const isBundle = (named: string): boolean => /\.(mcpb|dxt)$/.test(named)

/** How to unpack the bundle of each entry whose files are not there yet. */
const unpackers = new WeakMap<Entry, () => Promise<void>>()

/** A repository has no say in a plugin's options. */
function optionsOf(settings: Snapshot['settings'] = [], id: string, server: string): Record<string, string[]> {
  const tables = ['user', 'flag', 'managed']
    .flatMap((source) => settings.filter((layer) => layer.source === source))
    .map((layer) => valueAt(layer.settings.bundleOptions, [id, server]))
  const options = tables.filter(isObject).flatMap((table) => Object.entries(table))
  const isSet = (value: unknown) => value !== null && value !== '' && !isObject(value)
  return Object.fromEntries(
    options.flatMap(([key, value]) => (isSet(value) ? [[key, [value].flat().map(String)]] : [])),
  )
}

/** The servers of plugins' bundles. Their files are unpacked later, and only if the plan lets them start. */
export async function readBundles(
  reading: Reading,
  bundles: NamedBundle[],
  { folders, env, settings, exclusive }: Pick<Snapshot, 'folders' | 'env' | 'settings' | 'exclusive'>,
): Promise<Definition[]> {
  if (bundles.length === 0 || exclusive) return []
  const { pluginBundle } = await import('@mcpmoor/registry')
  const { cache, home = '', top: project } = folders
  const definitions = bundles.map(async ({ source, pluginName, plugin, file }): Promise<Definition[]> => {
    try {
      const { name, entry, unpack } = await pluginBundle(source, {
        env,
        plugin: { ...plugin, name: pluginName },
        folders: { cache, home, project },
        optionsFor: (server) => optionsOf(settings, plugin.id, server),
      })
      if (unpack) unpackers.set(entry, unpack)
      return [{ name: `plugin:${pluginName}:${name}`, scope: 'plugin', file, entry, plugin }]
    } catch (error) {
      const hint = error instanceof McpmoorError ? error.hint : undefined
      reading.warn({ code: 'invalid-plugin', message: oneLine(messageOf(error)), hint, file })
      return []
    }
  })
  return (await Promise.all(definitions)).flat()
}

/** Unpacks the bundles of the servers that may start. One that fails may not start after all. */
export async function unpackBundles({ servers }: Plan): Promise<void> {
  for (const server of servers) {
    const unpack = server.verdict.kind === 'ready' && unpackers.get(server.entry)
    if (!unpack) continue
    await unpack().catch((error: unknown) => {
      server.verdict = { kind: 'not-configured', reason: oneLine(messageOf(error)) }
    })
  }
}
