import { contextOf, maskedList } from '@mcpmoor/host'
import { mendResource } from '@mcpmoor/output-limits'
import type { Resource, ResourceTemplate } from '@mcpmoor/protocol'
import { extensionOf } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import type { InboundRequest } from '../session/inbound-request.ts'
import { serversShowing } from './app-index.ts'
import { type Method, pageOf, text, whenFound } from './params.ts'
import { isQualified } from './qualified.ts'
import { distinguished, type ResourceLocation } from './resources.ts'
import { nestedEntry } from './skills.ts'

/** The server of a URI. Pages and the files of skills are often in no list of resources. */
export async function findResource(request: InboundRequest, uri: string): Promise<ResourceLocation> {
  const { tenant, state } = request.session
  const context = contextOf(request)
  const [showing, other] = uri.startsWith('ui://') && !isQualified(uri) ? serversShowing(tenant.host, uri) : []
  if (showing !== undefined && other === undefined) return { server: showing, uri }
  try {
    return tenant.skills.placeOf(uri) ?? (await tenant.locate(uri, state.links.get(uri), context))
  } catch (error) {
    const [opened, another] = state.apps.keys()
    if (opened !== undefined && another === undefined && uri.startsWith('ui://')) return { server: opened, uri }
    if (!uri.startsWith('skill://') && !uri.endsWith('/SKILL.md')) throw error
    return tenant.skills.locate(uri, context).catch(() => Promise.reject(error as Error))
  }
}

/** The skills extension requires these in every revision. */
const cacheable = (result: RawJson) => result.with({ ttlMs: result.get('ttlMs') ?? 0, cacheScope: 'private' })

/** Passes on a request about a skill. `relabel` puts the server into the URIs of an answer, as it was in the request. */
function aboutSkill(
  request: InboundRequest,
  method: 'skills/get' | 'resources/directory/read',
  relabel: (server: string, result: RawJson) => RawJson,
) {
  const { host, skills } = request.session.tenant
  const asked = text(request.asked, 'uri')
  return whenFound(request, asked, skills.locate(asked, contextOf(request)), async ({ server, uri }) => {
    const result = await host.request(server, method, { uri }, request)
    return cacheable(uri === asked ? result : relabel(server, result))
  })
}

const lister =
  (list: 'resources' | 'resourceTemplates', key: string): Method =>
  async (request) => {
    const { host } = request.session.tenant
    const appPages = extensionOf(request.capabilities, 'apps') !== undefined
    const items = await host[list](undefined, { ...contextOf(request), appPages })
    const isShared = (uri: string) => uri.startsWith('ui://') && serversShowing(host, uri).length > 1
    return pageOf(
      request,
      list,
      distinguished(maskedList<Resource | ResourceTemplate>(host, items, 'model'), key, isShared),
    )
  }

export const RESOURCE_METHODS: Record<string, Method> = {
  'resources/list': lister('resources', 'uri'),
  'resources/templates/list': lister('resourceTemplates', 'uriTemplate'),

  'resources/read'(request) {
    const { tenant, state } = request.session
    const asked = text(request.asked, 'uri')
    return whenFound(request, asked, findResource(request, asked), async ({ server, uri }) => {
      const result = mendResource(await tenant.host.readResource(server, uri, request), uri)
      if (uri.startsWith('ui://') && !state.apps.has(server)) state.apps.set(server, 'fetched')
      if (uri === asked) return result
      const parts = result.get('contents')?.items()
      return result.with({
        contents: parts?.map((part) => (part.get('uri')?.value === uri ? part.with({ uri: asked }) : part)),
      })
    })
  },

  async 'skills/list'(request) {
    const skills = await request.session.tenant.skills.list(contextOf(request))
    return cacheable(RawJson.from(pageOf(request, 'skills', skills)))
  },

  'skills/get': (request) =>
    aboutSkill(request, 'skills/get', (server, result) => {
      const skill = result.get('skill')
      return result.with({ skill: skill && nestedEntry(server, skill) })
    }),

  'resources/directory/read': (request) =>
    aboutSkill(request, 'resources/directory/read', (server, result) =>
      result.with({
        resources: result
          .get('resources')
          ?.items()
          .map((item) => nestedEntry(server, item)),
      }),
    ),
}
