import { existsSync } from 'node:fs'
import path from 'node:path'
import { valueAt } from '@mcpmoor/config/internal'
import { editJson, findCheckout } from '@mcpmoor/store'
import { isInside } from '@mcpmoor/store/internal'
import { choicesFile } from './choices-file.ts'
import { startEditing } from './editing.ts'
import type { PlanOptions } from './options.ts'
import { projectFiles } from './server-files.ts'
import { settingsFolders } from './settings-files.ts'
import { recordKeys } from './user-file.ts'

const KEYS = ['enabledMcpjsonServers', 'disabledMcpjsonServers', 'enableAllProjectMcpServers']

/** Forgets every approval, grant and rejection for this project, ours and Claude Code's. Trust stays. Lists the files changed. */
export async function resetProjectChoices(options: PlanOptions): Promise<{ files: string[] }> {
  const { snapshot, userFile, waitMs } = await startEditing(options)
  const { folders } = snapshot
  const files: string[] = []

  const store = choicesFile(folders.state)
  const seen = projectFiles(folders)
  // Outside a checkout, a folder below this one is another project.
  const isCheckout = existsSync(path.join(folders.top, '.git'))
  const isOurs = (file: string) =>
    seen.includes(file) ||
    (isCheckout && isInside(folders.top, file) && findCheckout(path.dirname(file)).top === folders.top)
  await store.update((state) => {
    const servers = state.servers.filter(({ file }) => !isOurs(file))
    const grants = state.grants?.filter(({ source }) => !(path.isAbsolute(source) && isOurs(source)))
    if (servers.length === state.servers.length && grants?.length === state.grants?.length) return undefined
    files.push(store.file)
    return { ...state, servers, grants }
  })

  const clear = async (file: string, placesIn: (value: unknown) => string[][]) => {
    if (!existsSync(file)) return
    const changes = (value: unknown) =>
      placesIn(value)
        .flatMap((above) => KEYS.map((key) => [...above, key]))
        .filter((place) => [valueAt(value, place) ?? []].flat().length > 0)
        .map((place) => ({ path: place, value: undefined }))
    if ((await editJson(file, changes, { waitMs })).changed) files.push(file)
  }
  await clear(userFile, (value) => recordKeys(value, folders.root).map((key) => ['projects', key]))
  for (const folder of settingsFolders(folders))
    await clear(path.join(folder, '.claude', 'settings.local.json'), () => [[]])
  return { files: [...new Set(files)] }
}
