// The client that the suite drives: mcpmoor's host and sign-in, in a temporary home. Only the person is played here.
import { createHost } from '@mcpmoor/host'
import { loadPlan } from '@mcpmoor/host/plan'
import { login, setClientSecret } from '@mcpmoor/host/sign-in'
import { sandbox } from '@mcpmoor/testkit/bare'
import { browse } from '@mcpmoor/testkit/oauth/browse'

const NAME = 'conformance'
/** A person gives up at some point, when signing in again does not help. */
const MAX_LOGINS = 3
const ARGUMENTS = { add_numbers: { a: 5, b: 3 } }
/** The client ID that this scenario expects. Nobody fetches it. */
const METADATA_URL = 'https://conformance-test.local/client-metadata.json'

const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT = '{}', MCP_SDK_GENERATION } = process.env
const context = JSON.parse(MCP_CONFORMANCE_CONTEXT)
const box = sandbox()

const oauth = {
  clientId: context.client_id,
  clientMetadataUrl: scenario === 'auth/basic-cimd' ? METADATA_URL : undefined,
  grant: scenario.startsWith('auth/client-credentials') ? 'client_credentials' : undefined,
  privateKeyFile: context.private_key_pem && box.write('~/key.pem', context.private_key_pem),
}
box.configure({ [NAME]: { type: 'http', url: process.argv.at(-1), oauth } })
const plan = await loadPlan({ cwd: box.project, env: { ...box.env, MCP_SDK_GENERATION }, policyDir: box.policy })
const [server] = plan.servers
// The person accepts a form without typing anything.
const host = createHost(plan, { audience: { elicit: async () => ({ action: 'accept', content: {} }) } })

async function useEveryTool() {
  for (const { definition } of await host.tools(NAME)) {
    await host.call(NAME, definition.value.name, ARGUMENTS[definition.value.name] ?? {})
  }
}

try {
  if (context.client_secret) await setClientSecret(plan, server, context.client_secret)
  for (let logins = 0; ; logins++) {
    try {
      await useEveryTool()
      break
    } catch (error) {
      if (error.code !== 'needs-auth' || logins === MAX_LOGINS) throw error
      await login(plan, server, { visit: browse })
    }
  }
} finally {
  await host.close()
  await box.close()
}
