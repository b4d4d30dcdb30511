import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto'
import { McpmoorError } from '@mcpmoor/diagnostics'

const CIPHER = 'aes-256-gcm'
const [ID_BYTES, NONCE_BYTES, TAG_BYTES] = [8, 12, 16]
const KEY = /^[\w+/-]{43}=?$/

/** The id of the key that a value was encrypted with. */
export const keyIdOf = (encrypted: Buffer): string => encrypted.toString('hex', 0, ID_BYTES)

/** Encrypts with one key, and decrypts with any. A value is its key's id, a nonce, the ciphertext and the tag. */
export class Keyring {
  /** In the order given. An id tells nothing of its key. */
  readonly ids: [string, ...string[]]
  /** The id of the key to encrypt with. */
  active: string
  readonly #keys = new Map<string, Buffer>()

  /** `text` is one key in base64, or several with commas between. */
  constructor(text: string | undefined) {
    const given = text?.split(/[\s,]+/).filter(Boolean) ?? []
    if (given.length === 0 || !given.every((key) => KEY.test(key))) {
      const problem = given.length === 0 ? 'is not set' : 'must be 32 bytes in base64'
      throw new McpmoorError('usage', `the key of the store, MCPMOOR_STORE_KEY, ${problem}`, {
        hint: 'make one with "openssl rand -base64 32", and give it to every replica',
      })
    }
    for (const key of given.map((encoded) => Buffer.from(encoded, 'base64')))
      this.#keys.set(keyIdOf(createHmac('sha256', key).update('mcpmoor key id').digest()), key)
    this.ids = [...this.#keys.keys()] as typeof this.ids
    this.active = this.ids[0]
  }

  /** The value is bound to its key and field in Valkey, so it cannot be moved to another user's place. */
  encrypt(key: string, field: string, data: string | Uint8Array): Buffer {
    const nonce = randomBytes(NONCE_BYTES)
    const cipher = createCipheriv(CIPHER, this.#key(this.active), nonce).setAAD(placeOf(key, field))
    return Buffer.concat([
      Buffer.from(this.active, 'hex'),
      nonce,
      cipher.update(data),
      cipher.final(),
      cipher.getAuthTag(),
    ])
  }

  decrypt(key: string, field: string, encrypted: Buffer): Buffer {
    const secret = this.#key(keyIdOf(encrypted))
    try {
      const start = ID_BYTES + NONCE_BYTES
      const decipher = createDecipheriv(CIPHER, secret, encrypted.subarray(ID_BYTES, start), {
        authTagLength: TAG_BYTES,
      })
      decipher.setAAD(placeOf(key, field)).setAuthTag(encrypted.subarray(-TAG_BYTES))
      return Buffer.concat([decipher.update(encrypted.subarray(start, -TAG_BYTES)), decipher.final()])
    } catch {
      throw new McpmoorError('damaged-state', 'a value in the store is damaged', { hint: 'restore it from a backup' })
    }
  }

  #key(id: string): Buffer {
    const key = this.#keys.get(id)
    if (key) return key
    throw new McpmoorError('damaged-state', 'a value in the store is damaged, or encrypted with another key', {
      hint: 'add that key to MCPMOOR_STORE_KEY',
    })
  }
}

const placeOf = (key: string, field: string) => Buffer.from(JSON.stringify([key, field]))
