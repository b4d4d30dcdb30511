// Published servers with MCP Apps, and the script of a web page that hosts them.
import { createRequire } from 'node:module'
import path from 'node:path'

function entry(name) {
  const main = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}`)
  return { command: process.execPath, args: [path.join(path.dirname(main), 'index.js'), '--stdio'] }
}

export const clockApp = () => entry('basic-vanillajs')
export const monitorApp = () => entry('system-monitor')
export const HOST_PAGE_SCRIPT = path.join(import.meta.dirname, 'apps-host-page.js')
