import path from 'node:path'
import type { Plan } from './plan.ts'
import type { SettingsLayer, SettingsSource, Snapshot } from './snapshot.ts'

const LOWEST_FIRST: SettingsSource[] = ['user', 'project', 'local', 'flag', 'managed']

export interface Layers {
  /** Every settings file, the lowest first. Any of them can restrict. */
  all: SettingsLayer[]
  /** Those that can also grant: a repository's are among them only in a trusted folder. */
  granting: SettingsLayer[]
  /** Those from outside the repository. */
  own: SettingsLayer[]
  managed: SettingsLayer[]
}

export const fromRepository = ({ source }: SettingsLayer): boolean => source === 'project' || source === 'local'

export function sortLayers(settings: readonly SettingsLayer[], trusted: boolean): Layers {
  const all = LOWEST_FIRST.flatMap((source) => settings.filter((layer) => layer.source === source))
  const own = all.filter((layer) => !fromRepository(layer))
  return { all, own, granting: trusted ? all : own, managed: all.filter(({ source }) => source === 'managed') }
}

/** Later tables win. On Windows, `Path` replaces `PATH`. */
export function mergeVariables(
  tables: (Readonly<Record<string, string | undefined>> | undefined)[],
  ignoreCase: boolean,
): Record<string, string> {
  const merged = new Map<string, [string, string]>()
  for (const [name, value] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    if (value !== undefined) merged.set(ignoreCase ? name.toUpperCase() : name, [name, value])
  }
  return Object.fromEntries(merged.values())
}

/** Whether each plugin that the settings name is on. An untrusted repository can only switch one off. */
export function pluginSwitches(settings: readonly SettingsLayer[], trusted: boolean): Map<string, boolean> {
  const switches = sortLayers(settings, trusted).all.flatMap((layer) =>
    Object.entries(layer.settings.enabledPlugins ?? {}).filter(([, on]) => !on || trusted || !fromRepository(layer)),
  )
  return new Map(switches)
}

/** A path from a file or a flag, which no shell has seen. */
export function resolvePath(base: string, given: string, home: string | undefined): string {
  return path.resolve(base, home ? given.replace(/^~(?=$|[\\/])/, () => home) : given)
}

/** The parts of a plan that come from settings alone. */
export function settingsParts(
  { all, granting, managed }: Layers,
  { folders, addDirs = [] }: Snapshot,
): Pick<Plan, 'permissions' | 'roots' | 'elicitationHooks' | 'permissionSources'> {
  const rules = (layers: SettingsLayer[], kind: 'allow' | 'ask' | 'deny') => [
    ...new Set(layers.flatMap(({ settings }) => settings.permissions?.[kind] ?? [])),
  ]
  const managedOnly = (key: 'allowManagedPermissionRulesOnly' | 'allowManagedHooksOnly' | 'disableAllHooks') =>
    managed.some(({ settings }) => settings[key])
  // Only the organisation can switch its own hooks off.
  const ownHooksOff = managedOnly('allowManagedHooksOnly') || all.some(({ settings }) => settings.disableAllHooks)
  const hookLayers = managedOnly('disableAllHooks') ? [] : ownHooksOff ? managed : granting
  const directories = granting.flatMap((layer) => {
    const base = fromRepository(layer) && layer.file ? path.resolve(layer.file, '../..') : folders.launch
    return (layer.settings.additionalDirectories ?? []).map((folder) => resolvePath(base, folder, folders.home))
  })
  return {
    permissions: {
      allow: rules(managedOnly('allowManagedPermissionRulesOnly') ? managed : granting, 'allow'),
      ask: rules(all, 'ask'),
      deny: rules(all, 'deny'),
    },
    permissionSources: all.map((layer) => {
      const own = layer.file && path.resolve(layer.file, fromRepository(layer) ? '../..' : '..')
      // A repository's rule is meant for its checkout, which may be a worktree or lie above the launch folder.
      const more = fromRepository(layer) || layer.source === 'managed' || !own ? [folders.top, folders.launch] : []
      const starts = [...new Set([...(own ? [own] : []), ...more])]
      return { ask: rules([layer], 'ask'), deny: rules([layer], 'deny'), folders: starts }
    }),
    roots: [...new Set([folders.launch, ...addDirs, ...directories])],
    elicitationHooks: hookLayers.flatMap(({ settings }) => settings.elicitationHooks ?? []),
  }
}
