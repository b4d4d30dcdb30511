import { existsSync, readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { lockPlace } from '@mcpmoor/loader/internal'
import { uninstall } from '@mcpmoor/lock/edit'
import { lockIn, parseLockFile } from '@mcpmoor/lock/file'
import { dataFolder } from '@mcpmoor/sandbox'
import type { Definition } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import type { Invocation } from '../framework/context.ts'
import { forgetLock } from '../lock/forget-lock.ts'
import { commandPlan } from '../servers/plan-options.ts'
import { deleteBundle, deleteLeftovers, whileInstalling } from './installed-bundles.ts'

/** A data folder starts out with links to the user's folders, which are not followed. */
const holdsFile = (folder: string): boolean =>
  readdirSync(folder, { withFileTypes: true }).some((item) =>
    item.isDirectory() ? holdsFile(path.join(folder, item.name)) : item.isFile(),
  )

/** Deletes the lock and the files that `add` installed for an entry that is gone. What the server saved stays. */
export function removeInstalled(cli: Invocation, gone: Definition): Promise<string[]> {
  return whileInstalling(cli, gone.name, async () => {
    const plan = await commandPlan(cli)
    const { file } = lockPlace(gone, plan.folders)
    const locks = parseLockFile(readText(file).text ?? '', file).value
    const pin = locks && lockIn(locks, gone)?.pin
    await forgetLock(cli, gone)
    const deleted = await deleteBundle(cli, gone.entry)
    await deleteLeftovers(cli, gone.name)
    const data = dataFolder(plan, gone)
    const hasData = existsSync(data) && holdsFile(data)
    if (!hasData) rmSync(data, { recursive: true, force: true })
    const installs = pin ? uninstall(plan, pin) : []
    const kept = [...(hasData ? [data] : []), ...installs.flatMap(({ saved }) => saved ?? [])]
    return [
      ...deleted,
      ...installs.map(({ folder }) => `Deleted its packages: ${folder}`),
      ...kept.map((folder) => `Kept what it saved: ${folder}`),
    ]
  })
}
