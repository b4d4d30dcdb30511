import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Definitions } from '@mcpmoor/lock'
import type { ClientCapabilities } from '@mcpmoor/protocol'
import { EXTENSIONS, sleep } from '@mcpmoor/protocol/internal'
import { changePlan, type Plan } from '@mcpmoor/scopes'
import type { KeyValueStore } from '@mcpmoor/store'
import type { HostEvent, HostStores } from '../api.ts'
import { unavailableError } from '../connection/failure.ts'
import { createHost } from '../host.ts'
import { guards, type LockedServer } from './lock-guard.ts'

/** The pauses before each further look at a server that offers tools and has listed none. */
const WARM_UP_MS = [500, 1000]
/** A server may show a client that can do more other tools. These are the least and the most that we ever declare. */
const CLIENTS: ClientCapabilities[] = [
  {},
  {
    elicitation: { form: {}, url: {} },
    sampling: {},
    tasks: { requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
    extensions: { [EXTENSIONS.apps]: { mimeTypes: ['text/html;profile=mcp-app'] } },
  },
]

const NOWHERE: KeyValueStore = {
  get: () => Promise.resolve(undefined),
  set: () => Promise.resolve(),
  delete: () => Promise.resolve(),
  list: () => Promise.resolve([]),
}

export interface SurveyOptions {
  signal?: AbortSignal
  stores?: HostStores
  onEvent?: (event: HostEvent) => void
}

async function look(plan: Plan, server: LockedServer, capabilities: ClientCapabilities, options: SurveyOptions) {
  const { signal, stores, onEvent } = options
  const { name } = server
  const host = createHost(changePlan(plan, { servers: [server] }), {
    capabilities,
    stores: { ...stores, lists: NOWHERE, tools: NOWHERE },
  })
  if (onEvent) host.on(onEvent)
  try {
    const { state } = await host.connect(name, { signal })
    if ('error' in state) throw unavailableError(name, state.error)
    await host.prompts(name, { signal })
    // Some add tools just after they are initialised.
    for (const pause of [0, ...WARM_UP_MS]) {
      await sleep(host.clock, pause, signal)
      await host.tools(name, { signal, age: 'fresh' })
      if (host.rawLists(name).tools?.length || !('details' in state && state.details.capabilities.tools)) break
    }
    const definitions = guards.get(server.lock)?.definitions
    if (!definitions) throw new McpmoorError('internal', `"${name}" was started without its lock`)
    return definitions
  } finally {
    await host.close()
  }
}

/** Starts a server as its lock pins it, and gives all that it lists, whatever the rules hide and the lock holds. */
export async function surveyServer(
  plan: Plan,
  server: LockedServer,
  options: SurveyOptions = {},
): Promise<Definitions> {
  const all: Definitions = { instructions: [], tools: [], prompts: [] }
  for (const capabilities of CLIENTS) {
    const seen = await look(plan, server, capabilities, options)
    for (const kind of ['instructions', 'tools', 'prompts'] as const)
      all[kind] = [...new Set([...all[kind], ...seen[kind]])]
  }
  return all
}
