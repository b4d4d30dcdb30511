// Brings the images, audio and blobs of a result within a number of tokens. What is taken out is saved, and a note
// takes its place.
import { messageOf } from '@mcpmoor/diagnostics'
import { RawJson } from '@mcpmoor/raw-json'
import {
  type BinaryPart,
  imageBlock,
  type ImagePart,
  imageTokens,
  isOversized,
  type Part,
  sumTokens,
  textPart,
} from './result-parts.ts'
import type { ResultStore } from './result-store.ts'
import { LARGE_IMAGE_TOKENS, MAX_IMAGE_BASE64, scaleImage } from './scale-image.ts'

/** An image scaled to less would show nothing. */
const MIN_IMAGE_TOKENS = 64

/** No model API takes a longer edge at all. */
const HARD_IMAGE_EDGE = 8000

/** Files for one result. Further blocks are kept as JSON, with the text. */
const MAX_FILES = 50

/** A server's word for a type never chooses an extension, which could make the file a program. */
const EXTENSIONS =
  /^(?:image\/(png|jpeg|gif|webp|bmp|tiff)|audio\/(?:x-)?(wav|mp3|mpeg|ogg|flac|webm)|\w+\/(pdf|zip|gzip|mp4))$/

export interface MediaOptions {
  store: ResultStore
  owner: string
  saveImages?: boolean | undefined
}

const note = (text: string) => textPart(text, () => RawJson.from({ type: 'text', text }), true)

/** The largest cost that each of these may keep, so that together they stay within `room`. */
function fairShare(costs: number[], room: number): number {
  const ascending = costs.toSorted((a, b) => a - b)
  for (const [index, cost] of ascending.entries()) {
    const share = room / (ascending.length - index)
    if (cost > share) return share
    room -= cost
  }
  return Infinity
}

/** `problems` tells the user of anything that could not be saved. */
export async function limitMedia(parts: Part[], room: number, options: MediaOptions) {
  const { store, owner, saveImages = true } = options
  const problems = new Set<string>()
  const images = parts.filter((part) => part.kind === 'image')
  const share = Math.max(
    fairShare(
      images.map(({ tokens }) => tokens),
      room,
    ),
    MIN_IMAGE_TOKENS,
  )
  let imageRoom = Math.max(room, MIN_IMAGE_TOKENS)
  let binaryRoom = room - Math.min(room, sumTokens(images))
  let files = 0

  async function keep({ data, mimeType }: ImagePart | BinaryPart): Promise<string> {
    if (!saveImages && mimeType.startsWith('image/')) return 'The original was not saved: saving images is turned off.'
    const extension = EXTENSIONS.exec(mimeType)?.slice(1).find(Boolean) ?? 'bin'
    try {
      files++
      const { id, path, size } = await store.save(owner, { bytes: Buffer.from(data, 'base64'), extension })
      return `The original (${size} bytes) is saved at ${path}; read_result {"id":"${id}"} gives it as base64.`
    } catch (error) {
      problems.add(`a file of the result was not saved: ${messageOf(error)}`)
      return `The original could NOT be saved: ${messageOf(error)}.`
    }
  }

  async function takeOut(part: ImagePart | BinaryPart, why: string): Promise<Part[]> {
    if (files >= MAX_FILES && (saveImages || !part.mimeType.startsWith('image/'))) {
      return [textPart(part.block().text, part.block)]
    }
    const name = part.kind === 'binary' && part.uri ? `${part.uri} (${part.mimeType})` : part.mimeType
    return [note(`[${name} is not shown: ${why}. ${await keep(part)}]`)]
  }

  async function fitImage(part: ImagePart): Promise<Part[]> {
    const { size, data, mimeType } = part
    const allowed = Math.min(part.tokens, share)
    if (Math.floor(allowed) > imageRoom) return takeOut(part, 'the result has too many images')
    imageRoom -= Math.floor(allowed)
    if (part.tokens <= share && !isOversized(part)) return [part]
    if (!size) return takeOut(part, 'it is too large, and its header cannot be read')
    try {
      const { width, height, ...scaled } = await scaleImage(Buffer.from(data, 'base64'), size, mimeType, allowed)
      const block = imageBlock(part, scaled)
      const change = `from ${size.width}×${size.height} to ${width}×${height}`
      const copy = { ...part, ...scaled, tokens: imageTokens({ width, height }), block: () => block }
      return [copy, note(`[This image was reduced ${change}. ${await keep(part)}]`)]
    } catch (error) {
      // The model API scales an image down itself, if it takes it at all.
      const taken = data.length <= MAX_IMAGE_BASE64 && Math.max(size.width, size.height) <= HARD_IMAGE_EDGE
      if (taken && Math.min(part.tokens, LARGE_IMAGE_TOKENS) <= share) return [part]
      return takeOut(part, `it is too large, and was not scaled down (${messageOf(error)})`)
    }
  }

  const limited: Part[] = []
  for (const part of parts) {
    if (part.kind === 'image') limited.push(...(await fitImage(part)))
    else if (part.kind === 'binary' && part.tokens > binaryRoom)
      limited.push(...(await takeOut(part, 'it is too large')))
    else {
      if (part.kind === 'binary') binaryRoom -= part.tokens
      limited.push(part)
    }
  }
  return { parts: limited, problems: [...problems] }
}
