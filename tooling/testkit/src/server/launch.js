import { fileURLToPath } from 'node:url'
import { startListener } from '../processes.js'

const MAIN = fileURLToPath(new URL('main.js', import.meta.url))
const asText = (flag) => (typeof flag === 'object' ? JSON.stringify(flag) : String(flag))

/** A config entry for the test server on stdio. */
export const stdioServer = (...flags) => ({ command: process.execPath, args: [MAIN, ...flags.map(asText)] })

/** The test server over `http`, `sse` or `ws`, in a process that can be killed or frozen. */
export async function startRemoteProcess(type, ...flags) {
  const server = await startListener(stdioServer('--type', type, ...flags).args)
  return { ...server, entry: { type, url: server.url } }
}
