import { setTimeout as delay } from 'node:timers/promises'

const BIG_TEXT = 'x'.repeat(5_000_000)
const POLL_MS = 10
const MAX_POLLS = 3000

export function expectReply(actual, expected) {
  if (actual !== expected) throw new Error(`wrong reply: ${JSON.stringify(actual)?.slice(0, 200)}`)
}

/** Shakes hands and waits until the echo server's tools are listed. Each call that it returns checks its reply. */
export async function checkedCalls(client) {
  await client.initialize()
  for (let polls = 0; polls < MAX_POLLS; polls++) {
    const names = (await client.tools()).map(({ name }) => name)
    const [echo, big] = ['echo', 'big'].map((tool) => names.find((name) => name.endsWith(tool)))
    if (echo && big) {
      return {
        echo: async (turn) => expectReply(await client.call(echo, { text: `turn ${turn}` }), `turn ${turn}`),
        big: async () => expectReply(await client.call(big, { length: BIG_TEXT.length }), BIG_TEXT),
      }
    }
    await delay(POLL_MS)
  }
  throw new Error("the server's tools were never listed")
}
