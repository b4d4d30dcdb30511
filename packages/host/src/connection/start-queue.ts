import { availableParallelism } from 'node:os'

/** Programs that start together share the processors, and too many would all miss their start-up limit. */
const STARTS_PER_CORE = 4
/** One that takes longer is most likely waiting, and gives up its place. */
const TURN_MS = 5000

// The processors are the same for every host in this process, so there is one queue.
const waiting = new Set<() => void>()
const starting = new Set<() => void>()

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
  let resolve = () => {}
  const begun = new Promise<void>((given) => (resolve = given))
  function begin(): void {
    if (!waiting.delete(begin)) return
    starting.add(begin)
    timer = setTimeout(end, TURN_MS).unref()
    resolve()
  }
  function end(): void {
    clearTimeout(timer)
    waiting.delete(begin)
    if (starting.delete(begin)) admit()
  }
  waiting.add(begin)
  admit()
  return { begun, hurry: begin, end }
}

function admit(): void {
  for (const begin of waiting) {
    if (starting.size >= availableParallelism() * STARTS_PER_CORE) break
    begin()
  }
}
