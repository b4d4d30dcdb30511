// Runs in a browser: a small host for MCP Apps, made of the official client and bridge.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { AppBridge, getToolUiResourceUri, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge'

const INFO = { name: 'apps-host', version: '1.0.0' }
const { document } = globalThis

/** Calls a tool as a model would, and shows its page in a frame that has the tool's name as its id. */
globalThis.showApp = async ({ url, token, mode, name }) => {
  const capabilities = { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } } }
  const client = new Client(INFO, { capabilities, versionNegotiation: { mode } })
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  const tool = (await client.listTools()).tools.find((listed) => listed.name === name)
  const page = await client.readResource({ uri: getToolUiResourceUri(tool) })
  const result = await client.callTool({ name, arguments: {} })

  const frame = Object.assign(document.createElement('iframe'), { id: name, width: 800, height: 600 })
  frame.sandbox = 'allow-scripts'
  document.body.append(frame)
  const bridge = new AppBridge(client, INFO, { serverTools: {}, serverResources: {} })
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve))
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow))
  frame.srcdoc = page.contents[0].text
  await initialized
  await bridge.sendToolInput({ arguments: {} })
  await bridge.sendToolResult(result)
}
