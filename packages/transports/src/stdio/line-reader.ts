export const LINE_FEED = 0x0a

export interface LineReader {
  /** Says how many lines the chunk ended. */
  push(chunk: Buffer): number
  /** Gives the last line, if no line feed ended it. */
  end(): void
  /** The size of the line that is not yet ended. */
  restBytes(): number
  rest(): string
}

/**
 * Cuts bytes into lines. Each byte is searched once and decoded once, so a character may be split across chunks.
 * A line of more than `maxBytes` goes to `overflow` as soon as that is known, and its rest is dropped.
 */
export function lineReader(
  maxBytes: number,
  line: (text: string) => void,
  overflow: (start: Buffer[]) => void,
): LineReader {
  let parts: Buffer[] = []
  let size = 0

  function keep(part: Buffer) {
    if (size > maxBytes) return
    parts.push(part)
    size += part.length
    if (size > maxBytes) overflow(parts.splice(0))
  }

  function end() {
    const text = size > 0 && size <= maxBytes ? Buffer.concat(parts, size).toString() : undefined
    parts = []
    size = 0
    if (text !== undefined) line(text)
  }

  function push(chunk: Buffer) {
    let count = 0
    for (let start = 0; start < chunk.length; count++) {
      const stop = chunk.indexOf(LINE_FEED, start)
      if (stop < 0) {
        keep(chunk.subarray(start))
        break
      }
      if (size === 0 && stop - start <= maxBytes) line(chunk.toString('utf8', start, stop))
      else {
        keep(chunk.subarray(start, stop))
        end()
      }
      start = stop + 1
    }
    return count
  }

  return { push, end, restBytes: () => size, rest: () => Buffer.concat(parts).toString() }
}
