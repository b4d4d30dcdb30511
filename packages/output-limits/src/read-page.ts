import { excerpt } from './estimate-tokens.ts'

const DEFAULT_PAGE_BYTES = 40_000
const MAX_PAGE_BYTES = 500_000

/** The longest UTF-8 character, so that every page moves on. */
const MIN_PAGE_BYTES = 4

/** What base64 costs at most, in tokens for each byte that it encodes. */
const TOKENS_PER_ENCODED_BYTE = 1

export interface PageRequest {
  /** In bytes: 0, an earlier page's `nextOffset`, or a match's `offset`. */
  offset?: number | undefined
  /** In bytes. */
  limit?: number | undefined
  /** The page is made shorter than `limit` if it would cost more. */
  maxTokens?: number | undefined
}

export interface Page {
  text: string
  /** A binary file comes as base64, whose pages can be joined before decoding. */
  encoding: 'utf8' | 'base64'
  offset: number
  /** Absent on the last page. */
  nextOffset?: number
  /** Of the whole file, in bytes. */
  size: number
}

/** The bytes of a saved result. An open file is one. */
export interface ResultBytes {
  read(buffer: Buffer, offset: number, length: number, position: number): Promise<{ buffer: Buffer; bytesRead: number }>
}

export async function readBytes(file: ResultBytes, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position)
  return buffer.subarray(0, bytesRead)
}

/** The start of the character that holds the byte at `at`. */
export function characterStart(bytes: Buffer, at: number): number {
  while (at > 0 && ((bytes[at] ?? 0) & 0xc0) === 0x80) at--
  return at
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(Math.floor(value) || 0, least), most)

export async function readPage(file: ResultBytes, size: number, binary: boolean, request: PageRequest): Promise<Page> {
  const { maxTokens = Infinity } = request
  const wanted = clamp(request.offset ?? 0, 0, size)
  const limit = clamp(request.limit ?? DEFAULT_PAGE_BYTES, MIN_PAGE_BYTES, MAX_PAGE_BYTES)
  const page = (text: string, offset: number, end: number): Page => {
    return { text, encoding: binary ? 'base64' : 'utf8', offset, ...(end < size && { nextOffset: end }), size }
  }

  if (binary) {
    const length = clamp(maxTokens / TOKENS_PER_ENCODED_BYTE, MIN_PAGE_BYTES, limit)
    const bytes = await readBytes(file, wanted, length - (length % 3))
    return page(bytes.toString('base64'), wanted, wanted + bytes.length)
  }
  // A few bytes on either side show where the characters begin.
  const from = Math.max(0, wanted - MIN_PAGE_BYTES)
  const bytes = await readBytes(file, from, limit + 2 * MIN_PAGE_BYTES)
  const start = characterStart(bytes, wanted - from)
  const whole = bytes.toString('utf8', start, characterStart(bytes, Math.min(start + limit, bytes.length)))
  const [first = ''] = whole
  const text = excerpt(whole, maxTokens, 'start') || first
  return page(text, from + start, from + start + Buffer.byteLength(text))
}
