// @ts-check
import { setTimeout as delay } from 'node:timers/promises'
import { formBrowser } from '@mcpmoor/testkit/oauth/form-browser'
import { CLIENT_KINDS, sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { draw } from '../run/random.js'
import { startCluster } from './cluster.js'

/** A call that takes longer has hung. */
const HUNG_MS = 30_000
const PAUSE_AFTER_ERROR_MS = 250
/** How long the cluster is left alone after a fault. */
const SETTLE_MS = 1200
const SETTING_UP_AT_ONCE = 4
const MIN_SUCCESS = 0.7
/** One user in so many has a personal key, and one in so many uses a program of their own. */
const [KEY_EVERY, PROGRAM_EVERY] = [4, 25]

/** The errors that a fault may cause. */
const CAUSES = Object.entries({
  'replica gone': /the replica of the gateway that (had this request|ran it) is gone/,
  'store away': /the store \(Valkey at [\d.:]+\) is unavailable|store( with its credentials)? is not available/,
  'token being renewed': /another replica is still changing this credential/,
  'cut at nginx': /502 Bad Gateway|terminated|stream ended|closed before/i,
})

/** @param {Record<string, number>} tally @param {string} name */
const count = (tally, name) => (tally[name] = (tally[name] ?? 0) + 1)

/**
 * Has SDK clients of every kind call through nginx, one call at a time for each user, while `faults` strike in turn.
 * The run goes on past `calls` until each of them has struck.
 * @param {{ seed: string | number, calls: number, users: number, faults: string[], tokenSeconds: number }} options
 */
export async function replicaRun({ seed, calls, users: userCount, faults, tokenSeconds }) {
  /** @type {{ close(): unknown }[]} */
  const started = []
  const run = {
    ...{ calls: 0, succeeded: 0, refreshes: 0, cutOff: 0, slowestMs: 0, seconds: 0 },
    /** @type {Record<string, number>} */ faults: {},
    /** @type {Record<string, number>} */ causes: {},
    /** @type {string[]} */ problems: [],
  }
  try {
    const cluster = await startCluster({ tokenSeconds }, started)
    const { url, page, provider, work } = cluster

    /** @param {number} number */
    async function newUser(number) {
      const name = `user${number}`
      const browser = formBrowser(name)
      await browser.submit(page, { action: 'connect', server: 'work' })
      const shown = number % KEY_EVERY === 0 && (await browser.submit(page, { action: 'create-key', name: 'run' }))
      const token = shown ? /mcpmoor_[\w-]{70,}/.exec(shown.html ?? '')?.[0] : await provider.tokenFor(name, url)
      const client = await sdkClient(CLIENT_KINDS[number % CLIENT_KINDS.length], { url, token })
      started.unshift(client)
      return { name, client, hasProgram: number % PROGRAM_EVERY === 0 }
    }
    /** @type {Awaited<ReturnType<typeof newUser>>[]} */
    const users = []
    for (let next = 0; next < userCount; next += SETTING_UP_AT_ONCE) {
      const length = Math.min(SETTING_UP_AT_ONCE, userCount - next)
      users.push(...(await Promise.all(Array.from({ length }, (_, index) => newUser(next + index)))))
    }

    /** Gives the error, if there is one. @param {(typeof users)[number]} user @param {string} server */
    async function call({ name, client }, server, ms = 0) {
      const token = `${name}/${++run.calls}`
      const began = performance.now()
      const asked = { name: `${server}__work`, arguments: { token, ms } }
      const { text, isError } = await client.call('call_tool', asked, { timeout: HUNG_MS }).then(
        ({ content, isError }) => ({ text: /** @type {{ text?: string }[]} */ (content)[0]?.text, isError }),
        (/** @type {Error} */ { message }) => ({ text: message, isError: true }),
      )
      run.slowestMs = Math.max(run.slowestMs, performance.now() - began)
      if (isError) return `${token} at ${server}: ${text}`
      if (text !== (server === 'work' ? `${token} as ${name}` : token)) run.problems.push(`${token} got ${text}`)
      return void run.succeeded++
    }

    let striking = true
    /** Counts up as each fault begins and ends, so it is odd during one. */
    let phase = 0
    /** @param {(typeof users)[number]} user */
    async function keepCalling(user) {
      for (let turn = 0; striking || run.calls < calls; turn++) {
        const [chance, phaseBefore] = [draw(seed, user.name, turn), phase]
        const server = chance < 0.1 ? 'shared' : chance < 0.5 && user.hasProgram ? 'own' : 'work'
        // A slow call is answered on a stream, which its client resumes.
        const error = await call(user, server, chance > 0.95 ? 300 : 0)
        if (!error) continue
        const [cause] = CAUSES.find(([, pattern]) => pattern.test(error)) ?? []
        if (!cause) run.problems.push(/timed out/i.test(error) ? `hung: ${error}` : error)
        else if (phase === phaseBefore && phase % 2 === 0) run.problems.push(`with no fault: ${error}`)
        else count(run.causes, cause)
        await delay(PAUSE_AFTER_ERROR_MS)
      }
    }

    async function strike() {
      for (const [index, fault] of faults.entries()) {
        while (run.calls < (calls * (index + 1)) / (faults.length + 1)) await delay(20)
        phase++
        await cluster.inflict(fault, draw(seed, 'fault', index))
        count(run.faults, fault)
        await delay(SETTLE_MS)
        phase++
      }
    }

    const began = performance.now()
    await Promise.all([strike().finally(() => (striking = false)), ...users.map(keepCalling)])
    run.seconds = (performance.now() - began) / 1000

    const lastErrors = await Promise.all(users.map((user) => call(user, 'work')))
    const { runs, revoked, refreshes, cutOff } = await work.report()
    const tokens = [...runs.map(([token]) => token), ...cluster.programRuns()].sort()
    run.problems.push(
      ...cluster.crashes,
      ...lastErrors.flatMap((error) => (error ? `after the faults: ${error}` : [])),
      ...revoked.map((account) => `a refresh token of ${account} was sent twice`),
      ...tokens.filter((token, index) => token === tokens[index - 1]).map((token) => `${token} ran twice`),
      ...runs.filter(([token, account]) => !token.startsWith(`${account}/`)).map((wrong) => wrong.join(' ran as ')),
      ...(run.succeeded < MIN_SUCCESS * run.calls ? [`only ${run.succeeded} of ${run.calls} calls succeeded`] : []),
    )
    return { ...run, refreshes, cutOff }
  } finally {
    for (const part of started) await part.close()
  }
}
