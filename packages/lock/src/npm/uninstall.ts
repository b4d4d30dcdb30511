import { existsSync, readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import type { Plan } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { parseLockFile } from '../lock-file.ts'
import { folderIn, markersOf } from './installed.ts'

/** Whether a server of this project, a private lock of any other, or an approval still has this pin. */
function isInUse({ servers, folders }: Plan, pin: string): boolean {
  const locks = path.join(folders.state, 'locks')
  const files = existsSync(locks) ? readdirSync(locks, { recursive: true, encoding: 'utf8' }) : []
  const own = files.flatMap((name) => {
    const { value } = parseLockFile(readText(path.join(locks, name)).text ?? '', name)
    return value ? [...value.servers.values(), ...[...value.pending.values()].map(({ lock }) => lock)] : []
  })
  const inProject = servers.flatMap((server) => [server, ...server.shadows]).map(({ lock }) => lock)
  const approvals = readText(path.join(folders.state, 'approvals.json')).text ?? ''
  return [...own, ...inProject].some((lock) => lock?.pin === pin) || approvals.includes(pin)
}

/** Deletes the installs of a pin that no server is known to use any more, and gives their folders. */
export function uninstall(plan: Plan, pin: string): string[] {
  if (isInUse(plan, pin)) return []
  return markersOf(plan, pin).flatMap((marker) => {
    const folder = folderIn(marker)
    rmSync(marker, { force: true })
    if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    return folder ?? []
  })
}
