import { existsSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Definition, type Folders, pluginSwitches, resolvePath, type Snapshot } from '@mcpmoor/scopes'
import { findCheckout, locate, type Locations } from '@mcpmoor/store'
import { canonicalFolder, isFolder, isInside, realPath } from '@mcpmoor/store/internal'
import { readAgentServers, readFlagAgents } from './agent-file.ts'
import { readChoices } from './choices-file.ts'
import { withLocks } from './locks.ts'
import type { PlanOptions } from './options.ts'
import { readBundles } from './plugin-bundles.ts'
import { readPlugins } from './plugins.ts'
import { readPolicy } from './policy-folder.ts'
import type { Reading } from './reading.ts'
import { connectorServers, inScope, noteMisplacedFiles, readFlagServers, readProjectServers } from './server-files.ts'
import { chosenSources, readSettings } from './settings-files.ts'
import { readUserFile } from './user-file.ts'

/** The project's folders and the user's. */
export function findPlaces({ cwd, env }: PlanOptions): { folders: Folders; locations: Locations } {
  const launch = realPath(path.resolve(cwd))
  const locations = locate({ env, cwd: launch })
  const { home, state, cache, configDir } = locations
  const config = existsSync(configDir) ? configDir : undefined
  return { folders: { launch, ...findCheckout(launch), state, cache, home, config }, locations }
}

/** Reads, in order: the policy and the user's files, trust, then what trust unlocks. It starts no program. */
export async function takeSnapshot(options: PlanOptions, reading: Reading): Promise<Snapshot> {
  const { folders, locations } = findPlaces(options)
  if (reading.isFirst && !isFolder(folders.launch)) {
    throw new McpmoorError('usage', `the project folder ${folders.launch} does not exist`)
  }
  const resolve = (given: string) => resolvePath(options.cwd, given, locations.home)
  const addDirs = (options.addDirs ?? []).map(resolve)

  const policy = readPolicy(reading, options)
  const userFile = readUserFile(reading, locations.userFile, folders.root)
  const choices = readChoices(reading, folders.state)
  const granted = new Set([...userFile.trusted, ...choices.trusted.map((folder) => canonicalFolder(folder))])
  const isTrusted = (folder: string) => granted.has(canonicalFolder(folder))
  const trusted = isTrusted(folders.root)
  const settings = [...readSettings(reading, options, folders, locations), ...policy.layers]

  const sources: Definition[][] = [readFlagServers(reading, options, locations)]
  let pluginDefaults: Snapshot['pluginDefaults']
  if (!options.strictMcpConfig) {
    const given = (options.pluginDirs ?? []).map(resolve)
    const plugins = readPlugins(reading, {
      folders,
      locations,
      given,
      trusted,
      switches: pluginSwitches(settings, trusted),
    })
    pluginDefaults = plugins.pluginDefaults
    sources.push(policy.definitions, inScope('local', userFile.local), inScope('user', userFile.user))
    const { exclusive } = policy
    sources.push(await readBundles(reading, plugins.bundles, { folders, env: options.env, settings, exclusive }))
    sources.push(plugins.definitions, connectorServers(options))
    if (chosenSources(options).includes('project')) sources.push(readProjectServers(reading, folders))
    const agents = options.agents === undefined ? undefined : readFlagAgents(reading, options.agents, options.agent)
    sources.push(agents?.definitions ?? [])
    if (options.agent && !agents?.picked) {
      const search = { folders, configDir: locations.configDir, addDirs, isTrusted }
      sources.push(await readAgentServers(reading, resolve(options.agent), search))
    }
    noteMisplacedFiles(reading, folders, locations)
  }

  const definitions = await withLocks(reading, sources.flat(), folders)
  const projectFiles = new Set(definitions.flatMap(({ scope, file }) => (scope === 'project' && file) || []))
  const agentFiles = new Set(definitions.flatMap(({ scope, file }) => (scope === 'agent' && file) || []))
  const trustedAbove = [...projectFiles]
    .map((file) => path.dirname(file))
    .filter((folder) => !isInside(folders.top, folder) && isTrusted(findCheckout(folder).root))
  return {
    folders,
    env: options.env,
    definitions,
    settings,
    record: userFile.record,
    choices: choices.servers,
    grants: choices.grants,
    trustedFolders: [...(trusted ? [folders.root] : []), ...trustedAbove],
    realPaths: Object.fromEntries([...projectFiles, ...agentFiles].map((file) => [file, realPath(file)])),
    exclusive: policy.exclusive,
    pluginDefaults,
    addDirs,
    ...reading.findings(),
  }
}
