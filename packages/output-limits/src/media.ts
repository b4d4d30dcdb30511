// Reads the base64 of an image, a sound or a blob. What the bytes are counts for more than what a server calls them.

export interface Size {
  width: number
  height: number
}

export interface Media {
  bytes: Buffer
  /** The bytes as plain, padded base64. */
  data: string
  mimeType: string
  /** Safe to give a file: a server's word for a type never makes it a program. */
  extension: string
  /** Only of a whole PNG, JPEG, GIF or WebP, which are the formats that models take. */
  size?: Size | undefined
  /** Why the bytes are not the file that they claim to be. `mimeType` is then that of unknown bytes. */
  damage?: string
}

const UNKNOWN_TYPE = 'application/octet-stream'

/** Enough for every signature, and for the comments before an SVG's first tag. */
const HEAD_BYTES = 2048

/** Each type with its extension, and how a file of it starts. */
const FORMATS: [mimeType: string, extension: string, signature?: RegExp][] = [
  ['image/png', 'png', /^\x89PNG/],
  ['image/jpeg', 'jpg', /^\xff\xd8\xff/],
  ['image/gif', 'gif', /^GIF8[79]a/],
  ['image/webp', 'webp', /^RIFF.{4}WEBP/s],
  ['image/bmp', 'bmp', /^BM.{4}\0{4}/s],
  ['image/tiff', 'tiff', /^(II[*+]\0|MM\0[*+])/],
  ['image/avif', 'avif', /^.{4}ftypavi[fs]/s],
  ['image/heic', 'heic', /^.{4}ftyphei[cx]/s],
  ['image/svg+xml', 'svg', /^(\xef\xbb\xbf)?\s*(<(\?|!--|!DOCTYPE svg).*)?<svg[\s>]/s],
  ['audio/wav', 'wav', /^RIFF.{4}WAVE/s],
  ['audio/mpeg', 'mp3', /^(ID3|\xff[\xf2\xf3\xfa\xfb])/],
  ['audio/ogg', 'ogg', /^OggS/],
  ['audio/flac', 'flac', /^fLaC/],
  ['application/pdf', 'pdf', /^\s*%PDF-/],
  ['application/zip', 'zip', /^PK[^ -~]{2}/],
  ['application/gzip', 'gz', /^[^ -~]\x8b/],
  ['audio/webm', 'webm'],
  ['audio/mp4', 'm4a'],
  ['video/webm', 'webm'],
  ['video/mp4', 'mp4'],
  ['application/json', 'json'],
  ['text/plain', 'txt'],
  ['text/csv', 'csv'],
  ['text/markdown', 'md'],
]

const OTHER_SPELLINGS = new Map([
  ['audio/mp3', 'audio/mpeg'],
  ['audio/wave', 'audio/wav'],
  ['audio/opus', 'audio/ogg'],
])

/** A text or an office document may start as another format does, so only these labels give way to the bytes. */
const OPEN_TO_DOUBT = /^(image\/|audio\/|application\/(octet-stream|pdf|g?zip)$|[^/]*$)/
const MODEL_IMAGE = /^(image\/)?(png|jpe?g|gif|webp)$/

/** Gives `undefined` when `written` is no base64 at all. `declared` is the server's MIME type, if it gave one. */
export function readMedia(written: string, declared?: unknown): Media | undefined {
  const [prefix = '', urlType = ''] = /^\s*data:([^,]{0,200}),/i.exec(written) ?? []
  const isEncoded = !prefix || /;\s*base64$/i.test(urlType)
  const decoded = isEncoded ? fromBase64(written.slice(prefix.length)) : fromUrlText(written.slice(prefix.length))
  if (!decoded) return undefined

  const { bytes } = decoded
  const label = (typeof declared === 'string' && declared) || urlType.replace(/;.*/s, '') || UNKNOWN_TYPE
  const spelt = label.replace(/;.*/s, '').trim().toLowerCase().replace('/x-', '/')
  const claimed = OTHER_SPELLINGS.get(spelt) ?? spelt
  const head = OPEN_TO_DOUBT.test(claimed) ? bytes.toString('latin1', 0, HEAD_BYTES) : ''
  const found = FORMATS.find(([, , signature]) => signature?.test(head))
  const [type = claimed, extension = 'bin'] = found ?? FORMATS.find(([type]) => type === claimed) ?? []
  // Parameters such as a codec stay, but model APIs know an image type in one spelling only.
  if (!MODEL_IMAGE.test(type)) return { ...decoded, mimeType: type === claimed ? label : type, extension }

  const size = found && imageSize(bytes, extension)
  if (size?.width && size.height) return { ...decoded, mimeType: type, extension, size }
  const damage = bytes.length === 0 ? 'it is empty' : found ? 'it is cut short or damaged' : `its bytes are no ${type}`
  return { ...decoded, mimeType: UNKNOWN_TYPE, extension: 'bin', damage }
}

type Decoded = Pick<Media, 'bytes' | 'data'>

const withBase64 = (bytes: Buffer): Decoded => ({ bytes, data: bytes.toString('base64') })

function fromUrlText(text: string): Decoded {
  const escaped = Buffer.from(text).toString('latin1')
  const plain = escaped.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
  return withBase64(Buffer.from(plain, 'latin1'))
}

/** `Buffer.from` skips what it cannot read and stops at the first `=`, so its word alone would give a corrupt file. */
function fromBase64(text: string): Decoded | undefined {
  const bytes = Buffer.from(text, 'base64')
  // Lengths show that nothing was skipped, far sooner than a pattern would.
  const whole = text.length % 4 === 0 && bytes.length === Buffer.byteLength(text, 'base64')
  if (whole && Buffer.byteLength(text) === text.length && !text.includes('-') && !text.includes('_')) {
    return { bytes, data: text }
  }
  if (/^\s*<(svg|\?xml)/.test(text)) return withBase64(Buffer.from(text))
  // Python prints bytes as b'…', and a server that encodes chunk by chunk leaves padding in the middle.
  const bare = text.replace(/\s+/g, '').replace(/^b'(.*)'$/, '$1')
  const chunks = bare.split(/=+/)
  if (chunks.some((chunk) => chunk.length % 4 === 1 || /[^\w+/-]/.test(chunk))) return undefined
  return withBase64(Buffer.concat(chunks.map((chunk) => Buffer.from(chunk, 'base64'))))
}

/** The size in the header, if the file's end is there too. It is read here so that an image that fits loads no decoder. */
function imageSize(bytes: Buffer, format: string): Size | undefined {
  const has = (text: string, at: number) => bytes.toString('latin1', at, at + text.length) === text
  try {
    if (format === 'jpg') return jpegSize(bytes)
    if (format === 'png' && has('IHDR', 12) && bytes.lastIndexOf('IEND\xaeB`\x82', undefined, 'latin1') > 0) {
      return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) }
    }
    if (format === 'gif' && bytes.subarray(-GIF_TAIL_BYTES).includes('\0;')) {
      return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) }
    }
    if (format !== 'webp' || bytes.readUInt32LE(4) + 8 > bytes.length) return undefined
    if (has('VP8 ', 12)) return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff }
    if (has('VP8X', 12)) return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 }
    const bits = bytes.readUInt32LE(21)
    return has('VP8L', 12) ? { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 } : undefined
  } catch {
    // The header is cut short.
    return undefined
  }
}

/** A GIF's end mark may be followed by padding. */
const GIF_TAIL_BYTES = 64

/** Of the markers C0 to CF, these start no frame. */
const NOT_FRAMES = [0xc4, 0xc8, 0xcc]

function jpegSize(bytes: Buffer): Size | undefined {
  // Decoders skip stray bytes between segments.
  for (let at = 2; (at = bytes.indexOf(0xff, at)) >= 0;) {
    const marker = bytes.readUInt8(at + 1)
    if (marker >> 4 === 0xc && !NOT_FRAMES.includes(marker)) {
      const ends = bytes.lastIndexOf('\xff\xd9', undefined, 'latin1') > at
      return ends ? { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) } : undefined
    }
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2)
  }
  return undefined
}
