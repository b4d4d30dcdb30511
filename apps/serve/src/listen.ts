import { META } from '@mcpmoor/protocol'
import { isObject, RawJson, scalarText } from '@mcpmoor/raw-json'
import type { Errand } from './errand.ts'
import type { ListKind } from './peer.ts'
import type { Place } from './resources.ts'

/** The resources that one session, or one stream, may subscribe to. */
export const MAX_URIS = 1000
const LISTS: ListKind[] = ['tools', 'prompts', 'resources']

/** Where the resource is that a client asks about. */
export async function place({ client, signal }: Errand, uri: string): Promise<Place> {
  const found = await client.gateway.locate(uri, client.account.links.get(uri), signal)
  client.gateway.noteUse(found.server, client)
  return found
}

/** Subscribes to a resource, wherever it is. Updates come under the URI that the client knows. */
export async function subscribe(
  errand: Errand,
  uri: string,
  updated: (params: RawJson) => void,
): Promise<() => Promise<void>> {
  const { server, uri: own } = await place(errand, uri)
  const prefix = uri.slice(0, uri.length - own.length)
  return errand.client.gateway.host.subscribe(server, own, (params) => {
    const _meta = params.get('_meta')?.with({ [META.subscription]: undefined })
    updated(params.with({ uri: prefix + scalarText(params.get('uri')?.value), _meta }))
  })
}

/** `subscriptions/listen`: the stream on which a client of revision 2026-07-28 hears of changes, until it cancels. */
export async function listen(errand: Errand): Promise<object> {
  const { client, signal } = errand
  const filter = isObject(errand.asked.value?.notifications) ? errand.asked.value.notifications : {}
  const mark = { [META.subscription]: errand.id }
  let acknowledged = false
  const tell = (method: string, params = RawJson.from({})) => {
    if (acknowledged) errand.tell(method, params.with({ _meta: (params.get('_meta') ?? RawJson.from({})).with(mark) }))
  }

  const lists = LISTS.filter((list) => filter[`${list}ListChanged`] === true)
  const uris = [filter.resourceSubscriptions]
    .flat()
    .filter((uri) => typeof uri === 'string')
    .slice(0, MAX_URIS)
  const ends = await Promise.all(
    uris.map((uri) =>
      subscribe(errand, uri, (params) => tell('notifications/resources/updated', params)).catch(() => undefined),
    ),
  )
  const onList = (list: ListKind) => lists.includes(list) && tell(`notifications/${list}/list_changed`)
  client.listListeners.add(onList)
  acknowledged = true
  const notifications = {
    ...Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true])),
    ...(uris.length > 0 && { resourceSubscriptions: uris.filter((_, index) => ends[index]) }),
  }
  tell('notifications/subscriptions/acknowledged', RawJson.from({ notifications }))

  if (!signal.aborted) await new Promise<void>((resolve) => signal.addEventListener('abort', resolve))
  client.listListeners.delete(onList)
  await Promise.all(ends.map(async (end) => end?.()))
  return {}
}
