import { McpmoorError } from '@mcpmoor/diagnostics'
import { characterStart, clamp, readBytes, type ResultBytes } from './read-page.ts'

/** Up to this length V8's string search takes linear time, whatever the text. */
const MAX_QUERY_LENGTH = 250
const MAX_MATCHES = 20
/** Shown on each side of a match, unless its line ends sooner. */
const CONTEXT_BYTES = 160
const CHUNK_BYTES = 1 << 20
/** Read past a chunk's end: the longest match, and its context. */
const OVERLAP_BYTES = MAX_QUERY_LENGTH * 4 + 2 * CONTEXT_BYTES

export interface Match {
  /** Of the start of `text`, in bytes. */
  offset: number
  /** The match, with the nearby part of its line. */
  text: string
}

export interface Matches {
  matches: Match[]
  /** Where to search on, when there are more. */
  nextOffset?: number
}

/** Lower case that keeps every index, and does not depend on a letter's place in its word. */
const fold = (text: string) => text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ')

/** Finds literal text, in any case. It reads a chunk at a time, so the length of a line does not matter. */
export async function searchFile(file: ResultBytes, size: number, query: string, offset: number): Promise<Matches> {
  if (query.length === 0 || query.length > MAX_QUERY_LENGTH) {
    throw new McpmoorError('invalid-arguments', `The query must have 1 to ${MAX_QUERY_LENGTH} characters`, {
      hint: 'Give a short piece of the text that you are looking for.',
    })
  }
  const wanted = fold(query)
  const matches: Match[] = []
  for (let next = clamp(offset, 0, size); next < size;) {
    const base = Math.max(0, next - 2 * CONTEXT_BYTES)
    const bytes = await readBytes(file, base, CHUNK_BYTES + OVERLAP_BYTES)
    const first = characterStart(bytes, next - base)
    const text = bytes.toString('utf8', first)
    const haystack = fold(text)
    const byteAt = (index: number) => first + Buffer.byteLength(text.slice(0, index))
    next = base + CHUNK_BYTES
    for (let index = haystack.indexOf(wanted); index >= 0;) {
      const [from, to] = [byteAt(index), byteAt(index + wanted.length)]
      if (from >= CHUNK_BYTES) break
      if (matches.length === MAX_MATCHES) return { matches, nextOffset: base + from }
      const [start, end] = context(bytes, from, to)
      matches.push({ offset: base + start, text: bytes.toString('utf8', start, end) })
      // A later match that is already shown whole is skipped; one that the excerpt cuts is not.
      const resume = index + bytes.toString('utf8', to, end).length + 1
      next = Math.max(next, base + byteAt(resume))
      index = haystack.indexOf(wanted, resume)
    }
  }
  return { matches }
}

function context(bytes: Buffer, start: number, end: number): [start: number, end: number] {
  const from = characterStart(bytes, Math.max(0, start - CONTEXT_BYTES))
  const to = characterStart(bytes, Math.min(bytes.length, end + CONTEXT_BYTES))
  const lineEnd = bytes.subarray(end, to).indexOf('\n')
  return [from + bytes.subarray(from, start).lastIndexOf('\n') + 1, lineEnd < 0 ? to : end + lineEnd]
}
