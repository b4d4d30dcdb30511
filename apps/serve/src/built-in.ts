import { fileURLToPath } from 'node:url'
import type { HostOptions, Plan } from '@mcpmoor/host'
import { errorText, type Message, resultText, type Root, RPC, RpcError, SESSION_REVISIONS } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import type { workspaceServer } from './workspace/index.ts'

type Open = NonNullable<HostOptions['inProcess']>[string]

interface Switches {
  workspace?: boolean
  shell?: boolean
}

export const hasFiles = (plan: Plan, { workspace }: Switches): boolean =>
  workspace ?? plan.enabledBuiltIns?.includes('workspace') ?? false

function folderOf({ uri }: Root): string[] {
  try {
    return [fileURLToPath(uri)]
  } catch {
    // A root on another machine, such as file://wsl.localhost/…, is no folder here.
    return []
  }
}

/** The built-in servers that are switched on. `current` gives the latest plan, and the roots of the client. */
export function builtInServers(
  plan: Plan,
  options: Switches,
  current: () => { plan: Plan; roots: Root[] },
): HostOptions['inProcess'] {
  const [files, shell] = [hasFiles(plan, options), options.shell ?? false]
  const roots = () => [...current().plan.roots, ...current().roots.flatMap(folderOf)]
  const guarded = () => ({ files: current().plan.inputs, folders: [plan.folders.state, plan.folders.cache] })
  return files || shell ? { workspace: builtIn({ files, shell, roots, guarded, env: plan.variables }) } : undefined
}

/** The workspace tools as a server in this process, so that their calls take the same path as any other. */
function builtIn(options: Parameters<typeof workspaceServer>[0]): Open {
  return (events) => {
    const server = import('./workspace/index.ts').then((loaded) => loaded.workspaceServer(options))
    const running = new Map<unknown, { stop: AbortController; done: Promise<unknown> }>()

    async function answer(message: RawJson<Message>, signal: AbortSignal) {
      const { method, params } = message.value
      if (method === 'initialize') return { protocolVersion: SESSION_REVISIONS[0], capabilities: { tools: {} } }
      if (method === 'tools/list') return { tools: (await server).tools }
      if (method !== 'tools/call') throw new RpcError(RPC.methodNotFound, 'Method not found')
      return (await server).call(
        String(params?.name),
        message.get('params')?.get('arguments') ?? RawJson.from({}),
        signal,
      )
    }

    return {
      exchanges: false,
      send(text) {
        const message = RawJson.parse<Message>(text)
        const { id, method, params } = message.value
        if (method === 'notifications/cancelled') running.get(params?.requestId)?.stop.abort()
        if (id === undefined) return undefined
        const stop = new AbortController()
        const done = answer(message, stop.signal)
          .then(
            (result) => resultText(String(id), result),
            (error) => errorText(String(id), error),
          )
          .then((reply) => running.delete(id) && events.message(RawJson.parse(reply)))
        running.set(id, { stop, done })
        return undefined
      },
      pause() {},
      resume() {},
      async close() {
        await Promise.all([...running.values()].map(({ stop, done }) => (stop.abort(), done)))
      },
    }
  }
}
