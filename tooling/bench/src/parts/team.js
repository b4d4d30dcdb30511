// @ts-check
import { startValkey } from '@mcpmoor/testkit/valkey'
import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { checkedCalls } from '../checked-calls.js'
import { streamableClient } from '../http-clients.js'
import { megabytes } from '../process-family.js'
import { loop, timed } from '../sampling.js'
import { ECHO_SERVER, printedUrl, program } from '../stage.js'

/**
 * @typedef {ReturnType<typeof import('../stage.js').createStage>} Stage
 * @typedef {{ url: string, token: string, child: import('node:child_process').ChildProcess }} Running
 * @typedef {{ httpGateway(args?: string[], env?: Record<string, string>): Promise<Running> }} Subject
 */

const CLIENTS = 100
const USERS = 1000
const JOINING_AT_ONCE = 10

/** No call reaches these limits, and each is counted against both. */
const SETTINGS = {
  groups: {
    '*': { servers: ['srv'], permissions: { deny: ['mcp__srv__pid'] } },
    staff: { permissions: { allow: ['mcp__srv'] }, rateLimits: [{ tools: 'mcp__srv', calls: 1e6, seconds: 60 }] },
  },
  rateLimits: [{ calls: 1e6, seconds: 60 }],
}

/**
 * A gateway with JWTs, groups, rate limits and an audit log. `join(number)` connects a client of that user.
 *
 * @param {Subject} subject
 * @param {Stage} stage
 * @param {string[]} args
 */
async function teamGateway(subject, stage, args = [], env = {}) {
  const { publicKey, privateKey } = await generateKeyPair('RS256')
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] })
  const provider = createServer((_, response) => response.end(keys)).listen(0, '127.0.0.1')
  await once(provider, 'listening')
  stage.onClear(() => provider.close().closeAllConnections())
  const issuer = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (provider.address()).port}`
  const jwt = ['--jwt-issuer', issuer, '--jwt-jwks', issuer, '--jwt-audience', 'gateway']
  const rules = ['--settings', JSON.stringify(SETTINGS), '--audit', stage.at('audit.jsonl')]
  const { url, child } = await subject.httpGateway([...jwt, ...rules, ...args], env)
  async function join(/** @type {number} */ number) {
    const jwt = new SignJWT({ iss: issuer, aud: 'gateway', sub: `user-${number}`, groups: ['staff'] })
    const token = await jwt.setExpirationTime('1h').setProtectedHeader({ alg: 'RS256' }).sign(privateKey)
    return checkedCalls(streamableClient(url, token))
  }
  return { child, join }
}

/** @type {(join: (number: number) => ReturnType<typeof checkedCalls>, calls: number) => Promise<number>} */
async function callsASecond(join, calls) {
  const clients = await Promise.all(Array.from({ length: CLIENTS }, (_, number) => join(number)))
  const call = (/** @type {number} */ turn, /** @type {number} */ lane) => clients[lane]?.echo(turn)
  await loop(calls * 2, call, CLIENTS)
  return (await loop(calls * 8, call, CLIENTS)).perSecond
}

export const team = {
  needs: 'searchingGateway',
  rounds: 5,
  figures: {
    plain: { label: 'team: calls a second, plain gateway', unit: '/s' },
    files: { label: 'team: calls a second, on files', unit: '/s' },
    valkey: { label: 'team: calls a second, on Valkey', unit: '/s' },
    filesShare: { label: 'team: on files, of the plain gateway', unit: '×', least: 0.6 },
    valkeyShare: { label: 'team: on Valkey, of the plain gateway', unit: '×', least: 0.4 },
  },
  /** @type {(subject: Subject, options: { calls: number }, stage: Stage) => Promise<Record<string, number>>} */
  async measure(subject, { calls }, stage) {
    stage.configure({ srv: { ...ECHO_SERVER, shared: true } })
    const { url, token } = await subject.httpGateway()
    const plain = await callsASecond(() => checkedCalls(streamableClient(url, token)), calls)
    await stage.clear()
    const files = await callsASecond((await teamGateway(subject, stage)).join, calls)
    await stage.clear()
    const store = await startValkey()
    try {
      const replica = await teamGateway(subject, stage, ['--store', store.url], { MCPMOOR_STORE_KEY: store.key })
      const valkey = await callsASecond(replica.join, calls)
      await stage.clear()
      return { plain, files, valkey, filesShare: files / plain, valkeyShare: valkey / plain }
    } finally {
      await store.close()
    }
  },
}

export const users = {
  needs: 'searchingGateway',
  rounds: 3,
  figures: {
    empty: { label: 'users: memory with none', unit: 'MB' },
    half: { label: `users: memory with ${USERS / 2}`, unit: 'MB' },
    all: { label: `users: memory with ${USERS}`, unit: 'MB', limit: 300 },
    firstHalf: { label: `users: the first ${USERS / 2} join, list and call`, unit: 'ms' },
    secondHalf: { label: `users: the next ${USERS / 2}`, unit: 'ms' },
  },
  /** @type {(subject: Subject, options: unknown, stage: Stage) => Promise<Record<string, number>>} */
  async measure(subject, _, stage) {
    stage.configure({ srv: { type: 'http', url: await printedUrl(stage.start([program('echo-http-server')])) } })
    const { child, join } = await teamGateway(subject, stage)
    let joined = 0
    const joinUpTo = (/** @type {number} */ count) =>
      Promise.all(
        Array.from({ length: JOINING_AT_ONCE }, async () => {
          while (joined < count) await (await join(joined++)).echo(0)
        }),
      )
    const empty = megabytes(child)
    const firstHalf = await timed(() => joinUpTo(USERS / 2))
    const half = megabytes(child)
    const secondHalf = await timed(() => joinUpTo(USERS))
    return { empty, half, all: megabytes(child), firstHalf, secondHalf }
  },
}
