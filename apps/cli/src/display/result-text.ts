import { attempt } from '@mcpmoor/diagnostics'
import { strayFields } from '@mcpmoor/output-limits/faults'
import type { CallToolResult } from '@mcpmoor/protocol'
import { isObject, isTrue, pretty, type RawJson, scalarText } from '@mcpmoor/raw-json'
import { isDeepStrictEqual } from 'node:util'
import type { SaveMedia } from './media-files.ts'

/** Any other key says what its value is, which the text alone does not. */
const WRAPPER_KEYS = ['result', 'content', 'text', 'output']

/** `all` is the text and the structured content, where they differ. `one` is the latter if there is any, else the text. */
export type ResultPart = 'all' | 'one' | 'text' | 'structured'

/**
 * A tool's result: text as it is, media as the paths of saved files, structured content as JSON. Where only JSON is
 * given, the paths go to `aside`. It is `undefined` when `structured` is asked for, and the result holds no JSON.
 */
export function printableResult(
  result: RawJson<CallToolResult>,
  save: SaveMedia,
  part: ResultPart = 'all',
  aside?: (path: string) => void,
): string | undefined {
  const { content, isError } = result.value
  const blocks = result.get('content')?.items() ?? []
  const given = result.get('structuredContent')
  const structured = given?.value === null ? undefined : given
  const texts = () => blocks.map((block) => blockText(block, save))
  function asJson(json: string) {
    for (const block of blocks) blockText(block, (...media) => tell(save(...media)))
    return `${pretty(json)}\n`
  }
  function tell(path: string | undefined) {
    if (path) aside?.(path)
    return path
  }

  if (part === 'structured') {
    const written = blocks.map((block) => scalarText(block.get('text')?.value)).join('\n')
    return structured ? asJson(structured.text) : parsed(written) === undefined ? undefined : asJson(written.trim())
  }
  // What a malformed result has to say is not lost.
  if (!Array.isArray(content ?? []) || strayFields(result.value).length > 0) return `${pretty(result.text)}\n`
  if (!structured || onlyWraps(structured.value, blocks)) return joinParts(texts())
  if (blocks.length > 0 && (part === 'text' || (part === 'one' && isTrue(isError)))) return joinParts(texts())
  if (part !== 'all') return asJson(structured.text)
  const isCopy = (text: string) =>
    isDeepStrictEqual(parsed(text), structured.value) && sameDigits(text, structured.text)
  return joinParts([...texts().filter((text) => !isCopy(text)), `${pretty(structured.text)}\n`])
}

/** One content block. A kind that is unknown, or a block that is malformed, is shown as its JSON. */
export function blockText(block: RawJson, save: SaveMedia): string {
  const { type, text, data, mimeType, uri } = isObject(block.value) ? block.value : {}
  if (type === 'text' && typeof text === 'string') return text
  if ((type === 'image' || type === 'audio') && typeof data === 'string')
    return `${save(data, mimeType) ?? pretty(block.text)}\n`
  if (type === 'resource_link' && typeof uri === 'string') return `${uri}\n`
  return contentsText((type === 'resource' && block.get('resource')) || block, save)
}

/** All the contents that reading a resource gave. */
export const resourceText = (result: RawJson, save: SaveMedia): string =>
  joinParts((result.get('contents')?.items() ?? []).map((part) => contentsText(part, save)))

/** The body of a resource, or the path of the file that holds a binary one. */
function contentsText(contents: RawJson, save: SaveMedia): string {
  const { uri, text, blob, mimeType } = isObject(contents.value) ? contents.value : {}
  if (uri !== undefined && typeof text === 'string' && (text || !blob)) return text
  return `${(typeof blob === 'string' && save(blob, mimeType)) || pretty(contents.text)}\n`
}

/** Each part starts on a line of its own. A single part gains nothing, so a file that was read comes out exact. */
export function joinParts(parts: string[]): string {
  return parts
    .map((part, index) => (index < parts.length - 1 && part && !part.endsWith('\n') ? `${part}\n` : part))
    .join('')
}

/** Structured content has to be an object, so servers wrap their text in one: `{"result": "the same text"}`. */
function onlyWraps(structured: unknown, blocks: RawJson[]): boolean {
  const members = isObject(structured) ? Object.entries(structured) : []
  const [key = '', inner] = members[0] ?? []
  if (members.length !== 1 || !WRAPPER_KEYS.includes(key) || blocks.length === 0) return false
  const values = blocks.map(({ value }) => value)
  const text = values.length === 1 && isObject(values[0]) ? values[0].text : undefined
  if (inner === text || isDeepStrictEqual(inner, values)) return true
  return key === 'result' && typeof text === 'string' && isDeepStrictEqual(inner, parsed(text))
}

const parsed = (text: string) => attempt((): unknown => JSON.parse(text))

/** Parsing rounds long numbers, so equal values do not show that these are equal. */
function sameDigits(a: string, b: string): boolean {
  const long = (text: string) =>
    text
      .match(/\d{16,}/g)
      ?.sort()
      .join()
  return long(a) === long(b)
}
