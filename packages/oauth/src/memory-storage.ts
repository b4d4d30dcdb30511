import type { SignInRecord, SignInStorage } from './record.ts'

/** Keeps sign-ins for as long as this process lives. */
export function memoryStorage(): SignInStorage {
  const records = new Map<string, SignInRecord>()
  const queues = new Map<string, Promise<unknown>>()
  return {
    read: (key) => Promise.resolve(records.get(key) ?? {}),
    write: (key, record) => Promise.resolve(void records.set(key, record)),
    exclusive(key, purpose, task) {
      const turn = (queues.get(purpose + key) ?? Promise.resolve()).then(task, task)
      queues.set(purpose + key, turn)
      return turn
    },
  }
}
