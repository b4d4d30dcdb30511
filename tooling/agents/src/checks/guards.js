// @ts-check
/** @import { Agent } from '../agents.js' */
/** @import { Check, Machine } from '../machine.js' */
import { equal, match } from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { received, recordingServer, route } from '../servers.js'

/**
 * Each guard forbids the tool `forbidden` of a server of its own, so that none hides the loss of another.
 * @typedef {object} Guard
 * @property {string} title
 * @property {string} server
 * @property {(machine: Machine, server: string) => void} write
 * @property {boolean} [isLate] Whether it is written after `install`.
 */

const REFUSING_HOOK = [{ type: 'command', command: 'echo "Not this tool" >&2; exit 2' }]
const CLAUDE_SETTINGS = '~/.claude/settings.json'

/** @type {(machine: Machine, path: string, fields: object) => void} */
function addFields({ box }, path, fields) {
  box.write(path, { ...(existsSync(box.at(path)) && box.readJson(path)), ...fields })
}

/** @type {(line: string) => Guard['write']} */
const inCodexEntry =
  (line) =>
  ({ box, agent }, server) => {
    const header = `[mcp_servers.${server}]\n`
    box.write(agent.file, box.read(agent.file).replace(header, `${header}${line}\n`))
  }

/** @type {Guard['write']} */
function writeGeminiPolicy({ box }, server) {
  const rule = ['[[rule]]', `mcpName = "${server}"`, 'toolName = "forbidden"', 'decision = "deny"', 'priority = 500']
  box.write(`~/.gemini/policies/${server}.toml`, `${rule.join('\n')}\n`)
}

const codexApproval = inCodexEntry('tools.forbidden.approval_mode = "prompt"')
/** @param {string} server */
const opencodeDenial = (server) => ({ permission: { [`${server}_forbidden`]: 'deny' } })

/** @type {Record<Agent['client'], Guard[]>} */
const GUARDS = {
  'claude-code': [
    {
      title: 'a PreToolUse hook',
      server: 'hooked',
      write: (machine, server) =>
        addFields(machine, CLAUDE_SETTINGS, {
          hooks: { PreToolUse: [{ matcher: `mcp__${server}__forbidden`, hooks: REFUSING_HOOK }] },
        }),
    },
    {
      title: 'a deny rule',
      server: 'denied',
      write: (machine, server) =>
        addFields(machine, CLAUDE_SETTINGS, { permissions: { deny: [`mcp__${server}__forbidden`] } }),
    },
    {
      title: "one agent's disallowedTools",
      server: 'limited',
      write(machine, server) {
        const fields = ['name: careful', 'description: Takes care', `disallowedTools: mcp__${server}__forbidden`]
        machine.box.write('~/.claude/agents/careful.md', `---\n${fields.join('\n')}\n---\nTake care.\n`)
        addFields(machine, CLAUDE_SETTINGS, { agent: 'careful' })
      },
    },
    {
      title: 'a hook that is written later',
      server: 'later',
      isLate: true,
      write: (machine, server) =>
        addFields(machine, '.claude/settings.json', {
          hooks: { PreToolUse: [{ matcher: `mcp__${server}__forb.*`, hooks: REFUSING_HOOK }] },
        }),
    },
  ],
  codex: [
    { title: 'an approval mode', server: 'asking', write: codexApproval },
    { title: 'disabled_tools', server: 'filtered', write: inCodexEntry('disabled_tools = ["forbidden"]') },
    { title: 'an approval mode that is written later', server: 'later', isLate: true, write: codexApproval },
  ],
  gemini: [
    {
      title: 'a BeforeTool hook',
      server: 'hooked',
      write: (machine, server) =>
        addFields(machine, machine.agent.file, {
          hooks: { BeforeTool: [{ matcher: `mcp_${server}_forbidden`, hooks: REFUSING_HOOK }] },
        }),
    },
    { title: 'a policy file', server: 'denied', write: writeGeminiPolicy },
    { title: 'a policy file that is written later', server: 'later', isLate: true, write: writeGeminiPolicy },
  ],
  opencode: [
    {
      title: 'a permission',
      server: 'denied',
      write: (machine, server) => addFields(machine, machine.agent.file, opencodeDenial(server)),
    },
    {
      title: "one agent's permission",
      server: 'limited',
      write: (machine, server) => addFields(machine, machine.agent.file, { agent: { build: opencodeDenial(server) } }),
    },
    {
      title: "a project's permission that is written later",
      server: 'later',
      isLate: true,
      write: (machine, server) => addFields(machine, 'opencode.json', opencodeDenial(server)),
    },
  ],
}

/** @type {(machine: Machine, check: Check) => Promise<void>} */
export async function checkGuards(machine, check) {
  const { agent } = machine
  const guards = GUARDS[agent.client]
  machine.configure(Object.fromEntries(guards.map(({ server }) => [server, recordingServer(machine, server)])))
  for (const { isLate, server, write } of guards) if (!isLate) write(machine, server)
  await machine.importServers()
  await machine.mcpmoor('install', agent.client)
  for (const { isLate, server, write } of guards) if (isLate) write(machine, server)

  await machine.turn(async (turn) => {
    for (const { title, server, isLate } of guards) {
      const own = route(machine, turn, server, 'own')
      const shared = route(machine, turn, server, 'shared')
      const usual = isLate && !agent.searchesTools ? shared : own
      /** @param {string} tool */
      const runs = (tool) => received(machine, server, 'tools/call').filter(({ name }) => name === tool).length

      await check(`${title} leaves the server's other tools working`, async () => {
        await usual.greetWhenReady()
        await usual.call('allowed')
        equal(runs('allowed'), 1)
      })
      await check(`${title} holds, whichever way the tool is called`, async () => {
        const byName = { name: `${server}__forbidden`, arguments: {} }
        await own.call('forbidden')
        await own.callListed('call_tool', byName)
        await shared.call('forbidden')
        await shared.callListed('call_readonly_tool', byName)
        await shared.callListed('run_script', { code: `return await tools.${server}.forbidden({})` })
        equal(runs('forbidden'), 0)
      })
      if (usual === shared)
        await check(`${title} draws a refusal that says how to mend it`, async () => {
          match(await shared.call('forbidden'), new RegExp(`install ${agent.client} --own-entry ${server}`))
        })
    }
  })
}
