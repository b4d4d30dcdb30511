import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import type { ModelView } from '@mcpmoor/host/model'
import { type Message, parameterHeaders, requestHeaders, RPC } from '@mcpmoor/protocol'
import { decodeHeader, META, mirroredParameters, MODERN_REVISION } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import { HttpError } from './http-error.ts'

// What revision 2026-07-28 has a server refuse with status 400.

/** Unless the tool was shown, only the headers that were sent count: a client that searched cannot know of any. */
function expectedParameters(
  headers: IncomingHttpHeaders,
  message: RawJson<Message>,
  view: ModelView,
  shown: Set<string>,
) {
  const { method, params } = message.value
  if (method !== 'tools/call') return {}
  const knows = shown.has(scalarText(params?.name))
  if (!knows && !Object.keys(headers).some((name) => name.startsWith('mcp-param-'))) return {}
  const mirrored = mirroredParameters(view.tool(scalarText(params?.name))?.definition.get('inputSchema'))
  if ('invalid' in mirrored) return {}
  const expected = parameterHeaders(mirrored, message.get('params')?.get('arguments') ?? RawJson.from({}))
  return Object.fromEntries(
    mirrored
      .filter(({ header }) => header in headers || (knows && header in expected))
      .map(({ header }) => [header, expected[header]]),
  )
}

/** Another revision may require other fields, and is refused as such. */
export function checkRequiredFields(message: RawJson<Message>): void {
  const meta = message.value.params?._meta
  const revision = meta?.[META.revision]
  if (revision !== undefined && (revision !== MODERN_REVISION || isObject(meta?.[META.clientCapabilities]))) return
  throw new HttpError(400, `_meta lacks ${revision === undefined ? META.revision : META.clientCapabilities}`, {
    code: RPC.invalidParams,
    id: message.get('id')?.text,
  })
}

export function checkMirroredHeaders(
  { headers }: IncomingMessage,
  message: RawJson<Message>,
  view: ModelView,
  shown: Set<string>,
): void {
  const { method, params } = message.value
  const expected: Record<string, string | undefined> = {
    ...expectedParameters(headers, message, view, shown),
    ...requestHeaders(scalarText(method), params ?? {}),
    'mcp-protocol-version': scalarText(params?._meta?.[META.revision]),
  }
  for (const [name, value] of Object.entries(expected)) {
    if (value !== undefined && name in headers && decodeHeader(String(headers[name])) === decodeHeader(value)) continue
    throw new HttpError(400, `the ${name} header is missing or differs from the body`, {
      code: RPC.headerMismatch,
      id: message.get('id')?.text,
    })
  }
}
