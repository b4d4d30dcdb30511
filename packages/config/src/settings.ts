import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { type JsonDocument, tableAt, valueAt } from './jsonc/document.ts'
import { withoutNulls } from './parse-entry.ts'
import { fileNotes, type NamedEntry, parseServers } from './parse-servers.ts'
import { type CheckedSettings, settingsSchema } from './settings-schema.ts'

/** The part of a settings file that concerns MCP. */
export interface Settings extends Partial<ReturnType<typeof settingsOf>> {
  managedMcpServers?: NamedEntry[]
}

export type ParsedSettings =
  | { settings: Settings; diagnostics: Diagnostic[]; problem?: undefined }
  /** A restriction could not be understood, so the file is of no more use than one that cannot be parsed. */
  | { settings?: undefined; problem: Diagnostic }

/** The settings that forbid something, which may not be dropped for being wrong. */
const RESTRICTION = /^(permissions(\.ask|\.deny)?$|deniedMcpServers|disable|allowManaged|groups|rateLimits)/

const LOST_IF_REPEATED = /^(permissions|deny|ask|deniedMcpServers|disabledMcpjsonServers|groups|rateLimits)$/

/** Reads the fields, without those parts that are wrong. `wrong` hears of each such setting once. */
function readFields(written: unknown, wrong: (path: string[], expected: string) => void): CheckedSettings {
  const value = withoutNulls(isObject(written) ? written : {})
  if (isObject(value.permissions)) value.permissions = withoutNulls(value.permissions)
  const { data, error } = settingsSchema().safeParse(value)
  if (data) return data

  const settings = new Map<string, { path: string[]; message: string; items: Set<PropertyKey | undefined> }>()
  for (const issue of error.issues) {
    const path = issue.path.slice(0, issue.path[0] === 'permissions' ? 2 : 1).map(String)
    if (path[0] === 'groups')
      wrong(
        issue.path.filter((key) => typeof key === 'string'),
        issue.message,
      )
    const setting = settings.get(path.join('.')) ?? { path, message: issue.message, items: new Set() }
    settings.set(path.join('.'), setting)
    setting.items.add(issue.path[path.length])
  }
  for (const { path, message, items } of settings.values()) {
    wrong(path, message)
    const [holder, key = ''] = [valueAt(value, path.slice(0, -1)) as Record<string, unknown>, path.at(-1)]
    const given = holder[key]
    // An allow list that is no list allows nothing, whereas a missing one allows everything.
    if (key === 'allowedMcpServers' && items.has(undefined)) holder[key] = []
    else if (Array.isArray(given) && !items.has(undefined)) holder[key] = given.filter((_, at) => !items.has(at))
    else Reflect.deleteProperty(holder, key)
  }
  return settingsSchema().parse(value)
}

const mapTable = <T>(table: Record<string, unknown>, change: (value: unknown) => T): Record<string, T> =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value)]))

function scalars(table: Record<string, unknown>): Record<string, string> {
  const texts = Object.entries(table).filter(([, value]) => value !== null && !isObject(value))
  return Object.fromEntries(texts.map(([name, value]) => [name, String(value)]))
}

const objectsIn = (list: unknown) => (Array.isArray(list) ? list.filter(isObject) : [])

function commandHooks({ matcher, hooks }: Record<string, unknown>) {
  return objectsIn(hooks).flatMap(({ type, command, timeout }) => {
    if (type !== 'command' || typeof command !== 'string') return []
    return {
      command,
      ...(typeof matcher === 'string' && matcher !== '' && matcher !== '*' && { matcher }),
      ...(Number.isFinite(timeout) && { timeoutMs: Number(timeout) * 1000 }),
    }
  })
}

/** Hooks and plugins are mostly another program's, so what we cannot use in them is passed over in silence. */
function settingsOf(checked: CheckedSettings, written: unknown) {
  const { additionalDirectories = [], ...permissions } = checked.permissions ?? {}
  const pluginConfigs = tableAt(written, ['pluginConfigs'])
  return {
    ...checked,
    env: scalars(tableAt(checked, ['env'])),
    permissions,
    additionalDirectories: [...additionalDirectories, ...(checked.additionalDirectories ?? [])],
    elicitationHooks: objectsIn(valueAt(written, ['hooks', 'Elicitation'])).flatMap(commandHooks),
    enabledPlugins: mapTable(tableAt(written, ['enabledPlugins']), (on) => !!on && on !== 'false'),
    /** `pluginConfigs[id].options`, by plugin. */
    pluginOptions: mapTable(pluginConfigs, (config) => scalars(tableAt(config, ['options']))),
    /** `pluginConfigs[id].mcpServers`, by plugin: the options of each of its bundles. */
    bundleOptions: mapTable(pluginConfigs, (config) => valueAt(config, ['mcpServers'])),
  }
}

/** Reads a settings file. Only a managed one can bring servers. */
export function parseSettings(document: JsonDocument, { managed = false } = {}): ParsedSettings {
  const { file } = document
  const diagnostics = fileNotes(document, { holdsServers: false })
  let problem: Diagnostic | undefined
  const wrong = (path: string[], expected: string, restricts = RESTRICTION.test(path.join('.'))) => {
    const found = { code: 'invalid-setting', message: `"${path.join('.')}" must be ${expected}`, file }
    if (restricts) problem ??= { severity: 'error', ...found, ...document.positionOf(path) }
    else diagnostics.push({ severity: 'warning', ...found, hint: 'the rest is used', ...document.positionOf(path) })
  }

  // The first of two equal keys is lost, and it may be the one with the denial.
  const inGroups = Object.keys(tableAt(document.value, ['groups'])).map((name) => ['groups', name])
  for (const above of [['groups'], ...[...inGroups, []].flatMap((at) => [at, [...at, 'permissions']])]) {
    const key = document.repeatedKeys(above).find((name) => above[0] === 'groups' || LOST_IF_REPEATED.test(name))
    if (key) wrong([...above, key], 'given only once', true)
  }
  const settings: Settings = settingsOf(readFields(document.value, wrong), document.value)

  if (managed) {
    const parsed = parseServers(document, ['managedMcpServers'])
    settings.managedMcpServers = parsed.servers
    diagnostics.push(...parsed.diagnostics)
  }
  for (const key of managed ? ['mcpServers'] : ['mcpServers', 'managedMcpServers']) {
    if (Object.keys(tableAt(document.value, [key])).length === 0) continue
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
