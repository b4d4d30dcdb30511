import { once } from 'node:events'
import { createServer } from 'node:http'
import { closeAfterTest } from '@mcpmoor/testkit'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { overHttp } from './serving.js'

/** A gateway that takes JWTs. `sign(claims)` gives a token, and `as(claims, kind, answers)` a client with one. */
export async function withJwts(servers, options) {
  const { publicKey, privateKey } = await generateKeyPair('ES256')
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] })
  const server = createServer((_, response) => response.end(keys)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  closeAfterTest({ close: () => server.close().closeAllConnections() })
  const issuer = `http://127.0.0.1:${server.address().port}`
  const served = await overHttp(servers, { jwt: { issuer, jwksUrl: issuer, audience: 'gateway' }, ...options })
  const sign = (claims) =>
    new SignJWT({ iss: issuer, aud: 'gateway', exp: Math.floor(Date.now() / 1000) + 600, ...claims })
      .setProtectedHeader({ alg: 'ES256' })
      .sign(privateKey)
  const as = async (claims, kind, answers) => served.connect(kind, answers, { token: await sign(claims) })
  return { ...served, sign, as }
}
