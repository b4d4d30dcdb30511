import { RPC, RpcError } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'

/**
 * Both SDKs close a stdio connection on a message of over 10 MB. Pages are as large as that allows, since some clients
 * read only the first, and SDK 2 no more than 64.
 */
const MAX_PAGE_BYTES = 8 * 1024 * 1024

/** The result of a list request: the page of `items` at `cursor`, under `key`. */
export function pageOf(key: string, items: RawJson[], cursor: unknown): object {
  const given = cursor ?? ''
  if (typeof given !== 'string' || !/^\d*$/.test(given)) throw new RpcError(RPC.invalidParams, 'the cursor is unknown')
  const start = Number(given)
  let end = start
  let bytes = 0
  for (const { text } of items.slice(start)) {
    bytes += Buffer.byteLength(text) + 1
    if (bytes > MAX_PAGE_BYTES && end > start) break
    end++
  }
  return { [key]: items.slice(start, end), nextCursor: end < items.length ? String(end) : undefined }
}
