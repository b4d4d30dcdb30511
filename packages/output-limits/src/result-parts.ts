// Sorts the blocks of a tool result by how they reach a model. A server may have sent anything.
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { estimateTokens } from './estimate-tokens.ts'
import { imageSize, type Size } from './image-size.ts'
import { LARGE_IMAGE_TOKENS, MAX_IMAGE_BASE64, MAX_IMAGE_EDGE, PIXELS_PER_TOKEN } from './scale-image.ts'

/** `image/jpg` is no registered type, but servers make it from a file's extension. */
const INLINE_IMAGE = /^image\/(png|jpe?g|gif|webp)$/

interface Common {
  tokens: number
  /** Lazy, since finding a block's text means scanning the whole result. */
  block: () => RawJson
}
export type TextPart = Common & { kind: 'text'; text: string; plain: boolean }
/** `embedded` says that it is the blob of a resource. */
export type ImagePart = Common & {
  kind: 'image'
  data: string
  mimeType: string
  size: Size | undefined
  embedded: boolean
}
/** Audio, a blob, or an image of a kind that models do not take. */
export type BinaryPart = Common & { kind: 'binary'; data: string; mimeType: string; uri: string | undefined }
export type Part = TextPart | ImagePart | BinaryPart

export const sumTokens = (parts: Part[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0)

export const isOversized = ({ data, size }: ImagePart): boolean =>
  data.length > MAX_IMAGE_BASE64 || (size !== undefined && Math.max(size.width, size.height) > MAX_IMAGE_EDGE)

export const imageTokens = ({ width, height }: Size): number => Math.ceil((width * height) / PIXELS_PER_TOKEN)

/** The image's block with other bytes in it. */
export function imageBlock(
  { block, embedded }: ImagePart,
  { data, mimeType }: { data: string; mimeType: string },
): RawJson {
  return block().with(
    embedded ? { resource: block().get('resource')?.with({ blob: data, mimeType }) } : { data, mimeType },
  )
}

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
  const image = (base64: string, kind: unknown, embedded: boolean): Part | undefined => {
    if (typeof kind !== 'string' || !INLINE_IMAGE.test(kind)) return undefined
    const size = imageSize(base64)
    if (embedded && !size) return undefined
    const tokens = size ? imageTokens(size) : Math.min(LARGE_IMAGE_TOKENS, base64.length)
    return { kind: 'image', data: base64, mimeType: kind.replace('jpg', 'jpeg'), size, embedded, tokens, block }
  }
  if (type === 'text' && typeof text === 'string') return textPart(text, block, true)
  if (type === 'image' && typeof data === 'string') return image(data, mimeType, false) ?? binary(data, mimeType)
  if (type === 'audio' && typeof data === 'string') return binary(data, mimeType)
  if (type === 'resource' && isObject(resource)) {
    if (typeof resource.text === 'string') {
      return textPart(`--- resource ${stringOf(resource.uri) ?? ''} ---\n${resource.text}`, block)
    }
    if (typeof resource.blob === 'string') {
      return image(resource.blob, resource.mimeType, true) ?? binary(resource.blob, resource.mimeType, resource.uri)
    }
  }
  return textPart(block().text, block)
}
