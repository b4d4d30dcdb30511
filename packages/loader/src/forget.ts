import path from 'node:path'
import { parseEntry, parseJsonc } from '@mcpmoor/config'
import { definitionIn, tableAt, valueAt } from '@mcpmoor/config/internal'
import type { LogoutOptions, LogoutResult } from '@mcpmoor/credentials'
import type { Definition, Plan } from '@mcpmoor/scopes'
import { locate, readText } from '@mcpmoor/store'
import { choicesFile } from './choices-file.ts'
import { loadPlan } from './load-plan.ts'
import type { PlanOptions } from './options.ts'

export type Forgotten =
  | { outcome: 'nothing-stored' }
  /** `file` holds, or may hold, another entry with the same name and endpoint. */
  | { outcome: 'kept'; file?: string }
  | ({ outcome: 'deleted' } & LogoutResult)

/** Every definition of a plan, in use or not. */
export const definitionsIn = (plan: Plan): Definition[] =>
  [...plan.servers, ...plan.waiting].flatMap((server) => [server, ...server.shadows])

/** The file of another project's entry that shares this sign-in. A file that cannot be parsed counts if it names it. */
function sharedElsewhere(
  options: PlanOptions,
  plan: Plan,
  gone: Definition,
  isSame: (entry: Definition['entry']) => boolean,
): string | undefined {
  const { name } = gone
  const shares = (holder: unknown) => {
    const { entry } = parseEntry(definitionIn(valueAt(holder, ['mcpServers', name])))
    return entry !== undefined && isSame(entry)
  }
  const valueOf = (file: string, text = '') => parseJsonc(text, file).document?.value

  const { userFile } = locate({ env: options.env, cwd: plan.folders.launch })
  const records = tableAt(valueOf(userFile, readText(userFile).text), ['projects'])
  if (Object.values(records).some(shares)) return userFile
  const approved = choicesFile(plan.folders.state)
    .read()
    .servers.filter((choice) => choice.name === name)
  return [
    ...approved.map(({ file }) => file),
    ...Object.keys(records).map((root) => path.join(root, '.mcp.json')),
  ].find((file) => {
    const { text } = readText(file)
    if (!text?.includes(JSON.stringify(name))) return false
    const value = valueOf(file, text)
    return value === undefined || shares(value)
  })
}

/** After an entry was removed or replaced: deletes what was stored for it, unless another entry still uses that. */
export async function forget(
  options: PlanOptions,
  gone: Definition,
  logoutOptions: LogoutOptions = {},
): Promise<Forgotten> {
  const { logout, remoteIdentity, serverStore } = await import('@mcpmoor/credentials')
  const isSame = (entry: Definition['entry']) => remoteIdentity({ name: gone.name, entry }) === remoteIdentity(gone)
  const plan = await loadPlan({ ...options, strictMcpConfig: false, settingSources: undefined })
  const { store, group } = serverStore(plan, gone, logoutOptions.store)
  if ((await store.list(group)).length === 0) return { outcome: 'nothing-stored' }
  const user = definitionsIn(plan).find(
    (other) => other.name === gone.name && serverStore(plan, other, store).group === group,
  )
  const file = user ? user.file : remoteIdentity(gone) && sharedElsewhere(options, plan, gone, isSame)
  if (user || file) return { outcome: 'kept', file }
  return { outcome: 'deleted', ...(await logout(plan, gone, logoutOptions)) }
}
