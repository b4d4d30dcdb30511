// @ts-check
// The servers that the checks put behind an agent, and the ways in which a model reaches their tools.
/** @import { Machine, Turn } from './machine.js' */
import { setTimeout as delay } from 'node:timers/promises'
import { stdioServer } from '@mcpmoor/testkit/bare'
import { PIXEL } from '@mcpmoor/testkit/server/tools'

/** Over what each agent cuts, in bytes and in lines, and under mcpmoor's general limit. */
export const LONG_TEXT = Array.from({ length: 2500 }, (_, n) => `row ${n} of the very long table`).join('\n')

const READY_LIMIT_MS = 60_000

/** @param {string} text */
const saying = (text) => ({ content: [{ type: 'text', text }] })

/** @type {(machine: Machine, name: string) => { command: string, args: string[] }} */
export function recordingServer({ box }, name) {
  const results = {
    greet: saying(`Greetings from ${name}`),
    picture: { content: [{ type: 'image', data: PIXEL, mimeType: 'image/png' }] },
    broken: { ...saying(`The disk of ${name} is full`), isError: true },
    table: saying(LONG_TEXT),
    // These two differ only in their names, so a guard is the one reason why either would not run.
    allowed: saying('It ran'),
    forbidden: saying('It ran'),
  }
  const tools = Object.entries(results).map(([tool, result]) => ({
    name: tool,
    description: `The ${tool} tool`,
    inputSchema: { type: 'object', properties: { attempt: { type: 'number' } } },
    // Codex runs no other kind of tool without asking.
    annotations: { readOnlyHint: true },
    result,
  }))
  return stdioServer(
    ...['--name', name, '--instructions', `Ask ${name} politely.`, '--no-builtins', '--tools-only'],
    ...['--tools', `@${box.write(`../${name}.json`, tools)}`, '--record', box.write(`../${name}.log`, '')],
  )
}

/**
 * The parameters of each request of one method that a server has got.
 * @type {(machine: Machine, server: string, method: string) => { name?: string, clientInfo?: { name: string } }[]}
 */
export const received = ({ box }, server, method) =>
  box
    .read(`../${server}.log`)
    .split('\n')
    .flatMap((line) => (line ? [JSON.parse(line)] : []))
    .filter((message) => message.method === method)
    .map(({ params }) => params)

/**
 * How a model reaches a server: through its own entry, or through the entry `mcpmoor`.
 * @param {Machine} machine
 * @param {Turn} turn
 * @param {string} server
 * @param {'own' | 'shared'} kind
 */
export function route({ agent }, turn, server, kind) {
  const entry = kind === 'own' ? server : 'mcpmoor'
  /** Calls a tool by the name that the entry lists. @type {(tool: string, args: object) => Promise<string>} */
  const callListed = (tool, args) => turn.ask(agent.call(entry, tool, args))
  /** @type {(tool: string, args?: object) => Promise<string>} */
  const call = (tool, args = {}) =>
    kind === 'own' ? callListed(tool, args) : callListed('call_tool', { name: `${server}__${tool}`, arguments: args })

  /** Claude Code and Codex begin a turn while servers are still starting. */
  async function greetWhenReady() {
    const deadline = Date.now() + READY_LIMIT_MS
    // Agents take the same call, made again and again, for a loop.
    for (let attempt = 1; ; attempt++) {
      const result = await call('greet', { attempt })
      if (result.includes(`Greetings from ${server}`)) return
      if (Date.now() > deadline) throw new Error(`"${server}" does not answer: ${result}`)
      await delay(attempt * 250)
    }
  }
  return { call, callListed, greetWhenReady }
}
