import { isObject } from '@mcpmoor/raw-json'

export const isBlank = (text: string): boolean => !/\S/.test(text)

export const isPlainBlock = (block: unknown): boolean =>
  isObject(block) &&
  block.type === 'text' &&
  typeof block.text === 'string' &&
  block.annotations === undefined &&
  block._meta === undefined &&
  !isBlank(block.text)

/** Whether a tool's result has text blocks only, and nothing wrong in its shape. It reads no JSON text. */
export function isPlainResult(result: unknown): boolean {
  if (!isObject(result)) return false
  const { content, isError = false, structuredContent, _meta } = result
  if (typeof isError !== 'boolean' || structuredContent === null || _meta !== undefined) return false
  return Array.isArray(content) && content.length > 0 && content.every(isPlainBlock)
}

const RESULT_FIELDS = ['content', 'structuredContent', 'isError', '_meta', 'resultType']

/**
 * Where a result with no content has put what it has to say, as in `contents`. The official SDKs send such a result
 * with an empty `content` added.
 */
export function strayFields(result: Record<string, unknown>): string[] {
  const content = result.content ?? []
  if (!Array.isArray(content) || content.length > 0 || (result.structuredContent ?? null) !== null) return []
  return Object.keys(result).filter((key) => !RESULT_FIELDS.includes(key) && !(key === 'task' && isObject(result.task)))
}
