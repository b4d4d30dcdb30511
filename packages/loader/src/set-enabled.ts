import type { JsonChange } from '@mcpmoor/config'
import { valueAt } from '@mcpmoor/config/internal'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { makePlan } from '@mcpmoor/scopes'
import { editJson } from '@mcpmoor/store'
import { startEditing, unknownServer } from './editing.ts'
import type { PlanOptions } from './options.ts'
import { recordKeys, recordList } from './user-file.ts'

export interface Switched {
  name: string
  enabled: boolean
  file: string
  changed: boolean
}

/** These are off until `enabledMcpServers` names them. Every other server is on until `disabledMcpServers` does. */
const OFF_BY_DEFAULT = ['workspace']

function listChanges(value: unknown, keys: string[], list: string, name: string, listed: boolean): JsonChange[] {
  return keys.flatMap((key, index) => {
    const names = recordList(value, key, list)
    const path = ['projects', key, list]
    if (listed) return index === 0 && !names.includes(name) ? [{ path, value: [...names, name] }] : []
    return names.includes(name) ? [{ path, value: names.filter((other) => other !== name) }] : []
  })
}

/** Switches a server on or off for this project. Enabling also clears `"disabled": true` in the user's own entry. */
export async function setEnabled(options: PlanOptions, name: string, enabled: boolean): Promise<Switched> {
  const { snapshot, userFile, waitMs } = await startEditing(options)
  const { servers } = makePlan(snapshot)
  const server = servers.find((candidate) => candidate.name === name)
  const builtIn = OFF_BY_DEFAULT.includes(name)
  const leftOver = enabled && snapshot.record?.disabledMcpServers?.includes(name)
  if (!server && !builtIn && !leftOver) throw unknownServer(name, servers, snapshot)
  const offInEntry = enabled && server?.entry.disabled ? server : undefined
  if (offInEntry && offInEntry.scope !== 'local' && offInEntry.scope !== 'user') {
    const hint = `remove "disabled" from it${offInEntry.file ? ` in ${offInEntry.file}` : ''}`
    throw new McpmoorError('disabled', `"${name}" is switched off in its own entry, which others use too`, {
      hint,
      server: name,
    })
  }

  const changes = (value: Record<string, unknown>) => {
    const keys = recordKeys(value, snapshot.folders.root)
    if (builtIn) return listChanges(value, keys, 'enabledMcpServers', name, enabled)
    const above = offInEntry?.scope === 'local' ? keys.map((key) => ['projects', key]) : offInEntry ? [[]] : []
    const fields = above
      .flatMap((path) => ['disabled', 'enabled'].map((field) => [...path, 'mcpServers', name, field]))
      .filter((path) => valueAt(value, path) === (path.at(-1) === 'disabled'))
    return [
      ...listChanges(value, keys, 'disabledMcpServers', name, !enabled),
      ...fields.map((path) => ({ path, value: undefined })),
    ]
  }
  const { file, changed } = await editJson(userFile, changes, { waitMs })
  return { name, enabled, file, changed }
}
