import { createRequire } from 'node:module'
import { startListener } from './processes.js'

const script = (name) => createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`)
const entry = (name, ...args) => ({ command: process.execPath, args: [script(name), ...args] })

export const everythingServer = () => entry('everything', 'stdio')
export const filesystemServer = (...folders) => entry('filesystem', ...folders)
/** Without a file of its own, the server would write into `node_modules`. */
export const memoryServer = (file) => ({ ...entry('memory'), env: { MEMORY_FILE_PATH: file } })

/** The published server-everything over `http` or `sse`. */
export async function startEverything(type = 'http') {
  const [mode, path] = type === 'sse' ? ['sse', '/sse'] : ['streamableHttp', '/mcp']
  const preload = new URL('listen-on-loopback.js', import.meta.url).href
  const server = await startListener(['--import', preload, script('everything'), mode])
  const url = server.url + path
  return { ...server, url, entry: { type, url } }
}
