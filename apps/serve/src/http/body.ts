import type { IncomingMessage } from 'node:http'
import { type Message, RPC } from '@mcpmoor/protocol'
import { isTooDense, MAX_CONTAINERS } from '@mcpmoor/protocol/internal'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { HttpError } from './http-error.ts'

const MAX_BODY_BYTES = 128 * 1024 * 1024
/** A body up to this size never waits for another. */
const SMALL_BODY_BYTES = 256 * 1024
const MAX_BYTES_BEING_READ = 1.5 * MAX_BODY_BYTES
const MAX_BATCH = 1000

const tooLarge = () =>
  new HttpError(413, `the body is larger than ${MAX_BODY_BYTES / 2 ** 20} MB`, { headers: { connection: 'close' } })

/** Lets large bodies be read in order of arrival, so many bytes at a time. The others wait unread in their sockets. */
export class BodyQueue {
  readonly #waiting: { bytes: number; begin: () => void }[] = []
  #room = MAX_BYTES_BEING_READ

  /** Runs `read` once there is room for `bytes`, which is at most `MAX_BODY_BYTES`. */
  async run<T>(bytes: number, read: () => Promise<T>): Promise<T> {
    await new Promise<void>((begin) => {
      this.#waiting.push({ bytes, begin })
      this.#admit()
    })
    try {
      return await read()
    } finally {
      this.#room += bytes
      this.#admit()
    }
  }

  #admit(): void {
    for (let next = this.#waiting[0]; next && next.bytes <= this.#room; next = this.#waiting[0]) {
      this.#waiting.shift()
      this.#room -= next.bytes
      next.begin()
    }
  }
}

function readBody(request: IncomingMessage, queue: BodyQueue): Promise<string> {
  const body = new Promise<string>((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    const readOn = () => (request.resume(), body)
    request.on('data', (chunk: Buffer) => {
      const wasSmall = size <= SMALL_BODY_BYTES
      size += chunk.length
      if (size > MAX_BODY_BYTES) {
        chunks.length = 0
        return reject(tooLarge())
      }
      chunks.push(chunk)
      if (!wasSmall || size <= SMALL_BODY_BYTES) return
      request.pause()
      queue.run(Number(request.headers['content-length'] ?? MAX_BODY_BYTES), readOn).catch(reject)
    })
    // The request lives as long as its call, and must not hold the bytes for all that time.
    request.on('end', () => resolve(Buffer.concat(chunks.splice(0)).toString())).on('error', reject)
  })
  return body
}

/** What the body parser of a program's framework has left on the request. */
function bodyReadEarlier({ body }: IncomingMessage & { body?: unknown }): string {
  return typeof body === 'string' || Buffer.isBuffer(body) ? body.toString() : (JSON.stringify(body) ?? '')
}

/** The body of a POST. */
export function readText(request: IncomingMessage, queue: BodyQueue): string | Promise<string> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new HttpError(415, 'the Content-Type must be application/json')
  }
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge()
  return request.readableEnded ? bodyReadEarlier(request) : readBody(request, queue)
}

/** Revision 2025-03-26 allows a batch of messages. */
export function parseMessages(text: string): { messages: RawJson<Message>[]; batch: boolean } {
  if (isTooDense(text))
    throw new HttpError(413, `the body holds over ${MAX_CONTAINERS / 1e6} million objects and arrays`)
  let body: RawJson<Message>
  try {
    body = RawJson.parse(text)
  } catch {
    throw new HttpError(400, 'Parse error: the body is not JSON', { code: RPC.parseError })
  }
  const batch = Array.isArray(body.value)
  if (batch && (body.value as unknown[]).length > MAX_BATCH)
    throw new HttpError(413, `a batch holds at most ${MAX_BATCH} messages`)
  const messages = batch ? body.items<Message>() : [body]
  if (
    messages.length === 0 ||
    !messages.every(({ value }) => isObject(value) && ('method' in value || 'result' in value || 'error' in value))
  ) {
    throw new HttpError(400, 'the body is no JSON-RPC message')
  }
  return { messages, batch }
}

/** A message's id, as it was written. */
export const idOf = (message: RawJson<Message>): string => message.get('id')?.text ?? 'null'

export const isRequest = ({ value }: RawJson<Message>): boolean => value.method !== undefined && value.id !== undefined
