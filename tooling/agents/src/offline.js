// @ts-check
/** @import { Check } from './machine.js' */
import { networkInterfaces } from 'node:os'
import { AGENTS } from './agents.js'
import { checkEverydayUse } from './checks/everyday-use.js'
import { checkGuards } from './checks/guards.js'
import { createMachine } from './machine.js'

if (Object.keys(networkInterfaces()).some((name) => name !== 'lo'))
  throw new Error('This process has a network. Start the suite with `npm run agents`.')

// An agent has a process group of its own, so a signal reaches it only through our `exit` listener.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1))

/** @type {{ folders: Record<string, string>, tokens: boolean }} */
const { folders, tokens } = JSON.parse(process.argv[2] ?? '')
const installed = AGENTS.flatMap((agent) => {
  const folder = folders[agent.name]
  return folder ? [{ agent, folder }] : []
})

async function runChecks() {
  const totals = { passed: 0, failed: 0 }
  /** @type {(behaviour: string, error: unknown) => void} */
  function fail(behaviour, error) {
    totals.failed++
    const reason = error instanceof Error ? error.message : String(error)
    console.log(`FAIL  ${behaviour}\n${reason.slice(0, 3000).replace(/^/gm, '      ')}`)
  }
  /** @type {Check} */
  async function check(behaviour, assertion) {
    try {
      await assertion()
    } catch (error) {
      return fail(behaviour, error)
    }
    totals.passed++
    console.log(`ok    ${behaviour}`)
  }

  for (const { agent, folder } of installed) {
    console.log(`\n${agent.name} ${agent.version}`)
    for (const scenario of [checkEverydayUse, checkGuards]) {
      const machine = await createMachine(agent, folder)
      await scenario(machine, check).catch((error) => fail(`${scenario.name} runs to its end`, error))
      await machine.close()
    }
  }
  console.log(`\n${totals.passed} passed, ${totals.failed} failed`)
  process.exitCode = totals.failed > 0 ? 1 : 0
}

if (tokens) await (await import('./tokens.js')).printTokens(installed)
else await runChecks()
