import path from 'node:path'
import { type NamedEntry, parseServers } from '@mcpmoor/config'
import { documentOfValue, tableAt, valueAt } from '@mcpmoor/config/internal'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import type { Definition, Folders } from '@mcpmoor/scopes'
import type { Locations } from '@mcpmoor/store'
import { canonicalFolder, isInside, namesIn } from '@mcpmoor/store/internal'
import { isBundle, type NamedBundle } from './plugin-bundles.ts'
import { fromJson, type Reading } from './reading.ts'
import { serversParser } from './server-files.ts'

interface Manifest {
  name?: string
  defaultEnabled: boolean
  /** Servers written in place, and paths of files that hold more. */
  parts: (NamedEntry[] | string)[]
  optionDefaults: Record<string, string>
}

/** A folder that may hold a plugin. One that is not installed takes its name from its manifest. */
type Found = { root: string } & ({ id: string } | { source: 'inline' | 'skills-dir' })

export interface PluginSearch {
  folders: Folders
  locations: Locations
  /** The folders of `--plugin-dir`. */
  given: string[]
  switches: Map<string, boolean>
  trusted: boolean
}

const MANIFEST = path.join('.claude-plugin', 'plugin.json')

const parseManifest = fromJson<Manifest>((document) => {
  const at = (key: string) => valueAt(document.value, [key])
  const [name, listed] = [at('name'), at('mcpServers') ?? []]
  const parts = [listed].flat().map((part: unknown) => {
    if (typeof part === 'string') return part
    return parseServers(part === listed ? document : documentOfValue({ mcpServers: part }, document.file), [
      'mcpServers',
    ])
  })
  const defaults = Object.entries(tableAt(document.value, ['userConfig'])).flatMap(
    ([key, option]): [string, string][] => {
      const value = valueAt(option, ['default']) as string | number | boolean | string[] | null | undefined
      return value === undefined || value === null ? [] : [[key, String(value)]]
    },
  )
  return {
    value: {
      name: typeof name === 'string' && /^[\w.-]+$/.test(name) ? name : undefined,
      defaultEnabled: at('defaultEnabled') !== false,
      parts: parts.map((part) => (typeof part === 'string' ? part : part.servers)),
      optionDefaults: Object.fromEntries(defaults),
    },
    diagnostics: parts.flatMap((part) => (typeof part === 'string' ? [] : part.diagnostics)),
  }
})

function installed(reading: Reading, { folders, locations }: PluginSearch): Found[] {
  const here = [folders.root, folders.top, folders.launch].map((folder) => canonicalFolder(folder))
  const parse = fromJson<Found[]>(({ value }) => ({
    value: Object.entries(tableAt(value, ['plugins'])).flatMap(([id, listed]) => {
      const installs = [listed].flat().filter(isObject)
      const forProject = installs.find(
        ({ projectPath }) => typeof projectPath === 'string' && here.includes(canonicalFolder(projectPath)),
      )
      const forUser = installs.find(({ scope }) => scope !== 'project' && scope !== 'local')
      const { installPath } = forProject ?? forUser ?? {}
      return typeof installPath === 'string' ? [{ id, root: path.resolve(locations.plugins, installPath) }] : []
    }),
  }))
  return reading.read(path.join(locations.plugins, 'installed_plugins.json'), { kind: 'plugins', parse }) ?? []
}

function amongSkills(reading: Reading, claudeFolder: string): Found[] {
  const folder = path.join(claudeFolder, 'skills')
  // What cannot be listed brings no plugin, and can deny nothing.
  const roots = (reading.look(folder) ? namesIn(folder) : []).map((name) => path.join(folder, name))
  return roots.filter((root) => reading.look(path.join(root, MANIFEST))).map((root) => ({ root, source: 'skills-dir' }))
}

/** `.mcp.json` first, then the manifest's own, so that the manifest wins a name. */
function serversOf(reading: Reading, root: string, parts: Manifest['parts']) {
  const bundles: NamedBundle['source'][] = []
  const source = { kind: 'plugin servers', parse: serversParser({ wrapperOptional: true }) }
  const named = parts.flatMap((part) => {
    if (typeof part !== 'string') return part
    const file = path.resolve(root, part.replace('${CLAUDE_PLUGIN_ROOT}', '.'))
    const isOwn = isInside(root, file) && reading.look(file)
    const isAddress = part.startsWith('https://') && URL.canParse(part)
    if (isBundle(part) && (isOwn || isAddress)) {
      bundles.push(isAddress ? new URL(part) : file)
      return []
    }
    if (isOwn) return reading.read(file, source) ?? []
    const message = `"mcpServers" names ${JSON.stringify(part)}, which is no file of the plugin`
    reading.warn({ code: 'invalid-plugin', message, file: path.join(root, MANIFEST) })
    return []
  })
  const all = [...(reading.read(path.join(root, '.mcp.json'), source) ?? []), ...named]
  return { servers: [...new Map(all.map((server) => [server.name, server])).values()], bundles }
}

/** The servers and bundles of the enabled plugins, and each plugin's default options. */
export function readPlugins(reading: Reading, search: PluginSearch) {
  const { folders, locations, given, switches, trusted } = search
  const lost = given.find((root) => !reading.look(root))
  if (lost && reading.isFirst) throw new McpmoorError('invalid-config', `the plugin folder ${lost} does not exist`)
  const found: Found[] = [
    ...given.map((root) => ({ root, source: 'inline' as const })),
    ...installed(reading, search),
    ...(trusted ? amongSkills(reading, path.join(folders.top, '.claude')) : []),
    ...amongSkills(reading, locations.configDir),
  ]

  const definitions: Definition[] = []
  const bundles: NamedBundle[] = []
  const pluginDefaults = new Map<string, Record<string, string>>()
  const names = new Set<string>()
  for (const candidate of found) {
    const { root } = candidate
    if ('id' in candidate && switches.get(candidate.id) === false) continue
    const manifestFile = path.join(root, MANIFEST)
    const manifest = reading.read(manifestFile, { kind: 'plugin manifest', parse: parseManifest })
    // A manifest that cannot be read may be the one that keeps the plugin off.
    if (!manifest && reading.unreadable.has(manifestFile)) continue
    const name = manifest?.name ?? ('id' in candidate ? candidate.id.replace(/@[^@]*$/, '') : path.basename(root))
    const id = 'id' in candidate ? candidate.id : `${name}@${candidate.source}`
    const enabled = switches.get(id) ?? (given.includes(root) || (manifest?.defaultEnabled ?? true))
    if (!enabled || names.has(name)) continue
    names.add(name)
    pluginDefaults.set(id, manifest?.optionDefaults ?? {})
    const plugin = { id, root, data: path.join(locations.plugins, 'data', id.replace(/[^\w-]/g, '-')) }
    const listed = serversOf(reading, root, manifest?.parts ?? [])
    bundles.push(...listed.bundles.map((source) => ({ source, pluginName: name, plugin, file: manifestFile })))
    for (const server of listed.servers) {
      definitions.push({ ...server, name: `plugin:${name}:${server.name}`, scope: 'plugin', plugin })
    }
  }
  return { definitions, bundles, pluginDefaults }
}
