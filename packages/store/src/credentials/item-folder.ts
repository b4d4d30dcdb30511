import { createHash } from 'node:crypto'
import { existsSync, readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { stateFile, type StateFormat } from '../state-file.ts'
import { isDiskFull, notSaved, reasonOf } from '../system-error.ts'
import { removeLeftovers, writeAtomic } from '../write-atomic.ts'
import { deleteParts, isReceipt, readParts, type Receipt, writeParts } from './keychain-parts.ts'
import type { Keychain } from './keychain.ts'
import { keepSpare, removeSpare, writeThroughSpare } from './spare-file.ts'

/** What may be known of an item without opening the keychain. */
export type Label = Record<string, unknown>

export interface Item {
  label: Label
  secret?: string
}

/**
 * A folder of credentials, one owner-only file each. A file holds the label, and either the secret or where in the
 * keychain it is. Reading needs no lock. Whoever writes or removes an item holds the lock on `fileOf(id)`.
 */
export interface ItemFolder {
  readonly folder: string
  ids(): string[]
  fileOf(id: string): string
  label(id: string): Label | undefined
  read(id: string): Promise<Item | undefined>
  write(id: string, item: Item): Promise<void>
  /** Sets room aside, so that the next `write` of this item succeeds on a full disk. */
  reserve(id: string): void
  /** Removes a damaged item too. Resolves to a warning when the keychain could not be emptied. */
  remove(id: string): Promise<string | undefined>
}

interface ItemFile {
  label?: Label
  secret?: string
  keychain?: Receipt
}

const FORMAT: StateFormat<ItemFile> = {
  version: 1,
  empty: () => ({}),
  isValid: ({ label, secret, keychain }) =>
    isObject(label) &&
    ['string', 'undefined'].includes(typeof secret) &&
    (keychain === undefined || isReceipt(keychain)),
}
const EXTENSION = '.json'

/** A short name for `parts` that is safe as a file name, and does not give them away. */
export const hashKey = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32)

/** With no `keychain`, or one that fails to keep a secret, the secret goes into the file. */
export function openShelf(folder: string, keychain?: Keychain): ItemFolder {
  const fileOf = (id: string) => path.join(folder, id + EXTENSION)
  const load = (id: string) => stateFile(fileOf(id), FORMAT).read()
  /** The keychain is slow and may ask the user, so it is read once for each version of an item. */
  const opened = new Map<string, { digest: string; secret: Promise<string | undefined> }>()

  async function fromKeychain(id: string, receipt: Receipt): Promise<string | undefined> {
    try {
      if (!keychain) throw new Error('it is switched off')
      if (opened.get(id)?.digest !== receipt.digest) {
        opened.set(id, { digest: receipt.digest, secret: readParts(keychain, receipt) })
      }
      const secret = await opened.get(id)?.secret
      if (secret === undefined) opened.delete(id)
      return secret
    } catch (error) {
      opened.delete(id)
      const message = `${fileOf(id)}  has its secret in the keychain, which cannot be opened: ${messageOf(error)}`
      throw new McpmoorError('damaged-state', message, { hint: 'unlock the keychain' })
    }
  }

  async function read(id: string): Promise<Item | undefined> {
    const { label, secret, keychain: receipt } = load(id)
    if (!label || !receipt) return label && { label, secret }
    const kept = await fromKeychain(id, receipt)
    if (kept !== undefined) return { label, secret: kept }
    // A writer may have moved on to the other slot since the file was read.
    if (load(id).keychain?.digest !== receipt.digest) return read(id)
    throw new McpmoorError('damaged-state', `${fileOf(id)}  names a keychain entry that is missing or damaged`, {
      hint: 'restore the keychain',
    })
  }

  async function toKeychain(id: string, secret: string, old?: Receipt): Promise<Receipt | undefined> {
    if (!keychain) return undefined
    const slot = { name: old?.name ?? hashKey(fileOf(id)), slot: old?.slot === 0 ? 1 : 0 } as const
    try {
      const receipt = await writeParts(keychain, slot, secret)
      if (!receipt) await deleteParts(keychain, slot)
      return receipt
    } catch {
      return undefined
    }
  }

  async function write(id: string, { label, secret }: Item): Promise<void> {
    const old = load(id).keychain
    const receipt = secret === undefined ? undefined : await toKeychain(id, secret, old)
    const content = { version: FORMAT.version, label, ...(receipt ? { keychain: receipt } : { secret }) }
    try {
      removeLeftovers(fileOf(id))
      const text = `${JSON.stringify(content, null, 2)}\n`
      await writeAtomic(fileOf(id), text, { mode: 0o600, forceMode: true }).catch((error: unknown) => {
        if (!isDiskFull(error) || !writeThroughSpare(fileOf(id), text)) throw error
      })
    } catch (error) {
      throw notSaved(fileOf(id), error)
    }
    if (receipt) opened.set(id, { digest: receipt.digest, secret: Promise.resolve(secret) })
    // What stays behind is overwritten by the next write, or deleted with the item.
    if (old && keychain) await deleteParts(keychain, old).catch(() => {})
  }

  async function remove(id: string): Promise<string | undefined> {
    let name: string | undefined
    let sure = true
    try {
      name = load(id).keychain?.name
    } catch {
      name = hashKey(fileOf(id))
      sure = false
    }
    try {
      removeLeftovers(fileOf(id))
      removeSpare(fileOf(id))
      rmSync(fileOf(id), { force: true })
    } catch (error) {
      throw new McpmoorError('not-saved', `${fileOf(id)} was not deleted: ${reasonOf(error)}`)
    }
    try {
      if (name === undefined) return undefined
      if (!keychain) throw new Error('it is switched off')
      for (const slot of [0, 1] as const) await deleteParts(keychain, { name, slot })
      return undefined
    } catch (error) {
      return sure ? `The keychain still holds the entries "${name}.*" of mcpmoor: ${messageOf(error)}` : undefined
    }
  }

  function reserve(id: string): void {
    try {
      keepSpare(fileOf(id))
    } catch (error) {
      throw notSaved(fileOf(id), error)
    }
  }

  function ids(): string[] {
    const names = existsSync(folder) ? readdirSync(folder).sort() : []
    return names.filter((name) => name.endsWith(EXTENSION)).map((name) => path.basename(name, EXTENSION))
  }

  return { folder, ids, fileOf, label: (id) => load(id).label, read, write, reserve, remove }
}
