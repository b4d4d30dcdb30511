import { contextOf } from '@mcpmoor/host'
import { META } from '@mcpmoor/protocol/internal'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import type { InboundRequest } from '../session/inbound-request.ts'
import type { ListKind } from '../session/tenant.ts'
import { findResource } from './resource-methods.ts'
import { requireTasks, watchTasks } from './tasks.ts'

/** The resources that one session, or one stream, may subscribe to. */
export const MAX_URIS = 1000
const LISTS: ListKind[] = ['tools', 'prompts', 'resources']

const stringsIn = (list: unknown) =>
  [list]
    .flat()
    .filter((item) => typeof item === 'string')
    .slice(0, MAX_URIS)

/** Subscribes to a resource, wherever it is. Updates come under the URI that the client knows. */
export async function subscribe(
  request: InboundRequest,
  uri: string,
  updated: (params: RawJson) => void,
): Promise<() => Promise<void>> {
  const { host } = request.session.tenant
  const context = contextOf(request)
  const { server, uri: own } = await findResource(request, uri).catch(async (error: Error) => {
    await host.refuse({ method: 'resources/subscribe', server: '', name: uri }, { uri }, error, context)
    throw error
  })
  const listener = (params: RawJson) => {
    const _meta = params.get('_meta')?.with({ [META.subscription]: undefined })
    updated(params.with({ uri: uri + scalarText(params.get('uri')?.value).slice(own.length), _meta }))
  }
  return host.subscribe(server, own, listener, context)
}

/** `subscriptions/listen`: the stream on which a client of revision 2026-07-28 hears of changes, until it cancels. */
export async function listen(request: InboundRequest): Promise<object> {
  const { session, signal } = request
  const filter = isObject(request.asked.value?.notifications) ? request.asked.value.notifications : {}
  if (filter.taskIds !== undefined) requireTasks(request)
  const mark = { [META.subscription]: request.id }
  /** What came before the acknowledgement, which has to be first. */
  let held: (() => void)[] | undefined = []
  const marked = (params: RawJson) => params.with({ _meta: (params.get('_meta') ?? RawJson.from({})).with(mark) })
  const tell = (method: string, params = RawJson.from({})) => held ?? request.tell(method, marked(params))
  const report = (task: RawJson) => {
    if (held) held.push(() => report(task))
    else request.push('notifications/tasks', marked(task))
  }

  const lists = LISTS.filter((list) => filter[`${list}ListChanged`] === true)
  const uris = stringsIn(filter.resourceSubscriptions)
  const watching = watchTasks(request, stringsIn(filter.taskIds), report)
  const ends = await Promise.all(
    uris.map((uri) =>
      subscribe(request, uri, (params) => tell('notifications/resources/updated', params)).catch(() => undefined),
    ),
  )
  const onList = (list: ListKind) => lists.includes(list) && tell(`notifications/${list}/list_changed`)
  session.listListeners.add(onList)
  const notifications = {
    ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
    ...(uris.length > 0 && { resourceSubscriptions: uris.filter((_, index) => ends[index]) }),
    ...(filter.taskIds !== undefined && { taskIds: await watching }),
  }
  const early = held
  held = undefined
  tell('notifications/subscriptions/acknowledged', RawJson.from({ notifications }))
  for (const send of early) send()

  if (!signal.aborted)
    await request.stream(() => new Promise<void>((resolve) => signal.addEventListener('abort', resolve)))
  session.listListeners.delete(onList)
  await Promise.all(ends.map(async (end) => end?.()))
  return {}
}
