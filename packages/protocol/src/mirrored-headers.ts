import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import { MODERN_REVISION } from './revisions.ts'

// Revision 2026-07-28 repeats parts of a request's body in HTTP headers, so that proxies can route by them.

const ENCODED = /^=\?base64\?(.*)\?=$/s
const PLAIN = /^[\x21-\x7e]([\x20-\x7e]*[\x21-\x7e])?$/
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/
const ANNOTATION = 'x-mcp-header'
/** A path is copied at each level, so without a bound a deep schema would cost the square of its depth. */
const MAX_PATH_LENGTH = 64
const NAMED_BY = new Map<string, string>([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ...['get', 'update', 'cancel'].map((verb) => [`tasks/${verb}`, 'taskId'] as const),
  ...['poll', 'stream', 'subscribe', 'unsubscribe'].map((verb) => [`events/${verb}`, 'name'] as const),
])

const encode = (value: string) =>
  PLAIN.test(value) && !ENCODED.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`

export function decodeHeader(value: string): string {
  const encoded = ENCODED.exec(value)?.[1]
  return encoded === undefined ? value : Buffer.from(encoded, 'base64').toString()
}

/** The headers that every request must carry. */
export function requestHeaders(method: string, params: Record<string, unknown>): Record<string, string> {
  const key = NAMED_BY.get(method)
  const name = key && params[key]
  return {
    'mcp-protocol-version': MODERN_REVISION,
    'mcp-method': method,
    ...(key && typeof name === 'string' && { 'mcp-name': encode(name) }),
  }
}

export interface MirroredParameter {
  header: string
  path: string[]
}

/** The arguments that a tool wants repeated in headers, or why its wish is invalid; the tool must then be left out. */
export function mirroredParameters(schema: RawJson | undefined): MirroredParameter[] | { invalid: string } {
  const found: MirroredParameter[] = []
  if (!schema?.text.includes(ANNOTATION)) return found
  const headers = new Set<string>()
  // `path` is absent once the way from the root has led through anything but `properties`.
  const queue: { node: unknown; path?: string[] }[] = [{ node: schema.value, path: [] }]
  for (const { node, path } of queue) {
    if (typeof node !== 'object' || node === null) continue
    for (const [key, child] of Object.entries(node as Record<string, unknown>)) {
      if (key === 'properties' && isObject(child)) {
        const above = path && path.length < MAX_PATH_LENGTH ? path : undefined
        for (const [name, property] of Object.entries(child)) queue.push({ node: property, path: above?.concat(name) })
      } else if (key === ANNOTATION) {
        const header = `mcp-param-${scalarText(child).toLowerCase()}`
        const types = [(node as { type?: unknown }).type].flat().filter((type) => type !== 'null')
        if (!path?.length) return { invalid: `${ANNOTATION} stands outside plain properties` }
        if (typeof child !== 'string' || !TOKEN.test(child)) return { invalid: `${ANNOTATION} is no header name` }
        if (headers.has(header)) return { invalid: `${ANNOTATION} repeats a name` }
        if (!types.every((type) => type === 'string' || type === 'integer' || type === 'boolean')) {
          return { invalid: `${ANNOTATION} marks a property that is no string, integer or boolean` }
        }
        headers.add(header)
        found.push({ header, path })
      } else if (!['default', 'const', 'enum', 'examples'].includes(key)) queue.push({ node: child })
    }
  }
  return found
}

export function parameterHeaders(parameters: readonly MirroredParameter[], args: RawJson): Record<string, string> {
  const headers: Record<string, string> = {}
  for (const { header, path } of parameters) {
    const found = path.reduce<RawJson | undefined>((parent, key) => parent?.get(key), args) ?? RawJson.from(null)
    if (typeof found.value === 'object') continue
    // `42.0` and `1e3` are integers, and go in plain decimal. A bigger one keeps its digits.
    const asValue = typeof found.value === 'string' || Number.isSafeInteger(found.value)
    headers[header] = encode(asValue ? scalarText(found.value) : found.text)
  }
  return headers
}
