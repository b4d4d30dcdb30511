import type { RawJson } from '@mcpmoor/raw-json'
import type { SchemaProfile } from '@mcpmoor/tool-schema'
import { measure, repeatsBlocks } from './measure-result.ts'
import { type Part, partsOf } from './result-parts.ts'

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const

/** What every model API takes as a tool's answer. `data` is base64. */
export type ModelContent =
  { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: (typeof IMAGE_TYPES)[number] }

function contentOf(part: Part): ModelContent {
  if (part.kind === 'text') return { type: 'text', text: part.text }
  const { data, bytes, mimeType: given } = part.media
  const mimeType = IMAGE_TYPES.find((type) => type === given)
  if (part.kind === 'image' && mimeType) return { type: 'image', data, mimeType }
  const source = part.kind === 'binary' && part.uri ? ` from ${part.uri}` : ''
  return { type: 'text', text: `[The result has ${bytes.length} bytes of ${given}${source}, which cannot be shown.]` }
}

/**
 * A result that `limitResult` gave, as text and images only, and never none. Structured content is added as text where
 * the blocks do not say the same.
 */
export function modelContent(result: RawJson, profile?: SchemaProfile): ModelContent[] {
  // With no room, the blocks are always compared with the structured content, and never judged by their size.
  const limits = { maxTokens: 0, maxChars: undefined }
  const { parts, uncopied } = measure(result, partsOf(result, profile), limits)
  const content = parts.map(contentOf)
  if (uncopied && !repeatsBlocks(result.value as Record<string, unknown>))
    content.push({ type: 'text', text: uncopied.text })
  return content.length > 0 ? content : [{ type: 'text', text: '[The result is empty.]' }]
}
