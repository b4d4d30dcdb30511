import { McpmoorError } from '@mcpmoor/diagnostics'
import { stampOf, withLock } from '@mcpmoor/store'

const LOOK_MS = 250

/** Runs `task` under the lock on `file`. It waits out the lock of a killed process, but not a living one's. */
export async function oneLogin<T>(name: string, file: string, task: () => Promise<T>): Promise<T> {
  const holderLives = new AbortController()
  const look = () => stampOf(`${file}.lock`).id
  const first = look()
  // A living holder keeps touching its lock.
  const timer = setInterval(() => [first, 'absent'].includes(look()) || holderLives.abort(), LOOK_MS)
  try {
    return await withLock(file, () => (clearInterval(timer), task()), { signal: holderLives.signal })
  } catch (error) {
    if (!holderLives.signal.aborted) throw error
    throw new McpmoorError('sign-in-failed', `Another login to "${name}" is in progress`, {
      server: name,
      hint: 'finish or cancel that one',
    })
  } finally {
    clearInterval(timer)
  }
}
