import path from 'node:path'
import { withLock } from '../lock.ts'
import { stampOf } from '../read-text.ts'
import type { CredentialStore } from './credential-store.ts'
import { type ItemFolder, openShelf } from './item-folder.ts'
import type { Keychain } from './keychain.ts'

const LOOK_MS = 250

/** Waits out the lock of a killed process, but not that of a living one, which keeps touching it. */
async function withLockUnlessHeld<T>(file: string, task: () => Promise<T>, whenHeld: () => Error): Promise<T> {
  const holderLives = new AbortController()
  const look = () => stampOf(`${file}.lock`).id
  const first = look()
  const timer = setInterval(() => [first, 'absent'].includes(look()) || holderLives.abort(), LOOK_MS)
  try {
    return await withLock(file, () => (clearInterval(timer), task()), { signal: holderLives.signal })
  } catch (error) {
    throw holderLives.signal.aborted ? whenHeld() : error
  } finally {
    clearInterval(timer)
  }
}

/** Credentials in `folder`, one owner-only file each. Their secrets go to `keychain`, if it is given and works. */
export function openCredentialStore(folder: string, keychain?: Keychain): CredentialStore {
  const opened = new Map<string, ItemFolder>()
  /** Runs `work` on a group's folder, so that what it throws is a rejection. */
  async function inGroup<T>(group: string, work: (items: ItemFolder) => T | Promise<T>): Promise<T> {
    const items = opened.get(group) ?? openShelf(path.join(folder, group), keychain)
    opened.set(group, items)
    return work(items)
  }
  // In a file, the version is the `stamp` of the label.
  const versionIn = (label?: Record<string, unknown>) => (typeof label?.stamp === 'string' ? label.stamp : undefined)

  return {
    list: (group) => inGroup(group, (items) => items.ids()),
    get: (group, id, { labelOnly } = {}) =>
      inGroup(group, async (items) => {
        const item = labelOnly ? { label: items.label(id), secret: undefined } : await items.read(id)
        if (!item?.label) return undefined
        const label = Object.fromEntries(Object.entries(item.label).filter(([name]) => name !== 'stamp'))
        return { label, version: versionIn(item.label), secret: item.secret }
      }),
    set: (group, id, { label, version, secret }) =>
      inGroup(group, (items) => items.write(id, { label: { ...label, stamp: version }, secret })),
    delete: (group, id) => inGroup(group, (items) => items.remove(id)),
    version: (group) =>
      inGroup(group, (items) =>
        items
          .ids()
          .flatMap((id) => versionIn(items.label(id)) ?? [])
          .join(),
      ),
    withLock: (group, id, task, { whenHeld } = {}) =>
      inGroup(group, (items) =>
        whenHeld
          ? withLockUnlessHeld(items.fileOf(id), task, whenHeld)
          : withLock(items.fileOf(id), task, { evenIfFull: true }),
      ),
    reserve: (group, id) => inGroup(group, (items) => items.reserve(id)),
  }
}
