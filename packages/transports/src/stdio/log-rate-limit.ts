/** Of the lines that come in one read, this many of the first and of the last are passed on. */
const KEPT_AT_EACH_END = 250

/** Passes lines to `log`, but for the middle of a flood. Each one that is logged is costly, since it is redacted. */
export function rateLimitedLog(log: (line: string) => void): (line: string) => void {
  let count = 0
  let last: string[] = []

  function endBurst() {
    const kept = last.slice(-KEPT_AT_EACH_END)
    const skipped = count - KEPT_AT_EACH_END - kept.length
    count = 0
    last = []
    if (skipped > 0) log(`[${skipped} lines were skipped]`)
    for (const line of kept) log(line)
  }

  return (line) => {
    if (count++ === 0) queueMicrotask(endBurst)
    if (count <= KEPT_AT_EACH_END) log(line)
    else last.push(line)
  }
}
