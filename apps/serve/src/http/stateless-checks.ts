import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import type { ModelView } from '@mcpmoor/host/model'
import { type Message, parameterHeaders, requestHeaders, RPC } from '@mcpmoor/protocol'
import { decodeHeader, META, mirroredParameters, MODERN_REVISION } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import { HttpError } from './http-error.ts'

// What revision 2026-07-28 has a server refuse with status 400.

/** Only the headers that were sent are compared: a client that found the tool by search cannot know that it wants any. */
function expectedParameters(headers: IncomingHttpHeaders, message: RawJson<Message>, view: ModelView) {
  const { method, params } = message.value
  if (method !== 'tools/call' || !Object.keys(headers).some((name) => name.startsWith('mcp-param-'))) return {}
  const mirrored = mirroredParameters(view.inputSchema(scalarText(params?.name)))
  if ('invalid' in mirrored) return {}
  const expected = parameterHeaders(mirrored, message.get('params')?.get('arguments') ?? RawJson.from({}))
  return Object.fromEntries(
    mirrored.filter(({ header }) => header in headers).map(({ header }) => [header, expected[header]]),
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

export function checkMirroredHeaders({ headers }: IncomingMessage, message: RawJson<Message>, view: ModelView): void {
  const { method, params } = message.value
  const expected: Record<string, string | undefined> = {
    ...expectedParameters(headers, message, view),
    ...requestHeaders(scalarText(method), params ?? {}),
    'mcp-protocol-version': scalarText(params?._meta?.[META.revision]),
  }
  for (const [name, value] of Object.entries(expected)) {
    if (value !== undefined && decodeHeader(String(headers[name])) === decodeHeader(value)) continue
    throw new HttpError(400, `the ${name} header is missing or differs from the body`, {
      code: RPC.headerMismatch,
      id: message.get('id')?.text,
    })
  }
}
