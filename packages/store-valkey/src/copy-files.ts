import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { messageOf } from '@mcpmoor/diagnostics'
import type { KeyValueStore } from '@mcpmoor/store'
import { type CredentialStore, type Keychain, openCredentialStore } from '@mcpmoor/store/credentials'

const ENDING = '.json'

export interface CopySource {
  /** mcpmoor's state and cache folders, as `locate` gives them. */
  state: string
  cache: string
  /** For the credentials whose secrets are in it. */
  keychain?: Keychain | undefined
}

export interface Copied {
  credentials: number
  tools: number
  lists: number
  /** How many items the store had already. They are left as they are, since a token there may be the newer one. */
  kept: number
  /** Why each item that could not be read was left out. */
  problems: string[]
}

const namesIn = (folder: string, recursive: boolean) =>
  existsSync(folder) ? readdirSync(folder, { recursive, encoding: 'utf8' }) : []

/** `tools` and `lists` take keys as the file store spells them. */
export async function copyFiles(
  { state, cache, keychain }: CopySource,
  target: { credentials: CredentialStore; tools: KeyValueStore; lists: KeyValueStore },
): Promise<Copied> {
  const copied: Copied = { credentials: 0, tools: 0, lists: 0, kept: 0, problems: [] }
  const leaveOut = (error: unknown) => void copied.problems.push(messageOf(error))
  const folder = path.join(state, 'credentials')
  const files = openCredentialStore(folder, keychain)
  for (const group of namesIn(folder, false).filter((name) => /^[\w-]+$/.test(name))) {
    for (const id of (await files.list(group).catch(leaveOut)) ?? []) {
      const credential = await files.get(group, id).catch(leaveOut)
      if (!credential) continue
      await target.credentials.withLock(group, id, async () => {
        if ((await target.credentials.list(group)).includes(id)) return void copied.kept++
        await target.credentials.set(group, id, credential)
        copied.credentials++
      })
    }
  }
  const folders = { tools: path.join(state, 'tools'), lists: path.join(cache, 'discovery') }
  for (const kind of ['tools', 'lists'] as const) {
    for (const name of namesIn(folders[kind], true).filter((name) => name.endsWith(ENDING))) {
      const key = name.slice(0, -ENDING.length).split(path.sep)
      if ((await target[kind].list(key.slice(0, -1))).includes(key.at(-1) ?? '')) copied.kept++
      else {
        await target[kind].set(key, readFileSync(path.join(folders[kind], name), 'utf8'))
        copied[kind]++
      }
    }
  }
  return copied
}
