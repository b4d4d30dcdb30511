/** Longer than the gap between two reads of one write. */
const QUIET_MS = 10
/** Looking at what has come costs time in step with its size, so a long message has to rest for longer. */
const BYTES_PER_MS = 50_000

/**
 * Runs `task` when a source has fallen silent in the middle of its framing. A peer may leave off the line feed or the
 * end of the response that should follow a whole message.
 */
export function quietTimer(task: () => void, quietMs = QUIET_MS) {
  let timer: NodeJS.Timeout | undefined
  let due = 0
  function stop() {
    clearTimeout(timer)
    timer = undefined
  }
  function wait() {
    timer = setTimeout(wake, Math.max(1, due - performance.now()))
  }
  function wake() {
    if (due > performance.now()) return wait()
    // After a busy spell timers run before reads, so the source gets one more turn to speak.
    const [own, was] = [timer, due]
    setImmediate(() => {
      if (timer !== own) return
      if (due !== was) return wait()
      stop()
      task()
    })
  }
  return {
    stop,
    /** Starts anew. `bytes` is how much is waiting. A long message comes in many reads, which share a timer. */
    restart(bytes: number) {
      const before = due
      due = performance.now() + quietMs + bytes / BYTES_PER_MS
      if (due < before) stop()
      if (!timer) wait()
    },
  }
}
