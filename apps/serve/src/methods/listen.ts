import { contextOf } from '@mcpmoor/host'
import { META } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import type { InboundRequest } from '../session/inbound-request.ts'
import type { ListKind } from '../session/tenant.ts'

/** The resources that one session, or one stream, may subscribe to. */
export const MAX_URIS = 1000
const LISTS: ListKind[] = ['tools', 'prompts', 'resources']

/** Subscribes to a resource, wherever it is. Updates come under the URI that the client knows. */
export async function subscribe(
  request: InboundRequest,
  uri: string,
  updated: (params: RawJson) => void,
): Promise<() => Promise<void>> {
  const { session } = request
  const { host, locate } = session.tenant
  const context = contextOf(request)
  const { server, uri: own } = await locate(uri, session.state.links.get(uri), context).catch(async (error: Error) => {
    await host.refuse({ method: 'resources/subscribe', server: '', name: uri }, { uri }, error, context)
    throw error
  })
  const prefix = uri.slice(0, uri.length - own.length)
  const listener = (params: RawJson) => {
    const _meta = params.get('_meta')?.with({ [META.subscription]: undefined })
    updated(params.with({ uri: prefix + scalarText(params.get('uri')?.value), _meta }))
  }
  return host.subscribe(server, own, listener, context)
}

/** `subscriptions/listen`: the stream on which a client of revision 2026-07-28 hears of changes, until it cancels. */
export async function listen(request: InboundRequest): Promise<object> {
  const { session, signal } = request
  const filter = isObject(request.asked.value?.notifications) ? request.asked.value.notifications : {}
  const mark = { [META.subscription]: request.id }
  let acknowledged = false
  const tell = (method: string, params = RawJson.from({})) => {
    if (acknowledged) request.tell(method, params.with({ _meta: (params.get('_meta') ?? RawJson.from({})).with(mark) }))
  }

  const lists = LISTS.filter((list) => filter[`${list}ListChanged`] === true)
  const uris = [filter.resourceSubscriptions]
    .flat()
    .filter((uri) => typeof uri === 'string')
    .slice(0, MAX_URIS)
  const ends = await Promise.all(
    uris.map((uri) =>
      subscribe(request, uri, (params) => tell('notifications/resources/updated', params)).catch(() => undefined),
    ),
  )
  const onList = (list: ListKind) => lists.includes(list) && tell(`notifications/${list}/list_changed`)
  session.listListeners.add(onList)
  acknowledged = true
  const notifications = {
    ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
    ...(uris.length > 0 && { resourceSubscriptions: uris.filter((_, index) => ends[index]) }),
  }
  tell('notifications/subscriptions/acknowledged', RawJson.from({ notifications }))

  if (!signal.aborted) await new Promise<void>((resolve) => signal.addEventListener('abort', resolve))
  session.listListeners.delete(onList)
  await Promise.all(ends.map(async (end) => end?.()))
  return {}
}
