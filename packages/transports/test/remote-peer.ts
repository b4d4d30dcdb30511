import { closeAfterTest } from '@mcpmoor/testkit'
import { createHttpClient, openRemote } from '../src/index.ts'
import { peerOf } from './peer.ts'

export const TYPES = ['http', 'sse', 'ws']

export function connect(entry, { env = {}, ...options } = {}) {
  const client = closeAfterTest(createHttpClient(env))
  return peerOf((events) => openRemote({ headers: {}, ...entry }, client, events, { firstByteMs: 60_000, ...options }))
}

export const json = (res, status, body, headers?) =>
  res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
export const stream = (res) => res.writeHead(200, { 'content-type': 'text/event-stream' })
export const isCall = (req) => req.message?.method === 'tools/call'
export const sent = (server, method) => server.requests.filter((request) => request.method === method)
