import { listScenarios, runSuite } from './suite.js'

const GENERATIONS = ['v2', 'v1']
const TIMEOUT_MS = 60_000

const INAPPLICABLE = {
  'auth/cross-app-access-complete-flow':
    "an optional extension that mcpmoor does not offer: it starts from the ID token of a company's single sign-on to the client, and mcpmoor has no accounts of its own",
}

/** Each client scenario under each runtime: `{ name, run }`, or `{ name, inapplicable }` with the reason. */
export async function clientCases() {
  return (await listScenarios('client')).flatMap((scenario) => {
    if (scenario in INAPPLICABLE) return { name: `client ${scenario}`, inapplicable: INAPPLICABLE[scenario] }
    // The suite splits the command at spaces and hands it to a shell.
    const command = `"${process.execPath}" client.js`
    const args = ['client', '--command', command, '--scenario', scenario, '--timeout', String(TIMEOUT_MS)]
    return GENERATIONS.map((generation) => ({
      name: `client ${scenario} (${generation})`,
      run: () => runSuite(args, { MCP_SDK_GENERATION: generation }),
    }))
  })
}
