import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Clock, Signal } from '@mcpmoor/protocol'

/** The value of `work`, or `undefined` once `ms` have passed. An abort throws. Either way, `work` goes on. */
export function within<T>(work: Promise<T>, clock: Clock, ms?: number, signal?: Signal): Promise<T | undefined> {
  if (ms === undefined && !signal) return work
  let release = () => {}
  const ended = new Promise<undefined>((resolve, reject) => {
    const abort = () => reject(new McpmoorError('cancelled', 'the wait was cancelled'))
    if (signal?.aborted) return abort()
    const cancel = ms === undefined ? undefined : clock.after(Math.max(ms, 0), () => resolve(undefined))
    signal?.addEventListener('abort', abort)
    release = () => {
      cancel?.()
      signal?.removeEventListener('abort', abort)
    }
  })
  return Promise.race([work, ended]).finally(release)
}

/** For work whose failure is reported elsewhere, or changes nothing. */
export const ignore = (): undefined => undefined
