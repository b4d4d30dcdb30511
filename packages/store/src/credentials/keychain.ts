/** The part of an operating system's keychain that mcpmoor uses. Any call may reject: it can be absent or locked. */
export interface Keychain {
  get(name: string): Promise<string | undefined>
  set(name: string, value: string): Promise<void>
  /** Whether there was such an entry. */
  delete(name: string): Promise<boolean>
}

const SERVICE = 'mcpmoor'
/** Time for a person to unlock the keychain. A machine that nobody sits at would wait for ever. */
const UNLOCK_WAIT_MS = 60_000

/** The keychain of this system. Nothing is loaded or opened until the first call. */
export function systemKeychain(): Keychain {
  async function use<T>(name: string, call: (entry: import('@napi-rs/keyring').AsyncEntry) => Promise<T>) {
    const { AsyncEntry } = await import('@napi-rs/keyring')
    // Left to itself, the library falls back on Linux to the kernel's keyring, which a restart empties.
    const entry = new AsyncEntry(SERVICE, name, { linux: { store: 'secret-service' } })
    return new Promise<T>((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error('it did not answer')), UNLOCK_WAIT_MS)
      void call(entry)
        .then(resolve, reject)
        .finally(() => clearTimeout(timer))
    })
  }
  return {
    get: async (name) => (await use(name, (entry) => entry.getPassword())) ?? undefined,
    set: (name, value) => use(name, (entry) => entry.setPassword(value)),
    delete: (name) => use(name, (entry) => entry.deleteCredential()),
  }
}
