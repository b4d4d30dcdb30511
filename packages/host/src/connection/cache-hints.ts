import type { ListName } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'

/** No list is asked for more often than this, however short its `ttlMs`. */
const MIN_TTL_MS = 100
/** A `ttlMs` of 0 is the SDK's default. It must not cost a listing for each search, still less for each call. */
const ZERO_TTL_MS = { list: 1000, call: 60_000 }
/** Where changes are announced, `ttlMs` only guards against a notification that was lost. */
const MIN_ANNOUNCED_TTL_MS = 60_000

/** What a server of revision 2026-07-28 said about caching a list. */
export interface CacheHint {
  /** When the list was received, in milliseconds since 1970. */
  time: number
  ttlMs: number
  /** The list may depend on the credential that it was asked for with. */
  private: boolean
}

export type CacheHints = Partial<Record<ListName, CacheHint>>

/** What a list is needed for: to be shown or searched, or to check a call against. */
export type ListUse = keyof typeof ZERO_TTL_MS

/** The hint for a whole list, after one more page of it. The page that expires first decides. */
export function withPage(hint: CacheHint | undefined, page: RawJson, time: number): CacheHint | undefined {
  const given = page.get('ttlMs')?.value
  if (typeof given !== 'number') return hint
  const ttlMs = Math.min(Math.max(given, 0), Number.MAX_SAFE_INTEGER)
  const first = hint && hint.time + hint.ttlMs <= time + ttlMs ? hint : { time, ttlMs }
  return { ...first, private: hint?.private === true || page.get('cacheScope')?.value === 'private' }
}

/** How long a list is used before it is asked for again. */
export function lifetimeMs(
  { ttlMs }: CacheHint,
  use: ListUse,
  server: { announces: boolean; mustStart: boolean },
): number {
  if (ttlMs > 0) return Math.max(ttlMs, server.announces ? MIN_ANNOUNCED_TTL_MS : MIN_TTL_MS)
  // A default is no reason to start a program that nobody has used.
  return server.announces || server.mustStart ? Infinity : ZERO_TTL_MS[use]
}
