import path from 'node:path'
import { parseSettings, type Settings } from '@mcpmoor/config'
import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { type Folders, resolvePath, type SettingsLayer, type SettingsSource } from '@mcpmoor/scopes'
import type { Locations } from '@mcpmoor/store'
import { realPath } from '@mcpmoor/store/internal'
import type { PlanOptions } from './options.ts'
import { fromJson, type Reading } from './reading.ts'

const SOURCES = ['user', 'project', 'local']

export const isInlineJson = (text: string): boolean => text.trimStart().startsWith('{')

export const settingsParser = (managed: boolean) =>
  fromJson<Settings>((document) => {
    const parsed = parseSettings(document, { managed })
    return parsed.problem ? parsed : { value: parsed.settings, diagnostics: parsed.diagnostics }
  })

export function chosenSources({ settingSources = SOURCES }: PlanOptions): string[] {
  const chosen = settingSources.flatMap((item) => item.split(',').map((word) => word.trim())).filter(Boolean)
  const unknown = chosen.find((source) => !SOURCES.includes(source))
  if (unknown === undefined) return chosen
  const hint = didYouMean(unknown, SOURCES) ?? 'use user, project or local'
  throw new McpmoorError('usage', `${JSON.stringify(unknown)} is no setting source`, { hint })
}

/** The folders whose `.claude/settings.local.json` belongs to this project. A worktree shares its main checkout's. */
export const settingsFolders = ({ root, top, launch }: Folders): string[] => [...new Set([root, top, launch])]

/** The user's settings, the repository's, and those of `--settings`. */
export function readSettings(
  reading: Reading,
  options: PlanOptions,
  folders: Folders,
  locations: Locations,
): SettingsLayer[] {
  const sources = chosenSources(options)
  const parse = settingsParser(false)
  const layers: SettingsLayer[] = []
  const add = (source: SettingsSource, file: string) => {
    const settings = reading.read(file, { kind: 'settings', parse, blocks: 'all', required: source === 'flag' })
    if (settings) layers.push({ source, file, settings })
  }

  if (sources.includes('user')) add('user', locations.userSettings)
  for (const folder of settingsFolders(folders)) {
    const claude = path.join(folder, '.claude')
    // In the home folder, `.claude` is the user's own and no repository's.
    const isOwn = realPath(claude) === realPath(locations.configDir)
    const inCheckout = folder === folders.top || folder === folders.launch
    if (sources.includes('project') && inCheckout && !isOwn) add('project', path.join(claude, 'settings.json'))
    const ownHome = isOwn && realPath(path.dirname(locations.configDir)) === folder
    if (sources.includes('local')) add(ownHome ? 'user' : 'local', path.join(claude, 'settings.local.json'))
  }
  const { settings, cwd } = options
  if (settings && isInlineJson(settings))
    layers.push({ source: 'flag', settings: reading.inline('--settings', settings, parse) })
  else if (settings) add('flag', resolvePath(cwd, settings, locations.home))
  return layers
}
