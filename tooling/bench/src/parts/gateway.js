import { checkedCalls } from '../checked-calls.js'
import { megabytes } from '../process-family.js'
import { loop, median, quantile } from '../sampling.js'

const IN_FLIGHT = 64
const CLIENTS = 100
const BIG_CALLS = 3

async function open(start) {
  const before = performance.now()
  const running = await start()
  const calls = await checkedCalls(running.connect())
  return { ...running, ...calls, firstList: performance.now() - before }
}

/** The median of calls made one at a time, after a warm-up. */
export async function medianCall(task, calls) {
  await loop(calls / 10, task)
  return median((await loop(calls, task)).durations)
}

export const gateway = {
  needs: 'gateway',
  rounds: 9,
  figures: {
    firstList: { label: 'gateway: first tool list', unit: 'ms', target: 2.5 },
    call: { label: 'gateway: median call', unit: 'ms', target: 3 },
    rate: { label: 'gateway: calls a second', unit: '/s', target: 0.35 },
    big: { label: 'gateway: a 5 MB result', unit: 'ms', target: 2.6 },
    memory: { label: 'gateway: memory under load', unit: 'MB', target: 1.6 },
  },
  async measure(subject, { calls }) {
    const { child, echo, big, firstList } = await open(subject.gateway)
    return {
      firstList,
      call: await medianCall(echo, calls),
      rate: (await loop(calls * 4, echo, IN_FLIGHT)).perSecond,
      memory: megabytes(child),
      big: median((await loop(BIG_CALLS, big)).durations),
    }
  },
}

export const http = {
  needs: 'httpGateway',
  rounds: 9,
  baseline: 'mcp-hub',
  figures: {
    firstList: { label: 'HTTP: first tool list', unit: 'ms' },
    join: { label: `HTTP: ${CLIENTS} clients join and list`, unit: 'ms' },
    alone: { label: 'HTTP: median call, one at a time', unit: 'ms' },
    call: { label: 'HTTP: median call, all calling', unit: 'ms' },
    tail: { label: 'HTTP: 99th percentile, all calling', unit: 'ms' },
    rate: { label: 'HTTP: calls a second', unit: '/s' },
    big: { label: 'HTTP: a 5 MB result', unit: 'ms' },
    memory: { label: 'HTTP: memory under load', unit: 'MB' },
  },
  async measure(subject, { calls }) {
    const { child, connect, echo, big, firstList } = await open(subject.httpGateway)
    const before = performance.now()
    const clients = await Promise.all(Array.from({ length: CLIENTS }, () => checkedCalls(connect())))
    const join = performance.now() - before
    const alone = await medianCall(echo, calls)
    const { durations, perSecond } = await loop(calls * 4, (turn, lane) => clients[lane].echo(turn), CLIENTS)
    return {
      ...{ firstList, join, alone, call: median(durations), tail: quantile(durations, 0.99), rate: perSecond },
      memory: megabytes(child),
      big: median((await loop(BIG_CALLS, big)).durations),
    }
  },
}
