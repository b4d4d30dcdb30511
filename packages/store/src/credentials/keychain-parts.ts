import { createHash, randomBytes } from 'node:crypto'
import { isObject } from '@mcpmoor/raw-json'
import type { Keychain } from './keychain.ts'

/** Windows takes 2,560 bytes of UTF-16 for one entry. */
const PART_LENGTH = 1200
/** Keeps the digest, which is stored in the open, from giving a short secret away. */
const SALT_BYTES = 18

/** Where a secret is in the keychain. Each write goes to the other slot, so the old one is whole until the new is. */
export interface Receipt {
  name: string
  slot: 0 | 1
  parts: number
  digest: string
}

export const isReceipt = (value: unknown): value is Receipt =>
  isObject(value) &&
  typeof value.name === 'string' &&
  (value.slot === 0 || value.slot === 1) &&
  Number.isInteger(value.parts) &&
  typeof value.digest === 'string'

type Slot = Pick<Receipt, 'name' | 'slot'>

const entryOf = ({ name, slot }: Slot, part: number) => `${name}.${slot}.${part}`
const digestOf = (text: string) => createHash('sha256').update(text).digest('base64url')

/** Undefined when the parts are missing, or are not those that the receipt was given for. */
export async function readParts(keychain: Keychain, receipt: Receipt): Promise<string | undefined> {
  let text = ''
  for (let part = 0; part < receipt.parts; part++) {
    const piece = await keychain.get(entryOf(receipt, part))
    if (piece === undefined) return undefined
    text += piece
  }
  return digestOf(text) === receipt.digest ? Buffer.from(text, 'base64').subarray(SALT_BYTES).toString() : undefined
}

/** Undefined when the keychain does not give back what it was given. */
export async function writeParts(keychain: Keychain, slot: Slot, secret: string): Promise<Receipt | undefined> {
  const text = Buffer.concat([randomBytes(SALT_BYTES), Buffer.from(secret)]).toString('base64')
  const receipt = { ...slot, parts: Math.ceil(text.length / PART_LENGTH), digest: digestOf(text) }
  for (let part = 0; part < receipt.parts; part++) {
    await keychain.set(entryOf(slot, part), text.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH))
  }
  return (await readParts(keychain, receipt)) === secret ? receipt : undefined
}

/** Empties a slot, last part first, so that what an interrupted run leaves is found by the next. */
export async function deleteParts(keychain: Keychain, slot: Slot): Promise<void> {
  let parts = 0
  while ((await keychain.get(entryOf(slot, parts))) !== undefined) parts++
  while (parts > 0) await keychain.delete(entryOf(slot, --parts))
}
