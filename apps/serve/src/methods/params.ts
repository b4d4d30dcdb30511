import { RPC, RpcError } from '@mcpmoor/protocol'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import type { InboundRequest } from '../session/inbound-request.ts'

/**
 * Both SDKs close a stdio connection on a message of over 10 MB. Pages are as large as that allows, since some clients
 * read only the first, and SDK 2 no more than 64.
 */
const MAX_PAGE_BYTES = 8 * 1024 * 1024

export type Method = (request: InboundRequest) => unknown

/** The result of a list request: the page of `items` at its cursor, under `key`. */
export function pageOf(request: InboundRequest, key: string, items: RawJson[]): object {
  const cursor = request.asked.value?.cursor ?? ''
  const start = typeof cursor === 'string' && /^\d*$/.test(cursor) ? Number(cursor) : Infinity
  if (start > 0 && start >= items.length) throw new RpcError(RPC.invalidParams, 'the cursor is unknown')
  let end = start
  let bytes = 0
  for (const { text } of items.slice(start)) {
    bytes += Buffer.byteLength(text) + 1
    if (bytes > MAX_PAGE_BYTES && end > start) break
    end++
  }
  return { [key]: items.slice(start, end), nextCursor: end < items.length ? String(end) : undefined }
}

export function text(params: RawJson | undefined, key: string): string {
  const value = isObject(params?.value) ? params.value[key] : undefined
  if (typeof value !== 'string') throw new RpcError(RPC.invalidParams, `"${key}" must be a string`)
  return value
}

export const argumentsOf = ({ asked }: InboundRequest) =>
  asked.value?.arguments === null ? undefined : asked.get('arguments')

/** Refuses a request for what no server has. It goes by way of the chain, so that middleware sees it. */
export function refuse<Result>(request: InboundRequest, name: string, error: Error): Promise<RawJson<Result>> {
  const { method, asked, session } = request
  return session.tenant.host.refuse<Result>({ method, server: '', name }, asked, error, request)
}

/** Goes on with what `finding` finds. */
export function whenFound<Found, Result>(
  request: InboundRequest,
  name: string,
  finding: Promise<Found>,
  use: (found: Found) => Promise<RawJson<Result>>,
) {
  return finding.then(use, (error: Error) => refuse<Result>(request, name, error))
}
