// Writes ZIP files byte by byte, since no library will write the faulty ones that tests need.
import { crc32, deflateRawSync } from 'node:zlib'

/** Little-endian fields, each `[bytes, value]`. */
function record(...fields) {
  const parts = fields.map(([bytes, value]) => {
    const part = Buffer.alloc(bytes)
    part.writeUIntLE(value, 0, bytes)
    return part
  })
  return Buffer.concat(parts)
}

/** A ZIP of `{ name, content }` files. `mode`, `size` and `checksum` replace what the archive says of one. */
export function zip(files) {
  const [body, directory] = [[], []]
  let offset = 0
  for (const { name, content = '', mode = 0o100644, size, checksum } of files) {
    const [path, data] = [Buffer.from(name), Buffer.from(content)]
    const packed = deflateRawSync(data)
    const sizes = record([4, checksum ?? crc32(data)], [4, packed.length], [4, size ?? data.length])
    const common = [record([2, 20], [2, 0x800], [2, 8], [4, 0x210000]), sizes, record([2, path.length], [2, 0])]
    const local = Buffer.concat([record([4, 0x04034b50]), ...common, path, packed])
    const place = record([6, 0], [2, 0], [2, mode], [4, offset])
    directory.push(Buffer.concat([record([4, 0x02014b50], [2, 0x314]), ...common, place, path]))
    body.push(local)
    offset += local.length
  }
  const listing = Buffer.concat(directory)
  const counts = record([2, files.length], [2, files.length], [4, listing.length], [4, offset], [2, 0])
  return Buffer.concat([...body, listing, record([4, 0x06054b50], [4, 0]), counts])
}

/** A server in one file. Its tool `facts` gives its arguments, variables and `version`; `write` writes `path`. */
export const smallServer = (version = '1.0.0') => `#!/usr/bin/env node
const tools = ['facts', 'write'].map((name) => ({ name, inputSchema: { type: 'object' } }))
function call({ name, arguments: { path } = {} }) {
  if (name === 'facts') return { args: process.argv.slice(2), env: process.env, version: '${version}' }
  try {
    return require('node:fs').writeFileSync(path, 'written') ?? { written: true }
  } catch {
    return { written: false }
  }
}
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'small', version: '1' } }),
    'tools/list': () => ({ tools }),
    'tools/call': () => ({ content: [{ type: 'text', text: JSON.stringify(call(params)) }] }),
  }[method]?.()
  const answer = result ? { result } : { error: { code: -32601, message: 'no such method' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
})
`

/** An `.mcpb` of that server. `config` goes into its `mcp_config`, and other fields into its manifest. */
export function bundle({ config, files = [], ...fields } = {}) {
  const launch = { command: 'node', args: ['${__dirname}/server/index.js'], ...config }
  const manifest = {
    ...{ manifest_version: '0.3', name: 'notes', version: '1.0.0', description: 'Notes', author: { name: 'Example' } },
    server: { type: 'node', entry_point: 'server/index.js', mcp_config: launch },
    ...fields,
  }
  return zip([
    { name: 'manifest.json', content: JSON.stringify(manifest) },
    { name: 'server/index.js', content: smallServer(manifest.version) },
    ...files,
  ])
}
