export interface Credential {
  /** Plain JSON data that holds no secret. */
  label: Record<string, unknown>
  /** Counts towards the version of its group. A refreshed token keeps the version of its login. */
  version?: string
  secret?: string
}

/**
 * Where sign-ins and secrets are kept. A group holds the credentials of one server. Groups and ids are short texts of
 * letters, digits and `-`. Reading needs no lock; `set`, `delete` and `reserve` are called inside `withLock`.
 */
export interface CredentialStore {
  /** The ids in a group. */
  list(group: string): Promise<string[]>
  /** With `labelOnly` the caller needs no secret, so nothing has to be unlocked or decrypted. */
  get(group: string, id: string, options?: { labelOnly?: boolean }): Promise<Credential | undefined>
  set(group: string, id: string, credential: Credential): Promise<void>
  /** Resolves to a warning if some of it could not be deleted. */
  delete(group: string, id: string): Promise<string | undefined>
  /** Differs once a credential with another `version` is set, or one that had a version is deleted. */
  version(group: string): Promise<string>
  /**
   * Runs `task` while nobody else who shares the store runs one for this id, which need not be stored. With `whenHeld`
   * it does not wait for a holder that is alive, and rejects with what that function returns.
   */
  withLock<T>(group: string, id: string, task: () => Promise<T>, options?: { whenHeld?: () => Error }): Promise<T>
  /** Makes sure that the next `set` of this id has room, or rejects. A refresh token is not spent before it resolves. */
  reserve?(group: string, id: string): Promise<void>
}

/** Keeps credentials for as long as this process lives. */
export function memoryCredentialStore(): CredentialStore {
  const groups = new Map<string, Map<string, Credential>>()
  const queues = new Map<string, Promise<unknown>>()
  const itemsOf = (group: string) => groups.get(group) ?? new Map<string, Credential>()
  return {
    list: (group) => Promise.resolve([...itemsOf(group).keys()]),
    get: (group, id) => Promise.resolve(itemsOf(group).get(id)),
    set: (group, id, credential) => Promise.resolve(void groups.set(group, itemsOf(group).set(id, credential))),
    delete: (group, id) => Promise.resolve(void itemsOf(group).delete(id)),
    version: (group) => Promise.resolve([...itemsOf(group).values()].flatMap(({ version }) => version ?? []).join()),
    withLock(group, id, task, { whenHeld } = {}) {
      const key = `${group}/${id}`
      const before = queues.get(key)
      if (before && whenHeld) return Promise.reject(whenHeld())
      const turn = (before ?? Promise.resolve()).then(task, task).finally(() => {
        if (queues.get(key) === turn) queues.delete(key)
      })
      queues.set(key, turn)
      return turn
    },
  }
}
