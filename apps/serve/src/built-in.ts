import { fileURLToPath } from 'node:url'
import type { HostOptions, Plan } from '@mcpmoor/host'
import { changePlan, rootUris, variablesOf } from '@mcpmoor/loader'
import {
  type ElicitResult,
  errorText,
  type Message,
  notificationText,
  requestText,
  resultText,
  type Root,
  RPC,
  RpcError,
} from '@mcpmoor/protocol'
import { SESSION_REVISIONS } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import { usersEnvironment } from '@mcpmoor/scopes'
import type { Restrictions, WorkspaceServer } from '@mcpmoor/workspace-server'

type Open = NonNullable<HostOptions['inProcess']>[string]

interface Switches extends Pick<HostOptions, 'describeRemedy'> {
  workspace?: boolean
  shell?: boolean
}

export const hasFiles = (plan: Plan, { workspace }: Switches): boolean =>
  workspace ?? plan.enabledBuiltIns?.includes('workspace') ?? false

/** The built-in servers that are switched on. `current` gives the latest plan, served or not, and the roots of the client. */
export function builtInServers(
  plan: Plan,
  options: Switches,
  current: () => { plan: Plan; roots: Root[] },
): HostOptions['inProcess'] {
  const [files, shell] = [hasFiles(plan, options), options.shell ?? false]
  if (!files && !shell) return undefined

  function roots(): string[] {
    const fromClient = current().roots.map(({ uri }) => uri)
    return rootUris(current().plan, undefined, fromClient).map((uri) => fileURLToPath(uri))
  }
  async function load(user?: string): Promise<WorkspaceServer> {
    const { hidingFiles, planFiles, workspaceServer } = await import('@mcpmoor/workspace-server')
    const known = new WeakMap<Plan, Restrictions>()
    function restrictions(): Restrictions {
      const { plan: latest } = current()
      const rules = latest.permissionSources ?? [latest.permissions]
      const found = known.get(latest) ?? { cwd: latest.folders.launch, rules, ...planFiles(latest) }
      known.set(latest, found)
      return found
    }
    const usersPlan = () => changePlan(current().plan, { user })
    // A user's shell runs any command that they like, so it does not run at all where the gateway's files cannot be hidden.
    const forUser = user && { shellEnv: usersEnvironment(usersPlan()), launcher: () => hidingFiles(usersPlan()) }
    const server = workspaceServer({
      files,
      shell,
      roots,
      restrictions,
      env: variablesOf(plan),
      describeRemedy: options.describeRemedy,
      ...forUser,
    })
    return {
      get tools() {
        return server.tools
      },
      call(...call) {
        const { rulesUnknown } = current().plan
        const text = `The workspace tools are blocked: ${rulesUnknown}`
        return rulesUnknown
          ? Promise.resolve({ content: [{ type: 'text', text }], isError: true })
          : server.call(...call)
      },
    }
  }
  const forUser: Open['forUser'] = (events, user) => builtIn(() => load(user))(events)
  return { workspace: Object.assign(builtIn(load), { forUser }) }
}

/** The workspace tools as a server in this process, so that their calls take the same path as any other. */
function builtIn(load: () => Promise<WorkspaceServer>): Open {
  return (events) => {
    let loading: Promise<WorkspaceServer> | undefined
    const running = new Map<unknown, { stop: AbortController; done: Promise<unknown> }>()
    const questions = new Map<unknown, (yes: boolean) => void>()
    let questionCount = 0
    const emit = (text: string) => events.message(RawJson.parse(text))

    function ask(message: string, signal: AbortSignal): Promise<boolean> {
      const id = ++questionCount
      return new Promise<boolean>((resolve) => {
        questions.set(id, resolve)
        signal.addEventListener('abort', () => {
          if (questions.has(id)) emit(notificationText('notifications/cancelled', { requestId: id }))
          resolve(false)
        })
        emit(requestText(id, 'elicitation/create', { message, requestedSchema: { type: 'object', properties: {} } }))
      }).finally(() => questions.delete(id))
    }

    async function answer({ method, params }: Message, signal: AbortSignal) {
      if (method === 'initialize') return { protocolVersion: SESSION_REVISIONS[0], capabilities: { tools: {} } }
      const server = await (loading ??= load())
      if (method === 'tools/list') return { tools: server.tools }
      if (method !== 'tools/call') throw new RpcError(RPC.methodNotFound, 'Method not found')
      signal.throwIfAborted()
      const confirm = (question: string) => ask(question, signal)
      return server.call(String(params?.name), params?.arguments ?? {}, { signal, confirm })
    }

    return {
      exchanges: false,
      send(text) {
        const message = RawJson.parse<Message>(text).value
        const { id, method, params, result } = message
        if (method === undefined) questions.get(id)?.((result as ElicitResult | undefined)?.action === 'accept')
        if (method === 'notifications/cancelled') running.get(params?.requestId)?.stop.abort()
        if (id === undefined || method === undefined) return undefined
        const stop = new AbortController()
        const done = answer(message, stop.signal)
          .then(
            (result) => resultText(String(id), result),
            (error) => errorText(String(id), error),
          )
          .then((reply) => running.delete(id) && emit(reply))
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
