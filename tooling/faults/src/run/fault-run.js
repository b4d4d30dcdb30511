import { setTimeout as delay } from 'node:timers/promises'
import { isAlive, readPids, sandbox, until } from '@mcpmoor/testkit/bare'
import { failed, httpClient, stdioClient } from '../clients.js'
import { startGateway } from '../gateway-process.js'
import { EDITS } from './config-edits.js'
import { CARDS, EDITED, FAULTY, HEALTHY, startFleet } from './fleet.js'
import { draw, pick, shuffled } from './random.js'
import { Verdicts } from './verdicts.js'

const LANES = 24
const CLIENT_KINDS = ['session', 'modern', 'sse']
/** An HTTP client leaves after this many calls, giving up one more, and a new one comes. */
const CLIENT_CALLS = 200
const WARM_UP_SHARE = 0.2
/** Of the calls to faulty servers, besides the dealt faults. */
const CHEAP_FAULT_SHARE = 0.04
/** A call with no answer by now has not ended. */
const LOST_MS = 90_000
const [RECOVERY_TRIES, RECOVERY_PAUSE_MS] = [300, 100]
const SERVERS = [...HEALTHY, ...FAULTY, EDITED]

/**
 * Makes `calls` calls through one gateway while its servers and its config fail. The seed fixes each call's server and
 * fault, and the edits; how they interleave is up to the machine. `problems` is empty when all went well.
 */
export async function faultRun({ front, seed, calls, faultEvery, editEvery }) {
  const box = sandbox()
  const [ledger, pidfile] = [box.write('ledger', ''), box.at('pids')]
  const fleet = await startFleet(ledger, pidfile)
  const verdicts = new Verdicts()
  const strays = []
  let [gateway, shared, report] = []
  let [next, extra, edits] = [0, 0, 0]

  async function call(client, server, token, fault) {
    const args = { token, fault, pick: Math.floor(draw(seed, token, 'rubbish') * 1e6) }
    const options = shared && { modern: draw(seed, token, 'era') < 0.5 }
    const name = `${server}__work`
    const lost = setTimeout(() => {
      verdicts.problems.push(`${token} to ${server} never ended`)
      void gateway.close()
    }, LOST_MS)
    const answered =
      draw(seed, token, 'way') < 0.5
        ? client.call(name, args, options)
        : client.call('call_tool', { name, arguments: args }, options)
    const answer = await answered.finally(() => clearTimeout(lost))
    verdicts.judge(server, token, answer)
    return !failed(answer)
  }

  async function awaitRecovery(client, server) {
    for (let tries = 0; tries < RECOVERY_TRIES; tries++) {
      if (await call(client, server, `probe-${extra++}`)) return
      await delay(RECOVERY_PAUSE_MS)
    }
    verdicts.problems.push(`${server} never came back`)
  }

  async function step(client, index) {
    if (index % editEvery === 0) {
      const names = Object.keys(EDITS)
      EDITS[shuffled(names, seed, Math.floor(edits / names.length))[edits++ % names.length]](box, fleet.entries, edits)
    }
    if (index % faultEvery === 0) {
      const turn = index / faultEvery
      const { server, fault } = shuffled(CARDS, seed, Math.floor(turn / CARDS.length))[turn % CARDS.length]
      await awaitRecovery(client, server)
      return call(client, server, `call-${index}`, fault)
    }
    const server = pick(SERVERS, seed, index, 'server')
    const cheap = FAULTY.includes(server) && draw(seed, index, 'cheap') < CHEAP_FAULT_SHARE
    return call(client, server, `call-${index}`, cheap ? pick(['twice', 'rubbish'], seed, index) : undefined)
  }

  async function asClient(kind, work) {
    const client = shared ?? (await httpClient(gateway, kind, strays))
    await work(client)
    await client.close()
  }

  /** Runs the calls up to `end`, mends everything, and measures the gateway at rest. */
  async function phase(end) {
    const lane = async (_, number) => {
      while (next < end) {
        await asClient(CLIENT_KINDS[number % CLIENT_KINDS.length], async (client) => {
          for (let made = 0; made < CLIENT_CALLS && next < end; made++) await step(client, next++)
          const server = pick(FAULTY, seed, next, 'cancelled')
          const cancel = client.abandon(`${server}__work`, { token: `cancelled-${extra++}`, fault: 'late' })
          await call(client, HEALTHY[0], `probe-${extra++}`)
          await cancel()
        })
      }
    }
    await Promise.all(Array.from({ length: LANES }, lane))
    EDITS.mend(box, fleet.entries)
    await asClient('session', (client) => Promise.all(SERVERS.map((server) => awaitRecovery(client, server))))
    return gateway.measure(true)
  }

  /** With no server configured and no client, a gateway that still runs must hold nothing. */
  async function checkEmptied() {
    let held
    box.configure({})
    await until(async () => {
      await delay(RECOVERY_PAUSE_MS)
      held = await gateway.measure(true)
      return held.sockets + held.processes === 0
    }).catch(() => verdicts.problems.push(`${held.sockets} sockets and ${held.processes} processes are left`))
  }

  try {
    box.configure(fleet.entries)
    gateway = await startGateway(box, front)
    const began = performance.now()
    if (front === 'stdio') shared = await gateway.alive(stdioClient(gateway, strays))
    await gateway.alive(asClient('session', (client) => client.call('wait_for_servers')))
    const warm = await gateway.alive(phase(calls * WARM_UP_SHARE))
    const end = await gateway.alive(phase(calls))
    report = { seconds: (performance.now() - began) / 1000, warm, end }
    await checkEmptied()
  } catch (error) {
    next = Infinity
    verdicts.problems.push(error.message)
  }
  await gateway?.close()
  await fleet.close()
  const { problems, causes, succeeded } = verdicts
  problems.push(...strays.map((text) => `an answer came twice or unasked: ${text}`))
  problems.push(
    ...readPids(pidfile)
      .filter(isAlive)
      .map((pid) => `process ${pid} is left`),
  )
  const faults = verdicts.audit(box.read(ledger))
  await box.close()
  return { ...report, calls: verdicts.calls, succeeded: succeeded.size, causes, faults, edits, problems }
}
