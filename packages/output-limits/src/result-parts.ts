// Sorts the blocks of a mended result by how they reach a model.
import type { RawJson } from '@mcpmoor/raw-json'
import type { SchemaProfile } from '@mcpmoor/tool-schema'
import { estimateTokens } from './estimate-tokens.ts'
import type { Media, Size } from './media.ts'
import { mediaIn } from './mend-result.ts'
import { LARGE_IMAGE_TOKENS, MAX_IMAGE_BASE64, MAX_IMAGE_EDGE, PIXELS_PER_TOKEN } from './scale-image.ts'

interface Common {
  tokens: number
  /** Lazy, since finding a block's text means scanning the whole result. */
  block: () => RawJson
}
export type TextPart = Common & { kind: 'text'; text: string; plain: boolean }
/** `embedded` says that it is the blob of a resource, and `refused` why a model API would not take it at any size. */
export type ImagePart = Common & { kind: 'image'; media: Media; embedded: boolean; refused?: string | undefined }
/** Audio, or a blob that is no image for a model. */
export type BinaryPart = Common & { kind: 'binary'; media: Media; uri?: string | undefined }
export type Part = TextPart | ImagePart | BinaryPart

interface Block {
  type: string
  text: string
  data?: string
  mimeType?: string
  resource: { uri: string; text?: string; blob?: string; mimeType?: string }
}

export const sumTokens = (parts: Part[]): number => parts.reduce((sum, { tokens }) => sum + tokens, 0)

export const longestEdge = ({ size }: Media): number => Math.max(size?.width ?? 0, size?.height ?? 0)

export const mustChange = ({ media, refused }: ImagePart): boolean =>
  refused !== undefined || media.data.length > MAX_IMAGE_BASE64 || longestEdge(media) > MAX_IMAGE_EDGE

export const imageTokens = ({ width, height }: Size): number => Math.ceil((width * height) / PIXELS_PER_TOKEN)

export function textPart(text: string, block: () => RawJson, plain = false): TextPart {
  return { kind: 'text', text, plain, tokens: estimateTokens(text), block }
}

const blocksOf = (result: RawJson) => (result.value as { content?: Block[] }).content ?? []

export const mayHoldImage = (result: RawJson): boolean =>
  blocksOf(result).some(({ type }) => type === 'image' || type === 'resource')

export function partsOf(result: RawJson, profile?: SchemaProfile): Part[] {
  let blocks: RawJson[] | undefined
  return blocksOf(result).map((value, at) =>
    partOf(value, () => (blocks ??= result.get('content')?.items() ?? [])[at] as RawJson, profile),
  )
}

export function partOf(value: unknown, block: () => RawJson, profile: SchemaProfile = 'claude'): Part {
  const { type, text, data, resource } = value as Block
  if (type === 'text') return textPart(text, block, true)
  const embedded = type === 'resource'
  if (embedded && resource.text !== undefined)
    return textPart(`--- resource ${resource.uri} ---\n${resource.text}`, block)
  const holder = embedded ? resource : (value as Record<string, unknown>)
  const media = type !== 'resource_link' && mediaIn(holder, embedded ? resource.blob : data, holder.mimeType)
  if (!media) return textPart(block().text, block)
  if (type === 'audio' || (embedded && !(media.size && resource.mimeType === media.mimeType))) {
    const uri = embedded ? resource.uri : undefined
    return { kind: 'binary', media, uri, tokens: estimateTokens(media.data), block }
  }
  // Gemini takes no GIF, and OpenAI none that moves.
  const taken = media.size && (profile === 'claude' || media.mimeType !== 'image/gif')
  const refused = media.damage ?? (taken ? undefined : 'the model does not take this format')
  const tokens = media.size ? imageTokens(media.size) : media.damage ? 0 : LARGE_IMAGE_TOKENS
  return { kind: 'image', media, embedded, refused, tokens, block }
}
