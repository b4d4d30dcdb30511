// Answers a confined program's questions for IPv4 addresses (RFC 1035, section 4.1). No question leaves the machine.
import type { Socket } from 'node:dgram'

const HEADER_BYTES = 12
const [TYPE_A, NAME_ERROR] = [1, 3]
/** A response, with recursion desired and available. */
const RESPONSE = 0x8180
/** A pointer to the question's name, type A, class IN, 60 seconds, and four bytes to follow. */
const ANSWER = [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 60, 0, 4]

export function dnsResponse(query: Buffer, addressFor: (name: string) => string | undefined): Buffer | undefined {
  const labels: string[] = []
  let at = HEADER_BYTES
  for (let length; (length = query[at++]); at += length) labels.push(query.toString('latin1', at, at + length))
  if (at + 4 > query.length) return undefined
  const address = addressFor(labels.join('.'))
  const answer = address && query.readUInt16BE(at) === TYPE_A ? [...ANSWER, ...address.split('.').map(Number)] : []
  const response = Buffer.concat([query.subarray(0, at + 4), Buffer.from(answer)]).fill(0, 2, HEADER_BYTES)
  response.writeUInt16BE(RESPONSE | (address ? 0 : NAME_ERROR), 2)
  response.writeUInt16BE(1, 4)
  response.writeUInt16BE(answer.length > 0 ? 1 : 0, 6)
  return response
}

export function answerDns(socket: Socket, addressFor: (name: string) => string | undefined): Socket {
  return socket
    .on('error', () => {})
    .on('message', (query, { address, port }) => {
      const response = dnsResponse(query, addressFor)
      if (response && port > 0) socket.send(response, port, address)
    })
}
