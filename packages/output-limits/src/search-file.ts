import type { FileHandle } from 'node:fs/promises'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { characterStart, clamp, readBytes } from './read-page.ts'

const MAX_QUERY_LENGTH = 500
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

/** Matches `query` in either case against UTF-8 that is read as Latin-1, where an index is a byte offset. */
function bytePattern(query: string): RegExp {
  const bytes = (text: string) => Buffer.from(text).toString('hex').replace(/../g, '\\x$&')
  const characters = [...query].map((character) => {
    const cases = new Set([character, character.toLowerCase(), character.toUpperCase()])
    // Only a case of one character: alternatives of different lengths could overlap, and backtrack.
    return `(?:${[...cases]
      .filter((text) => [...text].length === 1)
      .map(bytes)
      .join('|')})`
  })
  return new RegExp(characters.join(''), 'g')
}

/** Finds literal text, in any case. It reads a chunk at a time, so the length of a line does not matter. */
export async function searchFile(file: FileHandle, size: number, query: string, offset: number): Promise<Matches> {
  if (query.length === 0 || query.length > MAX_QUERY_LENGTH) {
    throw new McpmoorError('invalid-arguments', `The query must have 1 to ${MAX_QUERY_LENGTH} characters`, {
      hint: 'Give a short piece of the text that you are looking for.',
    })
  }
  const pattern = bytePattern(query)
  const matches: Match[] = []
  let next = clamp(offset, 0, size)
  while (next < size) {
    const base = Math.max(0, next - 2 * CONTEXT_BYTES)
    const bytes = await readBytes(file, base, CHUNK_BYTES + OVERLAP_BYTES)
    const haystack = bytes.toString('latin1')
    pattern.lastIndex = next - base
    for (let found = pattern.exec(haystack); found && found.index < CHUNK_BYTES; found = pattern.exec(haystack)) {
      if (matches.length === MAX_MATCHES) return { matches, nextOffset: base + found.index }
      const [start, end] = context(bytes, found.index, pattern.lastIndex)
      matches.push({ offset: base + start, text: bytes.toString('utf8', start, end) })
      // A later match that is already shown whole is skipped; one that the excerpt cuts is not.
      pattern.lastIndex = Math.max(pattern.lastIndex, end - found[0].length + 1)
      next = base + pattern.lastIndex
    }
    next = Math.max(next, base + CHUNK_BYTES)
  }
  return { matches }
}

function context(bytes: Buffer, start: number, end: number): [start: number, end: number] {
  const from = characterStart(bytes, Math.max(0, start - CONTEXT_BYTES))
  const to = characterStart(bytes, Math.min(bytes.length, end + CONTEXT_BYTES))
  const lineEnd = bytes.subarray(end, to).indexOf('\n')
  return [from + bytes.subarray(from, start).lastIndexOf('\n') + 1, lineEnd < 0 ? to : end + lineEnd]
}
