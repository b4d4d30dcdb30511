import { once } from 'node:events'
import { Worker } from 'node:worker_threads'

/** Of a long line, how much is shown before the match and in all. */
const [LEAD_CHARACTERS, LINE_CHARACTERS] = [100, 400]

// A string rather than a file, so that it works the same from source and from a bundle.
const SOURCE = `
import('node:worker_threads').then(({ parentPort, workerData: pattern }) => {
  parentPort.on('message', ({ bytes, most }) => {
    const found = []
    const lines = new TextDecoder().decode(bytes).split(/\\r?\\n/)
    if (lines.at(-1) === '') lines.pop()
    for (let at = 0; at < lines.length && found.length < most; at++) {
      const line = lines[at]
      const index = line.search(pattern)
      if (index < 0) continue
      const start = line.length > ${LINE_CHARACTERS} ? Math.max(0, index - ${LEAD_CHARACTERS}) : 0
      const end = start + ${LINE_CHARACTERS}
      found.push([at + 1, (start > 0 ? '…' : '') + line.slice(start, end).toWellFormed() + (end < line.length ? '…' : '')])
    }
    parentPort.postMessage(found)
  })
})`

/** Runs `pattern` in a thread of its own, since nothing else can stop one that backtracks without end. */
export function lineMatcher(pattern: RegExp) {
  const worker = new Worker(SOURCE, { eval: true, workerData: pattern, env: {}, execArgv: [] })
  let failure: Error | undefined
  worker.on('error', (error) => (failure = error))
  return {
    /** The first `most` matching lines. Rejects as soon as `signal` aborts. */
    async match(bytes: Uint8Array, most: number, signal: AbortSignal) {
      if (failure) throw failure
      worker.postMessage({ bytes, most })
      const [found] = (await once(worker, 'message', { signal })) as [[line: number, text: string][]]
      return found
    },
    close: () => worker.terminate(),
  }
}
