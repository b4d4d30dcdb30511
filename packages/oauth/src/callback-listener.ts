import { once } from 'node:events'
import { createServer, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { systemCode } from '@mcpmoor/diagnostics'
import type { Account } from './account.ts'
import { failure } from './failure.ts'

const HOSTS = ['localhost', '127.0.0.1', '[::1]']
/** A port that is free for IPv4 may be taken for IPv6. */
const FREE_PORT_TRIES = 5
/** How long the last page may take to reach the browser. */
const CLOSE_GRACE_MS = 250

type Handler = (params: URLSearchParams, response: ServerResponse) => void

/** Listens on the entry's port, else on `lastPort` so that a registration stays good, else on any. */
export async function listenForCallback(account: Account, lastPort: number | undefined, handler: Handler) {
  const { callbackPort, callbackHost = 'localhost' } = account.settings ?? {}
  const host = callbackHost === '::1' ? '[::1]' : callbackHost
  if (!HOSTS.includes(host)) {
    const message = `"oauth.callbackHost" of "${account.name}" has to be one of ${HOSTS.join(', ')}`
    throw failure(account, message, undefined, 'invalid-config')
  }
  const ports = callbackPort ? [callbackPort] : [lastPort ?? 0, ...Array<number>(FREE_PORT_TRIES).fill(0)]
  let code: string | undefined
  for (const wanted of ports) {
    const servers: Server[] = []
    const close = async () => void (await Promise.all(servers.map(shut)))
    try {
      // A browser may resolve `localhost` to either address, so nobody else may hold either.
      const first = await listen(wanted, '127.0.0.1', handler)
      servers.push(first)
      const { port } = first.address() as AddressInfo
      await listen(port, '::1', handler).then(
        (second) => servers.push(second),
        (error: unknown) => {
          // Any other error means a machine with no IPv6.
          if (systemCode(error) === 'EADDRINUSE' || host === '[::1]') throw error
        },
      )
      return { redirectUri: `http://${host}:${port}/callback`, close }
    } catch (error) {
      await close()
      code = systemCode(error)
    }
  }
  const port = callbackPort ? `Port ${callbackPort}` : 'A port'
  if (code !== 'EADDRINUSE') throw failure(account, `${port} for the sign-in callback cannot be opened (${code})`)
  const hint = 'end the program or login that holds it, or use another port'
  throw failure(account, `${port} for the sign-in callback is in use`, {
    hint,
    remedy: { action: 'choose-callback-port' },
  })
}

async function listen(port: number, address: string, handler: Handler): Promise<Server> {
  const server = createServer(({ method, url = '' }, response) => {
    const [, query] = /^\/callback(?:\?(.*))?$/.exec(url) ?? []
    if (method === 'GET' && query !== undefined) handler(new URLSearchParams(query), response)
    else sendPage(response, 404, 'Nothing here', 'This address only takes the answer to a sign-in.')
  })
  await once(server.listen(port, address), 'listening')
  return server
}

async function shut(server: Server): Promise<void> {
  // Browsers open spare connections and send nothing on them.
  const timer = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS)
  await once(server.close(), 'close')
  clearTimeout(timer)
}

/** The address of this page holds the code: nothing may load from it, keep it, or be told of it. */
const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  connection: 'close',
}

const escaped = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)

export function sendPage(response: ServerResponse, status: number, title: string, text: string): void {
  response.writeHead(status, HEADERS).end(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · mcpmoor</title>
<style>
:root { color-scheme: light dark; font: 1.1rem/1.5 system-ui, sans-serif }
main { max-width: 34rem; margin: 20vh auto 0; padding: 0 1.5rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem }
</style>
<main>
<h1>${escaped(title)}</h1>
<p>${escaped(text)}</p>
</main>
</html>
`)
}

export function sendOnward(response: ServerResponse, location: string): void {
  response.writeHead(303, { ...HEADERS, location }).end()
}
