// The floor of `call`: start the server, shake hands, list its tools, call one, and print the answer.
import { spawn } from 'node:child_process'
import { stdioClient } from '../client.js'

const server = spawn(process.execPath, [process.argv[2]])
const client = stdioClient(server)
await client.initialize()
await client.tools()
console.log(await client.call('echo', { text: process.argv[3] }))
server.stdin.end()
server.unref()
