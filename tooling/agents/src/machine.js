// @ts-check
/** @import { Agent, Servers } from './agents.js' */
/** @import { ModelRequest, ToolCall } from './model-apis.js' */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { sandbox } from '@mcpmoor/testkit/bare'
import { startModel } from './scripted-model.js'

/**
 * @typedef {Awaited<ReturnType<typeof createMachine>>} Machine
 * @typedef {(behaviour: string, assertion: () => unknown) => Promise<void>} Check
 *
 * @typedef {object} Turn The model's side of one turn of the agent.
 * @property {ModelRequest[]} requests All that the model has got so far.
 * @property {(call: ToolCall) => Promise<string>} ask Makes a call, and gives the result as the model got it, in JSON.
 */

/** Only an agent that hangs comes near this. */
const TURN_LIMIT_MS = 240_000

/**
 * A user's machine: a temporary home and project, one agent, and its model.
 * @param {Agent} agent
 * @param {string} folder The agent's installed package.
 */
export async function createMachine(agent, folder) {
  const box = sandbox({ git: true })
  const model = await startModel(agent.api)
  const env = { ...box.env, ...agent.env(model.url), PWD: box.at(), TMPDIR: join(box.root, 'tmp'), NO_COLOR: '1' }
  mkdirSync(env.TMPDIR)
  const entries = ['mcpmoor']

  /** @param {string[]} args */
  async function mcpmoor(...args) {
    const { code, stdout, stderr } = await box.run(args)
    if (code !== 0) throw new Error(`mcpmoor ${args.join(' ')} ended with ${code}:\n${stdout}${stderr}`)
  }

  function startAgent() {
    const [program = '', ...args] = agent.command(folder, entries)
    const child = spawn(program, args, { cwd: box.at(), env, stdio: ['ignore', 'pipe', 'pipe'], detached: true })
    let output = ''
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text))
    function kill() {
      try {
        // The whole group, since the agent has started servers.
        if (child.pid) process.kill(-child.pid, 'SIGKILL')
      } catch {
        // All of them have ended.
      }
    }
    process.on('exit', kill)
    const limit = setTimeout(kill, TURN_LIMIT_MS)
    const ended = new AbortController()
    const exit = once(child, 'exit')
      .catch((error) => (output += error))
      .finally(() => {
        clearTimeout(limit)
        process.off('exit', kill)
        kill()
        ended.abort()
      })
    const next = () =>
      model.next(ended.signal).catch(() => {
        throw new Error(`${agent.name} ended or hung in the middle of its turn:\n${output.slice(-2000)}`)
      })
    return { next, exit, kill }
  }

  return {
    agent,
    box,
    mcpmoor,

    /** Sets the agent up as a user who has no mcpmoor would. @param {Servers} servers */
    configure(servers) {
      entries.push(...Object.keys(servers))
      const files = agent.files({ url: model.url, project: box.at(), servers })
      for (const [path, content] of Object.entries(files)) box.write(path, content)
    },

    /** Claude Code's files are mcpmoor's own, so there is nothing to import from it. */
    async importServers() {
      if (agent.client !== 'claude-code') await mcpmoor('import', agent.client)
    },

    /**
     * Runs the agent for one turn, with `play` as its model.
     * @template T
     * @param {(turn: Turn) => Promise<T>} play
     */
    async turn(play) {
      const { next, exit, kill } = startAgent()
      try {
        let exchange = await next()
        const requests = [exchange.request]
        const outcome = await play({
          requests,
          async ask(call) {
            exchange.reply(call)
            exchange = await next()
            requests.push(exchange.request)
            return JSON.stringify(agent.api.lastResult(exchange.request) ?? null)
          },
        })
        exchange.reply()
        await exit
        return outcome
      } finally {
        kill()
      }
    },

    async close() {
      model.close()
      await box.close()
    },
  }
}
