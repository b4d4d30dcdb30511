import { attempt } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'

/** The value that `text` is the JSON of, or else the text. */
export function textValue(text: string): RawJson | string {
  return parsed(text) ?? text
}

const parsed = (text: string) => attempt(() => RawJson.parse(text.trim()))

const textOf = (block: unknown) =>
  isObject(block) && block.type === 'text' && typeof block.text === 'string' ? block.text : undefined

function blocksOf({ value }: RawJson): unknown[] {
  return isObject(value) && Array.isArray(value.content) ? value.content : []
}

export const resultText = (result: RawJson): string =>
  blocksOf(result)
    .flatMap((block) => textOf(block) ?? [])
    .join('\n')

/** What a script gets of a tool's result. */
export function resultValue(result: RawJson): RawJson | string {
  const { structuredContent, content } = result.value as Record<string, unknown>
  if (structuredContent !== undefined && structuredContent !== null) return result.get('structuredContent') as RawJson
  if (content === undefined) return result
  const texts = blocksOf(result).map(textOf)
  if (!Array.isArray(content) || !texts.every((text) => text !== undefined)) return result.get('content') as RawJson
  // The Python SDK writes a list as one block for each item.
  const items = texts.length > 1 ? texts.map(parsed) : [undefined]
  return items.includes(undefined) ? textValue(texts.join('\n')) : RawJson.from(items)
}
