// Brings the images, audio and blobs of a result within a number of tokens. What is taken out is saved, and a note
// takes its place.
import { messageOf } from '@mcpmoor/diagnostics'
import type { RawJson } from '@mcpmoor/raw-json'
import type { SchemaProfile } from '@mcpmoor/tool-schema'
import { textBlock } from './mend-result.ts'
import {
  type BinaryPart,
  type ImagePart,
  imageTokens,
  longestEdge,
  mustChange,
  type Part,
  sumTokens,
  textPart,
} from './result-parts.ts'
import type { ResultStore } from './result-store.ts'
import { LARGE_IMAGE_TOKENS, MAX_IMAGE_BASE64, NoDecoder, scaleImage } from './scale-image.ts'

/** An image scaled to less would show nothing. */
const MIN_IMAGE_TOKENS = 64

/** No model API takes a longer edge at all. */
const HARD_IMAGE_EDGE = 8000

/** Files for one result. Further blocks are kept as JSON, with the text. */
const MAX_FILES = 50

export interface MediaOptions {
  /** What stands before the names `read_result` and `search_result`, where a note mentions them. */
  toolPrefix?: string | undefined
  store: ResultStore
  owner: string
  saveImages?: boolean | undefined
  /** Whose model gets the result, which decides the image formats. */
  profile?: SchemaProfile | undefined
}

const note = (text: string) => textPart(text, () => textBlock(text), true)

/** The image's block with other bytes in it. */
function imageBlock({ block, embedded }: ImagePart, data: string, mimeType: string): RawJson {
  return block().with(
    embedded ? { resource: block().get('resource')?.with({ blob: data, mimeType }) } : { data, mimeType },
  )
}

/** The largest cost that each of these may keep, so that together they stay within `room`. */
function fairShare(images: ImagePart[], room: number): number {
  const ascending = images.map(({ tokens }) => tokens).sort((a, b) => a - b)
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
  const share = Math.max(fairShare(images, room), MIN_IMAGE_TOKENS)
  let imageRoom = Math.max(room, MIN_IMAGE_TOKENS)
  let binaryRoom = room - Math.min(room, sumTokens(images))
  let files = 0

  const maySave = ({ kind, media }: ImagePart | BinaryPart) =>
    saveImages || (kind !== 'image' && !media.mimeType.startsWith('image/'))

  async function keep(part: ImagePart | BinaryPart): Promise<string> {
    if (part.media.bytes.length === 0) return 'There is nothing to save.'
    if (!maySave(part)) return 'The original was not saved: saving images is turned off.'
    try {
      files++
      const { id, path, size } = await store.save(owner, part.media)
      return `The original (${size} bytes) is saved${path && ` at ${path}`}; ${options.toolPrefix ?? ''}read_result {"id":"${id}"} gives it as base64.`
    } catch (error) {
      problems.add(`a file of the result was not saved: ${messageOf(error)}`)
      return `The original could NOT be saved: ${messageOf(error)}.`
    }
  }

  async function takeOut(part: ImagePart | BinaryPart, why: string): Promise<Part[]> {
    if (files >= MAX_FILES && maySave(part)) return [note(part.block().text)]
    const type = part.kind === 'image' && part.media.damage ? 'An image' : part.media.mimeType
    const name = part.kind === 'binary' && part.uri ? `${part.uri} (${type})` : type
    return [note(`[${name} is not shown: ${why}. ${await keep(part)}]`)]
  }

  async function fitImage(part: ImagePart): Promise<Part[]> {
    const { media, refused } = part
    if (media.damage) return takeOut(part, media.damage)
    const allowed = Math.min(part.tokens, share)
    if (Math.floor(allowed) > imageRoom) return takeOut(part, 'the result has too many images')
    imageRoom -= Math.floor(allowed)
    if (part.tokens <= share && !mustChange(part)) return [part]
    try {
      const { data, mimeType, from, to } = await scaleImage(media, allowed)
      const block = imageBlock(part, data, mimeType)
      const change = refused
        ? `converted from ${media.mimeType}`
        : `reduced from ${from.width}×${from.height} to ${to.width}×${to.height}`
      return [
        { ...part, tokens: imageTokens(to), block: () => block },
        note(`[This image was ${change}. ${await keep(part)}]`),
      ]
    } catch (error) {
      if (refused) return takeOut(part, `${refused}, and it was not converted (${messageOf(error)})`)
      // The model API scales an image down itself, if it takes it at all.
      const taken = media.data.length <= MAX_IMAGE_BASE64 && longestEdge(media) <= HARD_IMAGE_EDGE
      if (taken && error instanceof NoDecoder && Math.min(part.tokens, LARGE_IMAGE_TOKENS) <= share) return [part]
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
