// The official clients of both generations, behind one shape.
import * as v2 from '@modelcontextprotocol/client'
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio'
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js'
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js'
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import * as types from '@modelcontextprotocol/sdk/types.js'

/** For a raw request of SDK 1: it takes any result. */
export const { ResultSchema } = types

/** SDK 1, SDK 2 with `initialize`, and SDK 2 on revision 2026-07-28. */
export const CLIENT_KINDS = ['v1', 'v2', 'modern']

const V1_REQUESTS = {
  'elicitation/create': types.ElicitRequestSchema,
  'sampling/createMessage': types.CreateMessageRequestSchema,
  'roots/list': types.ListRootsRequestSchema,
}
const CAPABILITIES = {
  'elicitation/create': { elicitation: { form: {}, url: {} } },
  'sampling/createMessage': { sampling: {} },
  'roots/list': { roots: { listChanged: true } },
}

function transportFor(kind, { url, token, fetch, ...stdio }) {
  if (!url) return new (kind === 'v1' ? StdioV1 : StdioV2)({ stderr: 'ignore', ...stdio })
  const Http = url.endsWith('/sse') ? SSEClientTransport : kind === 'v1' ? HttpV1 : v2.StreamableHTTPClientTransport
  return new Http(new URL(url), { fetch, requestInit: { headers: { authorization: `Bearer ${token}` } } })
}

/**
 * Connects to `{ command, args, env, cwd }` or `{ url, token, fetch }`, as `name`. `answers` maps a method to its handler, and declares
 * the capability. The client also gets `call(name, args, options)`, `heard` (its notifications) and `heardOf(method)`.
 */
export async function sdkClient(kind, { name = 'test', ...target }, answers = {}) {
  const capabilities = Object.assign({}, ...Object.keys(answers).map((method) => CAPABILITIES[method]))
  const versionNegotiation = { mode: kind === 'modern' ? { pin: '2026-07-28' } : 'legacy' }
  const client = new (kind === 'v1' ? ClientV1 : v2.Client)(
    { name, version: '1.0.0' },
    { capabilities, versionNegotiation },
  )
  for (const [method, answer] of Object.entries(answers)) {
    client.setRequestHandler(kind === 'v1' ? V1_REQUESTS[method] : method, ({ params }) => answer(params))
  }
  const heard = []
  client.fallbackNotificationHandler = async (notification) => void heard.push(notification)
  await client.connect(transportFor(kind, target))
  return Object.assign(client, {
    heard,
    heardOf: (method) => heard.filter((note) => note.method === `notifications/${method}`).map(({ params }) => params),
    call: (name, args = {}, options) =>
      client.callTool({ name, arguments: args }, ...(kind === 'v1' ? [undefined, options] : [options])),
  })
}

/** Connects SDK `v1` or `v2` to `url` by its own OAuth flow, at a provider that says yes without a page. */
export async function sdkSignIn(kind, url) {
  const v1 = { Client: ClientV1, SSEClientTransport, StreamableHTTPClientTransport: HttpV1 }
  const sdk = kind === 'v1' ? v1 : v2
  const kept = {}
  const redirectUrl = 'http://localhost/callback'
  const authProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
    async redirectToAuthorization(address) {
      const { headers } = await fetch(address, { redirect: 'manual' })
      kept.code = new URL(headers.get('location')).searchParams.get('code')
    },
  }
  for (const name of ['clientInformation', 'tokens', 'codeVerifier', 'discoveryState']) {
    authProvider[name] = () => kept[name]
    authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => void (kept[name] = value)
  }
  const Transport = url.endsWith('/sse') ? sdk.SSEClientTransport : sdk.StreamableHTTPClientTransport
  const newTransport = () => new Transport(new URL(url), { authProvider })
  const newClient = () => new sdk.Client({ name: 'test', version: '1.0.0' })

  const refused = newTransport()
  const refusal = await newClient()
    .connect(refused)
    .catch((error) => error)
  if (!kept.code) throw refusal ?? new Error('the server asked for no sign-in')
  await refused.finishAuth(kept.code)
  await refused.close()
  const client = newClient()
  await client.connect(newTransport())
  return client
}
