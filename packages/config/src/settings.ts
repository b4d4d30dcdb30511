import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { type JsonDocument, valueAt } from './jsonc/document.ts'
import { fileNotes, type NamedEntry, parseServers } from './parse-servers.ts'

/** One item of `allowedMcpServers` or `deniedMcpServers`. */
export type ServerRule = { serverName: string } | { serverCommand: string[] } | { serverUrl: string }

const SWITCHES = [
  'enableAllProjectMcpServers',
  'allowManagedMcpServersOnly',
  'allowManagedPermissionRulesOnly',
  'allowManagedHooksOnly',
  'allowAllClaudeAiMcps',
  'disableAllHooks',
  'disableClaudeAiConnectors',
] as const

/** The part of a settings file that concerns MCP. */
export interface Settings extends Partial<Record<(typeof SWITCHES)[number], boolean>> {
  env?: Record<string, string>
  enabledMcpjsonServers?: string[]
  disabledMcpjsonServers?: string[]
  allowedMcpServers?: ServerRule[]
  deniedMcpServers?: ServerRule[]
  permissions?: { allow?: string[]; ask?: string[]; deny?: string[] }
  additionalDirectories?: string[]
  elicitationHooks?: { command: string; matcher?: string; timeoutMs?: number }[]
  enabledPlugins?: Record<string, boolean>
  /** `pluginConfigs[id].options`, by plugin. */
  pluginOptions?: Record<string, Record<string, string>>
  managedMcpServers?: NamedEntry[]
}

export type ParsedSettings =
  | { settings: Settings; diagnostics: Diagnostic[]; problem?: undefined }
  /** A restriction could not be understood, so the file is of no more use than one that cannot be parsed. */
  | { settings?: undefined; problem: Diagnostic }

const isText = (value: unknown) => typeof value === 'string'
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const entriesOf = (value: unknown) => (isObject(value) ? Object.entries(value) : [])

function isRule(item: unknown): item is ServerRule {
  const [first, ...others] = entriesOf(item).filter(([key]) => /^server(Name|Command|Url)$/.test(key))
  if (!first || others.length > 0) return false
  const [key, value] = first
  return key === 'serverCommand' ? listOf(value).length > 0 && listOf(value).every(isText) : isText(value) && !!value
}

function scalars(table: unknown): Record<string, string> {
  const texts = entriesOf(table).filter(([, value]) => value !== null && !isObject(value))
  return Object.fromEntries(texts.map(([name, value]) => [name, String(value)]))
}

function elicitationHooks(groups: unknown): Settings['elicitationHooks'] {
  return listOf(groups).flatMap((group) => {
    const matcher = valueAt(group, ['matcher'])
    return listOf(valueAt(group, ['hooks'])).flatMap((hook) => {
      if (!isObject(hook) || hook.type !== 'command' || !isText(hook.command)) return []
      return {
        command: hook.command,
        ...(isText(matcher) && matcher !== '' && matcher !== '*' && { matcher }),
        ...(typeof hook.timeout === 'number' && { timeoutMs: hook.timeout * 1000 }),
      }
    })
  })
}

/** Reads a settings file. Only a managed one can bring servers. */
export function parseSettings(document: JsonDocument, { managed = false } = {}): ParsedSettings {
  const { file } = document
  const diagnostics = fileNotes(document, { holdsServers: false })
  let problem: Diagnostic | undefined
  const at = (...path: string[]) => valueAt(document.value, path) ?? undefined
  const wrong = (path: string[], shape: string, restricts: boolean) => {
    const found = { code: 'invalid-setting', message: `"${path.join('.')}" must be ${shape}`, file }
    if (restricts) problem ??= { severity: 'error', ...found, ...document.positionOf(path) }
    else diagnostics.push({ severity: 'warning', ...found, hint: 'the rest is used', ...document.positionOf(path) })
  }
  const list = <T>(path: string[], isItem: (item: unknown) => item is T, shape: string, restricts: boolean) => {
    const value = at(...path)
    if (value === undefined) return undefined
    if (!Array.isArray(value) || !value.every(isItem)) wrong(path, shape, restricts)
    return listOf(value).filter(isItem)
  }
  const texts = (path: string[], restricts = false) => list(path, isText, 'a list of strings', restricts)
  const ruleList = 'a list of objects, each with one of "serverName", "serverUrl" or "serverCommand" (a list)'

  if (at('permissions') !== undefined && !isObject(at('permissions'))) wrong(['permissions'], 'an object', true)
  if (at('env') !== undefined && !isObject(at('env'))) wrong(['env'], 'an object of strings', false)
  // The first of two equal keys is lost, and it may be the one with the denial.
  for (const above of [[], ['permissions']]) {
    const repeated = document.repeatedKeys(above)
    const key = repeated.find((name) => /^(permissions|deny|ask|deniedMcpServers|disabledMcpjsonServers)$/.test(name))
    if (key) wrong([...above, key], 'given only once', true)
  }
  const settings: Settings = {
    env: scalars(at('env')),
    enabledMcpjsonServers: texts(['enabledMcpjsonServers']),
    disabledMcpjsonServers: texts(['disabledMcpjsonServers'], true),
    allowedMcpServers: list(['allowedMcpServers'], isRule, ruleList, false),
    deniedMcpServers: list(['deniedMcpServers'], isRule, ruleList, true),
    permissions: {
      allow: texts(['permissions', 'allow']),
      ask: texts(['permissions', 'ask'], true),
      deny: texts(['permissions', 'deny'], true),
    },
    additionalDirectories: [
      ...(texts(['permissions', 'additionalDirectories']) ?? []),
      ...(texts(['additionalDirectories']) ?? []),
    ],
    elicitationHooks: elicitationHooks(at('hooks', 'Elicitation')),
    enabledPlugins: Object.fromEntries(entriesOf(at('enabledPlugins')).map(([id, on]) => [id, !!on && on !== 'false'])),
    pluginOptions: Object.fromEntries(
      entriesOf(at('pluginConfigs')).map(([id, config]) => [id, scalars(valueAt(config, ['options']))]),
    ),
  }
  for (const key of SWITCHES) {
    const value = at(key)
    if (typeof value === 'boolean') settings[key] = value
    else if (value !== undefined) wrong([key], 'true or false, without quotes', /^(disable|allowManaged)/.test(key))
  }

  if (managed) {
    const parsed = parseServers(document, ['managedMcpServers'])
    settings.managedMcpServers = parsed.servers
    diagnostics.push(...parsed.diagnostics)
  }
  for (const key of managed ? ['mcpServers'] : ['mcpServers', 'managedMcpServers']) {
    if (entriesOf(at(key)).length === 0) continue
    diagnostics.push({
      severity: 'warning',
      code: 'misplaced-servers',
      message: `"${key}" in a settings file is not loaded`,
      hint: managed ? 'rename it to "managedMcpServers"' : 'move the servers to .mcp.json or ~/.claude.json',
      file,
      ...document.positionOf([key]),
    })
  }
  return problem ? { problem } : { settings, diagnostics }
}
