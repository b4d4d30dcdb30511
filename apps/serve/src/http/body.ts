import type { IncomingMessage } from 'node:http'
import { type Message, RPC } from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { Refusal } from './refusal.ts'

const MAX_BODY_BYTES = 128 * 1024 * 1024

const tooLarge = () =>
  new Refusal(413, `the body is larger than ${MAX_BODY_BYTES / 2 ** 20} MB`, { headers: { connection: 'close' } })

function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    request.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size <= MAX_BODY_BYTES) return void chunks.push(chunk)
      chunks.length = 0
      reject(tooLarge())
    })
    request.on('end', () => resolve(Buffer.concat(chunks).toString())).on('error', reject)
  })
}

/** The messages of a POST. Revision 2025-03-26 allows a batch of them. */
export async function readMessages(
  request: IncomingMessage,
): Promise<{ messages: RawJson<Message>[]; batch: boolean }> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new Refusal(415, 'the Content-Type must be application/json')
  }
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge()
  const text = await readBody(request)
  let body: RawJson<Message>
  try {
    body = RawJson.parse(text)
  } catch {
    throw new Refusal(400, 'Parse error: the body is not JSON', { code: RPC.parseError })
  }
  const batch = Array.isArray(body.value)
  const messages = batch ? body.items<Message>() : [body]
  if (
    messages.length === 0 ||
    !messages.every(({ value }) => isObject(value) && ('method' in value || 'result' in value || 'error' in value))
  ) {
    throw new Refusal(400, 'the body is no JSON-RPC message')
  }
  return { messages, batch }
}

export const isRequest = ({ value }: RawJson<Message>): boolean => value.method !== undefined && value.id !== undefined
