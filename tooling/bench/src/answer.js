/** The reply, as text, of a server that has these tools and nothing else. A notification gets none. */
export function answer({ id, method, params }, tools, call) {
  if (id === undefined || method === undefined) return undefined
  const reply = (outcome) => JSON.stringify({ jsonrpc: '2.0', id, ...outcome })
  if (method === 'tools/call') return reply({ result: { content: [{ type: 'text', text: call(params) }] } })
  if (method === 'tools/list') return reply({ result: { tools } })
  if (method === 'ping') return reply({ result: {} })
  if (method !== 'initialize') return reply({ error: { code: -32601, message: 'Method not found' } })
  const serverInfo = { name: 'bench', version: '1.0.0' }
  return reply({ result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } })
}
