import { readdirSync } from 'node:fs'
import path from 'node:path'
import { systemCode } from '@mcpmoor/diagnostics'
import type { Definition, SettingsLayer } from '@mcpmoor/scopes'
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
/** What a policy folder may hold. */
const POLICY_FILES = { servers: 'managed-mcp.json', settings: 'managed-settings.json', more: 'managed-settings.d' }

/** Where an administrator puts the policy. No variable moves it. */
function systemPolicyFolder(): string {
  if (process.platform === 'win32') return 'C:\\Program Files\\ClaudeCode'
  return process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code'
}

/** The system's folder if it holds a policy, or may hold one that we cannot see; else `fallback`. */
export function choosePolicyFolder(reading: Reading, system: string, fallback: string | undefined): string {
  const present = Object.values(POLICY_FILES).filter((name) => reading.look(path.join(system, name)))
  return fallback && present.length === 0 ? fallback : system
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
export function readPolicy(reading: Reading, { cwd, env, policyDir }: PlanOptions): ManagedPolicy {
  const fallback = env.MCPMOOR_POLICY_DIR && path.resolve(cwd, env.MCPMOOR_POLICY_DIR)
  const folder = policyDir ? path.resolve(cwd, policyDir) : choosePolicyFolder(reading, systemPolicyFolder(), fallback)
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
