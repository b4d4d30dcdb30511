import { contextOf, type Listed } from '@mcpmoor/host'
import { RpcError } from '@mcpmoor/protocol'
import { BoundedMap, dateOf, META } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText, sortKeys } from '@mcpmoor/raw-json'
import { isPersonal } from '@mcpmoor/scopes'
import { holderOf } from '../session/client-state.ts'
import type { InboundRequest } from '../session/inbound-request.ts'
import type { Tenant } from '../session/tenant.ts'
import { listOfAll } from './extension-lists.ts'
import { argumentsOf, type Method, pageOf, refuse, text, whenFound } from './params.ts'
import { isQualified, prefixed, unqualified } from './qualified.ts'

// The events extension. An event type keeps its name, which a webhook's deliveries bear without passing us.

const NOT_FOUND = -32023
const FORBIDDEN = -32024

type EventType = Listed<Record<string, unknown>>

const nameOf = ({ definition }: EventType) => scalarText(definition.value.name)

/** The event types as they were last listed. */
const latest = new WeakMap<Tenant, EventType[]>()

async function listTypes(request: InboundRequest): Promise<EventType[]> {
  const { tenant } = request.session
  const types = await listOfAll(tenant.host, 'events', contextOf(request), tenant.warn)
  latest.set(tenant, types)
  return types
}

async function findType(request: InboundRequest, name: string): Promise<EventType> {
  const { tenant } = request.session
  const servers = tenant.host.statuses().map(({ name }) => name)
  const { server, own = name } = unqualified(name, servers) ?? {}
  const matching = (types: EventType[] = []) =>
    types.filter(
      (type) => nameOf(type) === own && (server === undefined ? servers.includes(type.server) : type.server === server),
    )
  const known = matching(latest.get(tenant))
  const [type, other] = known.length === 1 ? known : matching(await listTypes(request))
  if (type && !other) return type
  const message = type
    ? `several servers have the event type "${own}"; name the server, as in ${prefixed(type.server, own)}`
    : `no event type is named "${name.slice(0, 200)}"`
  throw new RpcError(NOT_FOUND, message, { data: RawJson.from({ kind: 'event' }) })
}

/** Passes a request on to the server of its event type, under that server's name for it. */
function relay(request: InboundRequest, type: EventType, onNotification?: (method: string, params: RawJson) => void) {
  const { method, params, audience } = request
  const own = { name: nameOf(type), arguments: argumentsOf(request) }
  const options = {
    ...contextOf(request),
    params,
    audience,
    onNotification,
    inputSchema: type.definition.get('inputSchema'),
  }
  return request.session.tenant.host.request(type.server, method as 'events/poll', own, options)
}

const aboutType =
  (use: (request: InboundRequest, type: EventType, name: string) => Promise<RawJson>): Method =>
  (request) => {
    const name = text(request.asked, 'name')
    return whenFound(request, name, findType(request, name), (type) => use(request, type, name))
  }

/** Who made each webhook subscription of a gateway, or of a user's own servers, and until when. A server takes all our clients for one. */
const webhooks = new WeakMap<object, BoundedMap<{ holder: string; until: number }>>()

/** Subscribes or unsubscribes, unless the same subscription is another client's. */
async function relayWebhook(request: InboundRequest, type: EventType, name: string): Promise<RawJson> {
  const { host } = request.session.tenant
  const { principal, asked } = request
  // Each user's host has options of its own, and `users` is the same in all.
  const isShared = !isPersonal(host.plan, host.status(type.server).planned)
  const scope = isShared ? (host.options.users ?? host.options) : host
  const made = webhooks.get(scope) ?? new BoundedMap()
  webhooks.set(scope, made)
  const given = scalarText(asked.get('delivery')?.get('url')?.value)
  const url = URL.canParse(given) ? new URL(given).href : given
  const key = JSON.stringify([type.server, nameOf(type), url, argumentsOf(request)?.value ?? {}], sortKeys)
  const holder = holderOf(principal)
  const earlier = made.get(key)
  if (earlier && earlier.holder !== holder && earlier.until > dateOf(host.clock))
    return refuse(request, name, new RpcError(FORBIDDEN, 'that subscription belongs to another client'))
  const result = await relay(request, type)
  if (request.method === 'events/unsubscribe') made.delete(key)
  else made.set(key, { holder, until: Date.parse(scalarText(result.get('refreshBefore')?.value)) || Infinity })
  return result
}

export const EVENT_METHODS: Record<string, Method> = {
  async 'events/list'(request) {
    const types = await listTypes(request)
    const counts = new Map<string, number>()
    for (const name of types.map(nameOf)) counts.set(name, (counts.get(name) ?? 0) + 1)
    const listed = types.map((type) => {
      const name = nameOf(type)
      return counts.get(name) === 1 && !isQualified(name)
        ? type.definition
        : type.definition.with({ name: prefixed(type.server, name) })
    })
    return pageOf(request, 'events', listed)
  },

  'events/poll': aboutType(async (request, type, name) => {
    const result = await relay(request, type)
    return result.with({
      events: result
        .get('events')
        ?.items()
        .map((event) => event.with({ name })),
    })
  }),

  'events/stream': aboutType(async (request, type, name) => {
    const mark = (json: RawJson) =>
      json.with({ _meta: (json.get('_meta') ?? RawJson.from({})).with({ [META.subscription]: request.id }) })
    const result = await request.stream(() =>
      relay(request, type, (method, params) => {
        if (method.startsWith('notifications/events/'))
          request.push(method, mark(params.get('name') ? params.with({ name }) : params))
      }),
    )
    return mark(result)
  }),

  'events/subscribe': aboutType(relayWebhook),
  'events/unsubscribe': aboutType(relayWebhook),
}
