import type { Transform } from 'node:stream'
import * as zlib from 'node:zlib'
import { TransportError } from '@mcpmoor/protocol'
import type { HttpResponse } from './exchange.ts'
import { ReadThrottle } from './read-throttle.ts'

/** Each layer multiplies what one byte can become. */
const MAX_CODINGS = 3
/** What has come of a body that is cut off is still given out. */
const ZLIB = { finishFlush: zlib.constants.Z_SYNC_FLUSH }

const DECODERS = new Map<string, (first: Buffer) => Transform | undefined>([
  ['gzip', () => zlib.createGunzip(ZLIB)],
  ['x-gzip', () => zlib.createGunzip(ZLIB)],
  // Servers use this name both with and without the zlib header, whose low four bits are 8.
  ['deflate', ([first = 0]) => ((first & 15) === 8 ? zlib.createInflate(ZLIB) : zlib.createInflateRaw(ZLIB))],
  ['br', () => zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH })],
  // Node has it from 22.15.
  ['zstd', () => (zlib as { createZstdDecompress?: () => Transform }).createZstdDecompress?.()],
])

/** A response with its `Content-Encoding` undone. It is decoded as it is read, so the reader's limits hold. */
export function decoded(reply: HttpResponse): HttpResponse {
  const label = reply.header('content-encoding')?.toLowerCase()
  const codings = label?.match(/[\w-]+/g)?.filter((coding) => DECODERS.has(coding)) ?? []
  return codings.slice(-MAX_CODINGS).reduceRight(withDecoder, reply)
}

function withDecoder(reply: HttpResponse, coding: string): HttpResponse {
  const failed = (why: string) => new TransportError('unusable', `the response is labelled as ${coding}, ${why}`)
  let decoder: Transform | undefined

  function discard() {
    reply.discard()
    decoder?.destroy()
  }

  async function read(take: (chunk: Buffer) => void, throttle?: ReadThrottle) {
    const input = new ReadThrottle()
    let drained: Promise<void> | undefined
    let failure: Error | undefined

    function fail(error: Error) {
      failure ??= error
      discard()
    }

    function start(first: Buffer): Transform {
      const stream = DECODERS.get(coding)?.(first)
      if (!stream) throw failed('which this version of Node cannot decode')
      drained = new Promise((resolve) => stream.on('close', resolve))
      stream.on('error', () => fail(failed('but cannot be decoded as that')))
      stream.on('drain', () => input.resume())
      stream.on('end', discard)
      return stream.on('data', (chunk: Buffer) => {
        try {
          if (!stream.destroyed) take(chunk)
        } catch (error) {
          fail(error as Error)
        }
        if (!throttle?.blocked) return
        stream.pause()
        throttle.onOpen(() => stream.resume())
      })
    }

    await reply
      .read((chunk) => (decoder ??= start(chunk)).write(chunk) || input.pause(), input)
      .catch((error: Error) => (failure ??= error))
    decoder?.end()
    await drained
    if (failure) throw failure
  }

  return { ...reply, read, discard }
}
