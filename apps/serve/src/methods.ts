import { PRODUCT } from '@mcpmoor/host'
import {
  type CallToolResult,
  isSessionRevision,
  LOG_LEVELS,
  RPC,
  RpcError,
  SESSION_REVISIONS,
  type Signal,
} from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { capabilitiesIn, REVISIONS } from './eras.ts'
import type { Errand } from './errand.ts'
import type { Gateway } from './gateway.ts'
import { listen, MAX_URIS, place, subscribe } from './listen.ts'
import { FIRST_WITH_LINKS } from './older-content.ts'
import { pageOf } from './pages.ts'
import { distinguished } from './resources.ts'

/** The greeting carries the servers' instructions, so it waits a moment for them; clients give up on a slow one. */
const GREETING_WAIT_MS = 1500

type Method = (errand: Errand) => unknown

function text(params: RawJson | undefined, key: string): string {
  const value = isObject(params?.value) ? params.value[key] : undefined
  if (typeof value !== 'string') throw new RpcError(RPC.invalidParams, `"${key}" must be a string`)
  return value
}

const argumentsOf = ({ asked }: Errand) => (asked.value?.arguments === null ? undefined : asked.get('arguments'))

async function promptNamed({ client, signal }: Errand, name: string) {
  const found = await client.gateway.prompts.find(name, signal)
  client.gateway.noteUse(found.server, client)
  return found
}

const lister =
  (key: string, list: (gateway: Gateway, signal: Signal) => Promise<RawJson[]>): Method =>
  async ({ client, signal, asked }) =>
    pageOf(key, await list(client.gateway, signal), asked.value?.cursor)

async function greeting({ client: { gateway, account }, modern }: Errand) {
  await gateway.host.settled({ timeoutMs: GREETING_WAIT_MS })
  const capabilities = {
    tools: { listChanged: true },
    prompts: { listChanged: true },
    resources: { listChanged: true, subscribe: true },
    completions: {},
    logging: {},
    ...(!modern && { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } }),
    ...(!modern && gateway.options.channels?.length && { experimental: { 'claude/channel': {} } }),
  }
  return { capabilities, instructions: account.conversation.instructions() || undefined }
}

function callTool(errand: Errand) {
  const { conversation, noteResult } = errand.client.account
  return conversation.call(text(errand.asked, 'name'), argumentsOf(errand), errand, noteResult)
}

async function relayTask(
  errand: Errand,
  method: 'tasks/get' | 'tasks/result' | 'tasks/cancel',
  id = text(errand.asked, 'taskId'),
) {
  const { gateway, account } = errand.client
  const task = account.tasks.get(id)
  if (!task) throw new RpcError(RPC.invalidParams, 'there is no task with that id')
  const { tool, taskId } = task
  const answer = account.tasks.relabel(tool.server, await gateway.host.task(tool.server, method, taskId, errand))
  if (method !== 'tasks/result') return answer
  return account.conversation.limit(account.noteResult(tool, answer as RawJson<CallToolResult>), tool)
}

const BOTH_ERAS: Record<string, Method> = {
  'tools/call': callTool,
  'tools/list': lister('tools', ({ view }, signal) => view.tools({ signal })),
  'prompts/list': lister('prompts', ({ prompts }, signal) => prompts.list(signal)),
  'resources/list': lister('resources', async ({ host }, signal) =>
    distinguished(await host.resources(undefined, { signal }), 'uri'),
  ),
  'resources/templates/list': lister('resourceTemplates', async ({ host }, signal) =>
    distinguished(await host.resourceTemplates(undefined, { signal }), 'uriTemplate'),
  ),

  async 'prompts/get'(errand) {
    const { server, name } = await promptNamed(errand, text(errand.asked, 'name'))
    return errand.client.gateway.host.getPrompt(server, name, argumentsOf(errand), errand)
  },

  async 'resources/read'(errand) {
    const asked = text(errand.asked, 'uri')
    const { server, uri } = await place(errand, asked)
    const result = await errand.client.gateway.host.readResource(server, uri, errand)
    if (uri === asked) return result
    const parts = result.get('contents')?.items()
    return result.with({
      contents: parts?.map((part) => (part.get('uri')?.value === uri ? part.with({ uri: asked }) : part)),
    })
  },

  async 'completion/complete'(errand) {
    const { host } = errand.client.gateway
    const ref = errand.asked.get('ref') ?? RawJson.from({})
    const { server, ...own } =
      text(ref, 'type') === 'ref/prompt'
        ? await promptNamed(errand, text(ref, 'name'))
        : await place(errand, text(ref, 'uri'))
    return host.complete(server, { ref: ref.with(own) }, errand).catch((error: unknown) => {
      // We promise completions for all servers, so one that has none gives an empty list.
      if (error instanceof RpcError && error.rpcCode === RPC.methodNotFound) return { completion: { values: [] } }
      throw error
    })
  },
}

const SESSION_ERA: Record<string, Method> = {
  ...BOTH_ERAS,
  ping: () => ({}),

  async initialize(errand) {
    const { value: params } = errand.asked
    errand.client.capabilities = capabilitiesIn({ params })
    const protocolVersion = isSessionRevision(params?.protocolVersion) ? params.protocolVersion : SESSION_REVISIONS[0]
    errand.client.olderRevision = protocolVersion < FIRST_WITH_LINKS ? protocolVersion : undefined
    return { protocolVersion, serverInfo: PRODUCT, ...(await greeting(errand)) }
  },

  'logging/setLevel'({ client, asked }) {
    const level = text(asked, 'level')
    if (!LOG_LEVELS.includes(level))
      throw new RpcError(RPC.invalidParams, `"level" must be one of ${LOG_LEVELS.join(', ')}`)
    client.logLevel = level
    client.gateway.updateLogLevel()
    return {}
  },

  async 'resources/subscribe'(errand) {
    const { client } = errand
    const uri = text(errand.asked, 'uri')
    if (client.subscriptions.size >= MAX_URIS && !client.subscriptions.has(uri))
      throw new RpcError(RPC.internalError, `${MAX_URIS} resources are subscribed to already`)
    const subscription =
      client.subscriptions.get(uri) ??
      subscribe(errand, uri, (params) => client.tell('notifications/resources/updated', params))
    client.subscriptions.set(uri, subscription)
    await subscription.catch((error: unknown) => {
      client.subscriptions.delete(uri)
      throw error
    })
    return {}
  },

  async 'resources/unsubscribe'({ client, asked }) {
    const uri = text(asked, 'uri')
    const subscription = client.subscriptions.get(uri)
    client.subscriptions.delete(uri)
    await (
      await subscription
    )?.()
    return {}
  },

  'tasks/get': (errand) => relayTask(errand, 'tasks/get'),
  'tasks/cancel': (errand) => relayTask(errand, 'tasks/cancel'),
  'tasks/result': (errand) => relayTask(errand, 'tasks/result'),
  async 'tasks/list'(errand) {
    const found = await Promise.allSettled(
      [...errand.client.account.tasks.keys()].map((id) => relayTask(errand, 'tasks/get', id)),
    )
    return { tasks: found.flatMap((task) => (task.status === 'fulfilled' ? [task.value] : [])) }
  },
}

const MODERN_ERA: Record<string, Method> = {
  ...BOTH_ERAS,
  'server/discover': async (errand) => ({ supportedVersions: REVISIONS, ...(await greeting(errand)) }),
  'subscriptions/listen': listen,
}

/** The result of a client's request, or a promise of it. */
export function handle(errand: Errand): unknown {
  const methods = errand.modern ? MODERN_ERA : SESSION_ERA
  if (!Object.hasOwn(methods, errand.method)) throw new RpcError(RPC.methodNotFound, 'Method not found')
  return methods[errand.method]?.(errand)
}
