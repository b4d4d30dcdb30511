// @ts-check
/** @import { Job, Stage, ToolFinder } from '../jobs.js' */
import { deepStrictEqual, equal, ok } from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { JOBS } from '../jobs.js'
import { loop, median } from '../sampling.js'
import { ECHO_SERVER } from '../stage.js'

/**
 * @typedef {ReturnType<typeof import('../client.js').createClient>} Client
 * @typedef {{ searchingGateway(): { connect(): Client } }} Subject
 * @typedef {{ content: { text?: string }[], structuredContent?: unknown }} Result
 * @typedef {(name: string, args: object) => Promise<Result>} Call
 */

const SAVED_ID = /read_result.*?\b([\da-f]{24})\b|\b([\da-f]{24})\b.*?read_result/s

/** @type {(subject: Subject, stage: Stage, servers: Record<string, object>) => Promise<Client>} */
async function connect(subject, stage, servers) {
  stage.configure(servers)
  const allow = Object.keys(servers).map((name) => `mcp__${name}`)
  stage.write('~/.claude/settings.json', { permissions: { allow } })
  const client = subject.searchingGateway().connect()
  await client.initialize()
  await client.tools()
  return client
}

/** @param {Result} result */
const textOf = ({ content }) => content.map(({ text }) => text).join('\n')

/** The steps as a model would take them, reading on in every result that was cut. @type {(call: Call) => ToolFinder} */
const oneByOne = (call) => (server, tool) => async (args) => {
  const result = await call('call_tool', { name: `${server}__${tool}`, arguments: args })
  const id = SAVED_ID.exec(textOf(result))?.slice(1).join('')
  let content = ''
  for (let offset = 0; id && offset !== undefined;) {
    const [page, place] = (await call('read_result', { id, offset })).content
    content += page?.text
    offset = JSON.parse(place?.text ?? '').nextOffset
  }
  // Only the file server's results are cut, and it wraps its text so.
  return /** @type {never} */ (id ? { content } : (result.structuredContent ?? textOf(result)))
}

/** @type {(job: Job, place: string) => string} */
function scriptOf({ steps }, place) {
  const source = String(steps).replace(/^ *\/\*\*.*\n/gm, '')
  return `const tool = (server, name) => tools[server][name]\n${source.replace('async', 'async function')}\nreturn steps(tool, ${JSON.stringify(place)})`
}

/** @type {(job: Job, isScripted: boolean, subject: Subject, stage: Stage) => Promise<{ trips: number, tokens: number }>} */
async function cost(job, isScripted, subject, stage) {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base')
  for (const file of ['tides.db', 'memory.jsonl']) rmSync(stage.at(file), { force: true })
  const { servers, place, answer } = await job.prepare(stage)
  const client = await connect(subject, stage, servers)
  const used = { trips: 0, tokens: 0 }
  /** @type {Call} */
  const call = async (name, args) => {
    const result = /** @type {Result} */ (await client.callForResult(name, args))
    used.trips++
    used.tokens += countTokens(name + JSON.stringify(args)) + countTokens(textOf(result))
    return result
  }

  const found = textOf(await call('search_tools', job.search))
  if (isScripted) {
    deepStrictEqual(JSON.parse(textOf(await call('run_script', { code: scriptOf(job, place) }))), answer)
  } else {
    /** @type {ToolFinder} */
    const tool = (server, name) => {
      ok(found.includes(`"name":"${server}__${name}"`), `the search did not find ${name}`)
      return oneByOne(call)(server, name)
    }
    deepStrictEqual(await job.steps(tool, place), answer)
  }
  await stage.clear()
  return used
}

export const jobs = {
  needs: 'searchingGateway',
  rounds: 1,
  figures: Object.fromEntries(
    Object.entries(JOBS).flatMap(([key, { label, maxTokenShare }]) => [
      [`${key}.trips`, { label: `${label}: round trips, call by call`, unit: '' }],
      [`${key}.scriptTrips`, { label: `${label}: round trips, with run_script`, unit: '', limit: 3 }],
      [`${key}.tokens`, { label: `${label}: tokens, call by call`, unit: '' }],
      [`${key}.scriptTokens`, { label: `${label}: tokens, with run_script`, unit: '' }],
      [`${key}.share`, { label: `${label}: tokens with ÷ without`, unit: '×', limit: maxTokenShare }],
    ]),
  ),
  /** @type {(subject: Subject, options: unknown, stage: Stage) => Promise<Record<string, number>>} */
  async measure(subject, _, stage) {
    /** @type {Record<string, number>} */
    const figures = {}
    for (const [key, job] of Object.entries(JOBS)) {
      const { trips, tokens } = await cost(job, false, subject, stage)
      const { trips: scriptTrips, tokens: scriptTokens } = await cost(job, true, subject, stage)
      const own = { trips, scriptTrips, tokens, scriptTokens, share: scriptTokens / tokens }
      for (const [name, value] of Object.entries(own)) figures[`${key}.${name}`] = value
    }
    return figures
  },
}

export const script = {
  needs: 'searchingGateway',
  rounds: 5,
  figures: {
    call: { label: 'script: one call alone', unit: 'ms' },
    script: { label: 'script: a warm script with that call', unit: 'ms' },
    overhead: { label: 'script: the difference', unit: 'ms', limit: 10 },
  },
  /** @type {(subject: Subject, options: { calls: number }, stage: Stage) => Promise<Record<string, number>>} */
  async measure(subject, { calls }, stage) {
    const client = await connect(subject, stage, { srv: ECHO_SERVER })
    /** @type {(name: string, argsOf: (text: string) => object) => Promise<number>} */
    const medianMs = async (name, argsOf) => {
      /** @param {number} turn */
      const once = async (turn) => equal(await client.call(name, argsOf(`turn ${turn}`)), `turn ${turn}`)
      await loop(calls / 10, once)
      return median((await loop(calls, once)).durations)
    }
    const call = await medianMs('call_tool', (text) => ({ name: 'srv__echo', arguments: { text } }))
    const script = await medianMs('run_script', (text) => ({ code: `return tools.srv.echo({ text: "${text}" })` }))
    return { call, script, overhead: script - call }
  },
}
