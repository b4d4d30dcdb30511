import { availableParallelism } from 'node:os'

/** Programs that start together share the processors, and too many would all miss their start-up limit. */
const STARTS_PER_CORE = 4
/** One that takes longer is most likely waiting, and gives up its place. */
const TURN_MS = 5000

/** Gives a function that runs each server's start when there is room for it. */
export function startTurns() {
  let places = availableParallelism() * STARTS_PER_CORE
  const queue: (() => void)[] = []
  return async <T>(work: () => Promise<T>): Promise<T> => {
    if (--places < 0) await new Promise<void>((resolve) => queue.push(resolve))
    const result = work()
    void new Promise((resolve) => {
      setTimeout(resolve, TURN_MS).unref()
      result.then(resolve, resolve)
    }).then(() => {
      places++
      queue.shift()?.()
    })
    return result
  }
}
