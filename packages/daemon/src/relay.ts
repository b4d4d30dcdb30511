import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Audience, Host, HostEvent, RequestOptions } from '@mcpmoor/host'
import { errorText, type Message, notificationText, resultText, RpcError } from '@mcpmoor/protocol'
import { ignore, META } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import type { Socket } from 'node:net'
import { ENDED, EVENT, FAILED, NOT_SENT, RELAYED, type Relayed } from './attachment.ts'
import { failureOf, type Rpc } from './rpc.ts'

/** Past this much unread output, a caller misses notifications rather than filling the daemon's memory. */
const MAX_BACKLOG_BYTES = 64 * 1024 * 1024
const STREAMS = ['subscriptions/listen', 'events/stream']
/** The caller keeps its own time limits, and cancels. */
const NO_LIMIT_MS = 2 ** 31 - 1

export interface RelayOptions {
  host: Host
  server: string
  /** Whether the server's output is wanted too. */
  debug: boolean
  /** Whether the caller runs on. One that does not is first given the tools that are at hand. */
  live: boolean
  /** Looks at the files again, and says whether the host still has the server that the caller described. */
  isCurrent: () => Promise<boolean>
}

/**
 * Passes one caller's MCP requests to a server that is up, and what concerns that caller back. The caller is a host, and
 * has applied its own rules. It is told when the server's connection has ended, and then hangs up.
 */
export function relay(socket: Socket, rpc: Rpc, { host, server, debug, live, isCurrent }: RelayOptions): void {
  const clientId = crypto.randomUUID()
  const running = new Map<string, AbortController>()
  const subscriptions = new Map<string, Promise<() => Promise<void>>>()
  let [listed, ended] = [live, false]

  const send = (text: string) => void rpc.session.transport.send(text)?.catch(ignore)
  const tell = (method: string, params?: object) => {
    if (socket.writableLength < MAX_BACKLOG_BYTES) send(notificationText(method, params))
  }
  const ask = (method: string, params: RawJson, signal: AbortSignal) =>
    rpc.session.request<never>(method, Object.fromEntries(params.entries()), { signal })
  const audience: Audience = {
    confirm: () => Promise.resolve(true),
    elicit: ({ params }, signal) => ask('elicitation/create', params, signal),
    sample: ({ params }, signal) => ask('sampling/createMessage', params, signal),
    task: ({ method, params }, signal) => ask(method, params, signal),
    log: ({ params }) => tell('notifications/message', params),
  }

  async function subscribe(uri: string, wanted: boolean): Promise<object> {
    const earlier = subscriptions.get(uri)
    subscriptions.delete(uri)
    await earlier?.then((unsubscribe) => unsubscribe(), ignore)
    if (wanted)
      subscriptions.set(
        uri,
        host.subscribe(server, uri, (params) => tell('notifications/resources/updated', params)),
      )
    await subscriptions.get(uri)
    return {}
  }

  async function perform(method: string, id: RawJson, given: RawJson, signal: AbortSignal): Promise<object> {
    if (ended || !(await isCurrent())) {
      ended = true
      throw new RpcError(NOT_SENT, 'it was changed or taken down meanwhile')
    }
    if (method === 'resources/subscribe' || method === 'resources/unsubscribe')
      return subscribe(scalarText(given.get('uri')?.value), method === 'resources/subscribe')
    if (method === 'tools/list' && !listed) {
      listed = true
      await host.tools(server, { signal })
      return { tools: host.rawLists(server).tools ?? [] }
    }
    const meta = given.get('_meta')
    const { headers, capabilities = {} } = meta?.get<Relayed>(RELAYED)?.value ?? {}
    const progressToken = meta?.get('progressToken')
    const _meta = meta?.with({ [RELAYED]: undefined, progressToken: undefined })
    const params = given.with({
      _meta: _meta?.entries().length ? _meta : undefined,
      ...(method === 'tools/call' && { acceptsTask: true }),
    })
    const options: RequestOptions = {
      signal,
      audience,
      client: { id: clientId, capabilities },
      timeoutMs: NO_LIMIT_MS,
      checkTool: ignore,
      onProgress: progressToken && ((progress) => tell('notifications/progress', progress.with({ progressToken }))),
    }
    const onNotification = (told: string, about: RawJson) =>
      tell(told, about.with({ _meta: (about.get('_meta') ?? RawJson.from({})).with({ [META.subscription]: id }) }))
    const stream = STREAMS.includes(method) && { onNotification }
    return host.request(server, method as 'events/list', params, { ...options, headers, ...stream })
  }

  async function answer(method: string, id: RawJson, params: RawJson): Promise<void> {
    const stop = new AbortController()
    running.set(id.text, stop)
    const text = await perform(method, id, params, stop.signal).then(
      (result) => resultText(id.text, result),
      (error: unknown) => {
        const data = RawJson.from(failureOf(error))
        const isOwn = error instanceof McpmoorError && !(error instanceof RpcError)
        return errorText(id.text, isOwn ? new RpcError(FAILED, error.message, { data }) : error)
      },
    )
    running.delete(id.text)
    if (!stop.signal.aborted) send(text)
    if (ended) end()
  }

  function end(): void {
    ended = true
    if (running.size === 0) send(notificationText(ENDED))
  }

  function hear(event: HostEvent): void {
    if (event.type === 'plan' || event.type === 'state') {
      if (!host.statuses().some(({ name, state }) => name === server && state.status === 'connected')) end()
    } else if (event.server !== server) return
    else if (event.type === 'list-changed') tell(`notifications/${event.list}/list_changed`)
    else if (event.type === 'notification') tell(event.method, event.params)
    else if (event.type === 'fault' || (debug && ['stderr', 'stdout'].includes(event.type))) tell(EVENT, event)
  }

  const stopListening = host.on(hear, { calls: false })
  rpc.divert((message: RawJson<Message>) => {
    const [{ method }, id, params = RawJson.from({})] = [message.value, message.get('id'), message.get('params')]
    if (method === 'notifications/cancelled') running.get(params.get('requestId')?.text ?? '')?.abort()
    else if (method !== undefined && id) void answer(method, id, params)
    return method !== undefined
  })
  socket.on('close', () => {
    stopListening()
    for (const stop of running.values()) stop.abort()
    for (const uri of subscriptions.keys()) subscribe(uri, false).catch(ignore)
  })
}
