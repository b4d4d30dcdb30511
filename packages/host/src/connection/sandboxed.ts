import { fileURLToPath } from 'node:url'
import { rootUris } from '@mcpmoor/loader'
import { openSandboxed } from '@mcpmoor/sandbox'
import type { PlannedServer, StdioLaunch } from '@mcpmoor/scopes'
import type { Runtime } from '../runtime.ts'
import type { TransportFactory } from './connect.ts'

/** The folders that `roots/list` gives a server. The list is the same one until the plan or the client's roots change. */
function currentRoots(server: PlannedServer, runtime: Runtime): () => string[] {
  let known: (Pick<Runtime, 'plan' | 'roots'> & { folders: string[] }) | undefined
  return () => {
    const { plan, roots } = runtime
    if (known?.plan === plan && known.roots === roots) return known.folders
    const latest = plan.servers.find(({ name }) => name === server.name) ?? server
    const uris = rootUris(
      plan,
      latest,
      roots.map(({ uri }) => uri),
    )
    return (known = { plan, roots, folders: uris.map((uri) => fileURLToPath(uri)) }).folders
  }
}

/** For a launch that has a `sandbox`. */
export function sandboxedFactory(server: PlannedServer, launch: StdioLaunch, runtime: Runtime): TransportFactory {
  const options = {
    roots: currentRoots(server, runtime),
    plan: () => runtime.plan,
    principal: runtime.principal?.id,
    onWarning: (message: string) => runtime.emit({ type: 'warning', server: server.name, message }),
  }
  return { open: (events) => openSandboxed(server, launch, options, events), retries: false }
}
