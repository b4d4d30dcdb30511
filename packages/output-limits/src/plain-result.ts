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
