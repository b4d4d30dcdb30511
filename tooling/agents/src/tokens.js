// @ts-check
/** @import { Agent } from './agents.js' */
/** @import { ModelRequest } from './model-apis.js' */
import { setTimeout as delay } from 'node:timers/promises'
import { everythingServer, filesystemServer, memoryServer } from '@mcpmoor/testkit/bare'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { createMachine } from './machine.js'

/** A deferred definition is sent to the API, which keeps it out of the model's context. @param {ModelRequest} request */
const tokensOf = (request) =>
  countTokens(JSON.stringify({ ...request, tools: request.tools?.filter((tool) => !tool.defer_loading) }))

const SESSIONS = 4

/** @type {(agent: Agent, folder: string) => Promise<number[]>} */
async function measure(agent, folder) {
  // Claude Code and Codex wait only briefly for a server, unless they are told otherwise.
  const waiting = agent.client === 'claude-code' && { MCP_CONNECTION_NONBLOCKING: '0' }
  const awaited = agent.client === 'codex' && { required: true }
  const machine = await createMachine({ ...agent, env: (url) => ({ ...agent.env(url), ...waiting }) }, folder)
  const { box } = machine
  const servers = {
    everything: { ...everythingServer(), ...awaited },
    files: { ...filesystemServer(box.at()), ...awaited },
    memory: { ...memoryServer(box.at('memory.json')), ...awaited },
  }

  /** An agent may leave out a server that is slow to start, and such a request would look too small. */
  async function firstRequest(/** @type {string[]} */ names) {
    for (let session = 0; session < SESSIONS; session++) {
      const [request] = await machine.turn(async ({ requests }) => requests)
      const text = JSON.stringify(request)
      const isNamed = (/** @type {string} */ name) => new RegExp(`(mcp_+|"name":")${name}(_|\\b)`).test(text)
      if (request && names.every(isNamed)) return tokensOf(request)
      await delay(1000)
    }
    throw new Error(`${agent.name} did not name ${names.join(', ')} in the first request of ${SESSIONS} sessions.`)
  }

  try {
    machine.configure({})
    const none = await firstRequest([])
    machine.configure(servers)
    const direct = await firstRequest(Object.keys(servers))
    await machine.importServers()
    await machine.mcpmoor('install', agent.client)
    // The gateway remembers each server's tools and instructions, as it does in every session but a user's first.
    await machine.mcpmoor('tools')
    return [none, direct, await firstRequest(agent.searchesTools ? Object.keys(servers) : ['mcpmoor'])]
  } finally {
    await machine.close()
  }
}

/** @param {{ agent: Agent, folder: string }[]} installed */
export async function printTokens(installed) {
  /** @type {(name: string, cells: (string | number)[]) => void} */
  const row = (name, cells) => console.log(name.padEnd(24) + cells.map((cell) => `${cell}`.padStart(17)).join(''))
  row('First request, tokens', ['No servers', 'Without mcpmoor', 'With mcpmoor'])
  for (const { agent, folder } of installed) row(`${agent.name} ${agent.version}`, await measure(agent, folder))
}
