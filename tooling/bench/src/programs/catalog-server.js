// Plays every server of a catalog file in one process: the server numbered N answers at /N.
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { answer } from '../answer.js'

const lists = Object.values(JSON.parse(readFileSync(process.argv[2], 'utf8')))

const server = createServer(async (request, response) => {
  if (request.method !== 'POST') return response.writeHead(405).end()
  const reply = answer(await json(request), lists[request.url.slice(1)], ({ name }) => name)
  response.writeHead(reply ? 200 : 202, { 'content-type': 'application/json' }).end(reply)
}).listen(0, '127.0.0.1', () => console.log(`listening http://127.0.0.1:${server.address().port}`))

process.stdin.on('end', () => process.exit()).resume()
