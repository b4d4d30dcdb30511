import { availableParallelism } from 'node:os'

/** Programs that start together share the processors, and too many would all miss their start-up limit. */
const STARTS_PER_CORE = 4
/** One that takes longer is most likely waiting, and gives up its place. */
const TURN_MS = 5000

// The processors are the same for every host in this process, so there is one queue.
const waiting = new Set<() => void>()
let starting = 0

export interface Turn {
  begun: Promise<void>
  /** Begins at once, for a server that somebody is waiting for. */
  hurry(): void
  /** Gives the place to the next in line, or leaves the queue. */
  end(): void
}

/** Queues up to start a program. */
export function takeTurn(): Turn {
  let timer: NodeJS.Timeout | undefined
  let begin = () => {}
  const end = () => {
    waiting.delete(begin)
    if (!timer) return
    clearTimeout(timer)
    timer = undefined
    starting--
    admit()
  }
  const begun = new Promise<void>((resolve) => {
    begin = () => {
      if (!waiting.delete(begin)) return
      starting++
      timer = setTimeout(end, TURN_MS).unref()
      resolve()
    }
  })
  waiting.add(begin)
  admit()
  return { begun, hurry: begin, end }
}

function admit(): void {
  for (const begin of waiting) {
    if (starting >= availableParallelism() * STARTS_PER_CORE) break
    begin()
  }
}
