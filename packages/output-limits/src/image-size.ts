export interface Size {
  width: number
  height: number
}

/** Enough base64 for the header of every format but JPEG. */
const HEADER_LENGTH = 64

/** The size in the header of a PNG, GIF, WebP or JPEG, read here so that an image that fits never loads a decoder. */
export function imageSize(base64: string): Size | undefined {
  const bytes = Buffer.from(base64.slice(0, HEADER_LENGTH), 'base64')
  const has = (text: string, at = 0) => bytes.toString('latin1', at, at + text.length) === text
  try {
    if (has('\x89PNG') && has('IHDR', 12)) return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) }
    if (has('GIF8')) return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) }
    if (has('WEBPVP8 ', 8)) return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff }
    if (has('WEBPVP8X', 8)) return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1 }
    if (has('WEBPVP8L', 8)) {
      const bits = bytes.readUInt32LE(21)
      return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1 }
    }
    return has('\xff\xd8') ? jpegSize(Buffer.from(base64, 'base64')) : undefined
  } catch {
    // The header is cut short.
    return undefined
  }
}

/** Of the markers C0 to CF, these start no frame. */
const NOT_FRAMES = [0xc4, 0xc8, 0xcc]

function jpegSize(bytes: Buffer): Size | undefined {
  for (let at = 2; bytes[at] === 0xff;) {
    const marker = bytes.readUInt8(at + 1)
    if (marker >> 4 === 0xc && !NOT_FRAMES.includes(marker)) {
      return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) }
    }
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2)
  }
  return undefined
}
