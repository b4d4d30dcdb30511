// Sorts the blocks of a tool result by how they reach a model. A server may have sent anything.
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { estimateTokens } from './estimate-tokens.ts'
import { imageSize, type Size } from './image-size.ts'
import { LARGE_IMAGE_TOKENS, MAX_IMAGE_BASE64, MAX_IMAGE_EDGE, PIXELS_PER_TOKEN } from './scale-image.ts'

const INLINE_IMAGES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']

interface Common {
  tokens: number
  /** Lazy, since finding a block's text means scanning the whole result. */
  block: () => RawJson
}
export type TextPart = Common & { kind: 'text'; text: string; plain: boolean }
export type ImagePart = Common & { kind: 'image'; data: string; mimeType: string; size: Size | undefined }
/** Audio, a blob, or an image of a kind that models do not take. */
export type BinaryPart = Common & { kind: 'binary'; data: string; mimeType: string; uri: string | undefined }
export type Part = TextPart | ImagePart | BinaryPart

export const sumTokens = (parts: Part[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0)

export const isOversized = ({ data, size }: ImagePart): boolean =>
  data.length > MAX_IMAGE_BASE64 || (size !== undefined && Math.max(size.width, size.height) > MAX_IMAGE_EDGE)

export const imageTokens = ({ width, height }: Size): number => Math.ceil((width * height) / PIXELS_PER_TOKEN)

export function textPart(text: string, block: () => RawJson, plain = false): TextPart {
  return { kind: 'text', text, plain, tokens: estimateTokens(text), block }
}

export function partsOf(result: RawJson, content: unknown): Part[] {
  if (content === undefined || content === null) return []
  if (!Array.isArray(content)) return [partOf(content, () => result.get('content') as RawJson)]
  let blocks: RawJson[] | undefined
  return content.map((value, at) =>
    partOf(value, () => (blocks ??= result.get('content')?.items() ?? [])[at] as RawJson),
  )
}

const stringOf = (value: unknown) => (typeof value === 'string' ? value : undefined)

function partOf(value: unknown, block: () => RawJson): Part {
  const { type, text, data, mimeType, resource } = isObject(value) ? value : ({} as Record<string, unknown>)
  const binary = (base64: string, kind: unknown, uri?: unknown): Part => {
    const described = { mimeType: stringOf(kind) ?? 'application/octet-stream', uri: stringOf(uri) }
    return { kind: 'binary', data: base64, ...described, tokens: estimateTokens(base64), block }
  }
  if (type === 'text' && typeof text === 'string') return textPart(text, block, true)
  if (type === 'image' && typeof data === 'string' && INLINE_IMAGES.includes(mimeType as string)) {
    const size = imageSize(data)
    const tokens = size ? imageTokens(size) : Math.min(LARGE_IMAGE_TOKENS, data.length)
    return { kind: 'image', data, mimeType: mimeType as string, size, tokens, block }
  }
  if ((type === 'image' || type === 'audio') && typeof data === 'string') return binary(data, mimeType)
  if (type === 'resource' && isObject(resource)) {
    if (typeof resource.text === 'string') {
      return textPart(`--- resource ${stringOf(resource.uri) ?? ''} ---\n${resource.text}`, block)
    }
    if (typeof resource.blob === 'string') return binary(resource.blob, resource.mimeType, resource.uri)
  }
  return textPart(block().text, block)
}
