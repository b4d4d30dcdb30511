import type { CallToolResult } from '@mcpmoor/protocol'
import { isObject, pretty, type RawJson } from '@mcpmoor/raw-json'
import { isDeepStrictEqual } from 'node:util'
import type { SaveMedia } from './media-files.ts'

/** Any other key says what its value is, which the text alone does not. */
const WRAPPER_KEYS = ['result', 'content', 'text', 'output']

/**
 * A tool's result as it pipes: text as it is, media as the paths of saved files, structured content as JSON.
 * Where `content` and `structuredContent` say the same, one of them is printed; where they differ, both are.
 */
export function printableResult(result: RawJson<CallToolResult>, save: SaveMedia): string {
  if (!Array.isArray(result.value.content ?? [])) return `${pretty(result.text)}\n`
  const blocks = result.get('content')?.items() ?? []
  const structured = result.get('structuredContent')
  const texts = blocks.map((block) => blockText(block, save))
  if (!structured || structured.value === null || onlyWraps(structured.value, blocks)) return joinParts(texts)
  const isCopy = (text: string) =>
    isDeepStrictEqual(parsed(text), structured.value) && sameDigits(text, structured.text)
  return joinParts([...texts.filter((text) => !isCopy(text)), `${pretty(structured.text)}\n`])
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

/** The body of a resource, or the path of the file that holds a binary one. */
export function contentsText(contents: RawJson, save: SaveMedia): string {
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

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Parsing rounds long numbers, so equal values do not show that these are equal. */
function sameDigits(a: string, b: string): boolean {
  const long = (text: string) =>
    text
      .match(/\d{16,}/g)
      ?.sort()
      .join()
  return long(a) === long(b)
}
