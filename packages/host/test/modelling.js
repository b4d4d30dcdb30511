import { closeAfterTest, remoteServer } from '@mcpmoor/testkit'
import { createModelView } from '../src/model/index.ts'
import { hosting } from './hosting.js'

export const tool = (name, more) => ({ name, description: `About ${name}`, inputSchema: { type: 'object' }, ...more })
export const offering = async (tools, options) =>
  (await remoteServer({ type: 'http', noBuiltins: true, tools, ...options })).entry
export const textsOf = (result) => result.value.content.map(({ text }) => text)

/** A request of the client that calls itself `name`. */
export const from = (name, more) => ({ client: { id: name, info: { name, version: '1' }, capabilities: {} }, ...more })

/** A conversation with these servers, in which every request is `request`. `view` holds the options of the view. */
export async function conversing(servers, { view: options, request = {}, anonymous, ...rest } = {}) {
  const { host: common } = await hosting(servers, rest)
  const host = request.principal ? common.forPrincipal(request.principal) : common
  const view = closeAfterTest(createModelView(host, options))
  const conversation = closeAfterTest(view.conversation({ anonymous }))
  const tools = async () => (await conversation.tools(request)).map(({ value }) => value)
  return {
    host,
    view,
    conversation,
    tools,
    names: async () => (await tools()).map(({ name }) => name),
    greet: () => conversation.greet(request),
    call: (name, args, more) => conversation.call(name, args, { ...request, ...more }),
  }
}
