import { readdirSync } from 'node:fs'
import path from 'node:path'
import { systemCode } from '@mcpmoor/diagnostics'
import type { Definition, SettingsLayer } from '@mcpmoor/scopes'
import { choosePolicyFolder, POLICY_FILES, systemPolicyFolder } from '@mcpmoor/store/internal'
import { inScope, serversParser } from './server-files.ts'
import type { PlanOptions } from './options.ts'
import type { Reading } from './reading.ts'
import { settingsParser } from './settings-files.ts'

export interface ManagedPolicy {
  layers: SettingsLayer[]
  definitions: Definition[]
  /** The path of `managed-mcp.json`, if there is one. */
  exclusive?: string
}

const GUARDED = { blocks: 'all', managed: true } as const

function policyFolder(reading: Reading, { cwd, env, policyDir }: PlanOptions): string {
  if (policyDir) return path.resolve(cwd, policyDir)
  const system = systemPolicyFolder()
  for (const name of Object.values(POLICY_FILES)) reading.look(path.join(system, name))
  return choosePolicyFolder(system, env.MCPMOOR_POLICY_DIR && path.resolve(cwd, env.MCPMOOR_POLICY_DIR))
}

function dropIns(reading: Reading, folder: string): string[] {
  if (!reading.look(folder)) return []
  try {
    const names = readdirSync(folder).filter((name) => name.endsWith('.json') && !name.startsWith('.'))
    return names.sort().map((name) => path.join(folder, name))
  } catch (error) {
    const message = `cannot be read as a folder (${systemCode(error)})`
    reading.fail(folder, { severity: 'error', code: 'unreadable-file', message, file: folder }, GUARDED)
    return []
  }
}

/** What the organisation has set. Any part of it that cannot be read blocks every server. */
export function readPolicy(reading: Reading, options: PlanOptions): ManagedPolicy {
  const folder = policyFolder(reading, options)
  const files = [path.join(folder, POLICY_FILES.settings), ...dropIns(reading, path.join(folder, POLICY_FILES.more))]
  const layers = files.flatMap((file): SettingsLayer[] => {
    const settings = reading.read(file, { kind: 'managed settings', parse: settingsParser(true), ...GUARDED })
    return settings ? [{ source: 'managed', file, settings }] : []
  })
  const provided = layers.toReversed().flatMap(({ settings }) => inScope('managed', settings.managedMcpServers))

  const file = path.join(folder, POLICY_FILES.servers)
  const fixed = reading.read(file, { kind: 'managed servers', parse: serversParser(), ...GUARDED })
  return {
    layers,
    definitions: [...inScope('managed', fixed), ...provided.map((definition) => ({ ...definition, hostOnly: true }))],
    exclusive: reading.look(file) ? file : undefined,
  }
}
