import type { Media } from './media.ts'

/** The strictest limits of the model APIs: Claude's, for a request with many images. */
export const MAX_IMAGE_EDGE = 2000
export const MAX_IMAGE_BASE64 = 5_000_000

export const PIXELS_PER_TOKEN = 750

/** About what an image costs that the model API has scaled down itself. */
export const LARGE_IMAGE_TOKENS = 1600

/** A small file can unpack into gigabytes. */
const MAX_DECODED_PIXELS = 100_000_000
const MAX_SCALING_SECONDS = 20
const JPEG_QUALITIES = [80, 55, 30]

export class NoDecoder extends Error {}

/** A copy that every model takes, in about `maxTokens`. Throws when `sharp` is missing or cannot decode the image. */
export async function scaleImage({ bytes, mimeType, size: known }: Media, maxTokens: number) {
  const { default: sharp } = await import('sharp').catch((cause: unknown) => {
    throw new NoDecoder('the optional package sharp is not installed', { cause })
  })
  const size = known ?? (await sharp(bytes).metadata())
  const longest = Math.max(size.width, size.height)
  const byTokens = longest * Math.sqrt((maxTokens * PIXELS_PER_TOKEN) / (size.width * size.height))
  const edge = Math.max(1, Math.floor(Math.min(longest, MAX_IMAGE_EDGE, byTokens)))
  const resized = sharp(bytes, { limitInputPixels: MAX_DECODED_PIXELS })
    .timeout({ seconds: MAX_SCALING_SECONDS })
    .rotate()
    .resize(edge, edge, { fit: 'inside' })

  // Its own format keeps a screenshot sharp and transparency clear; JPEG is for what is still too heavy.
  const own = mimeType === 'image/jpeg' ? [] : [resized.clone().toFormat(mimeType === 'image/webp' ? 'webp' : 'png')]
  const lossy = JPEG_QUALITIES.map((quality) => resized.clone().flatten({ background: 'white' }).jpeg({ quality }))
  for (const attempt of [...own, ...lossy]) {
    const { data, info } = await attempt.toBuffer({ resolveWithObject: true })
    const base64 = data.toString('base64')
    if (base64.length > MAX_IMAGE_BASE64) continue
    return { data: base64, mimeType: `image/${info.format}`, from: size, to: info }
  }
  throw new Error('it is too detailed to compress')
}
