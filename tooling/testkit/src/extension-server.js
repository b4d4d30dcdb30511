// A server and a client built on SDK 2's tasks, skills and events extensions. Run as a program, it serves stdio.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { EventsClientExtension } from '@modelcontextprotocol/client/ext/events'
import { SkillsClient } from '@modelcontextprotocol/client/ext/skills'
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server'
import { EventsExtension } from '@modelcontextprotocol/server/ext/events'
import { memorySkillFiles, SkillsExtension } from '@modelcontextprotocol/server/ext/skills'
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const say = (text) => ({ content: [{ type: 'text', text }] })
const object = (properties) => fromJsonSchema({ type: 'object', properties })
const WHO = { message: 'Who?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } }

/** Each of these tools runs only as a task. */
const WORK = {
  render: (task, { size }) => task.complete(say(size ? 'word '.repeat(size) : 'rendered')),
  broken: (task) => task.fail({ code: -32000, message: 'out of ink' }),
  endless: (task) => task.status('still at it'),
  async greet(task) {
    const { who } = await task.requireInput({ who: { method: 'elicitation/create', params: WHO } })
    await task.complete(say(`Hello ${who.content.name}`))
  },
  async roots(task) {
    const { where } = await task.requireInput({ where: { method: 'roots/list' } })
    await task.complete(say(JSON.stringify(where.roots)))
  },
}

async function parts(label) {
  const started = []
  const store = new InMemoryTaskStore({ createTaskId: () => `task-${started.length + 1}` })
  const skill = (name) => `---\nname: ${name}\ndescription: How to ${name}\n---\nSee notes/more.md.\n`
  const skills = await SkillsExtension.load(
    memorySkillFiles({
      'deploy/SKILL.md': skill('deploy'),
      'deploy/notes/more.md': `deploying at ${label}`,
      [`${label}/SKILL.md`]: skill(label),
      [`${label}/notes/more.md`]: `more of ${label}`,
    }),
  )
  const events = new EventsExtension({
    getPrincipal: () => 'everyone',
    webhookTtlMs: 60_000,
    webhookSender: () => Promise.reject(new Error('this server delivers nothing')),
    defaultNextPollMs: 10,
  })
  const type = {
    emitOnly: true,
    inputSchema: object({ room: { type: 'string', 'x-mcp-header': 'Room' } }),
    payloadSchema: object({ room: { type: 'string' } }),
    match: (_context, { data }, { room }) => data.room === room,
  }
  const types = Object.fromEntries(['message', `${label}.only`].map((name) => [name, events.registerEvent(name, type)]))

  function build() {
    const tasks = new TasksExtension(store, { defaultPollIntervalMs: 10 })
    const server = new McpServer({ name: label, version: '1.0.0' }, { extensions: [tasks, skills, events] })
    for (const [name, work] of Object.entries(WORK)) {
      server.registerTool(name, { inputSchema: object({ size: { type: 'integer' } }) }, async (args, context) => {
        const made = await tasks.create(context)
        const task = store.handle(made.taskId)
        started.push(task)
        work(task, args).catch(() => {})
        return made
      })
    }
    server.registerTool('told', {}, ({ mcpReq }) =>
      say(JSON.stringify(mcpReq.envelope['io.modelcontextprotocol/clientCapabilities'])),
    )
    return server
  }
  return { build, started, emit: (name, data) => types[name].emit({ data }) }
}

export const extensionStdioServer = () => ({ command: process.execPath, args: [import.meta.filename] })

/**
 * Serves HTTP on loopback. It has the skills `deploy` and LABEL, and the event types `message` and `LABEL.only`.
 * `started` holds its tasks, whose ids count from `task-1`, and `emit(name, data)` sends an event.
 */
export async function extensionHttpServer(label = 'one') {
  const { build, ...rest } = await parts(label)
  const server = createServer(toNodeHandler(createMcpHandler(build)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    ...rest,
    entry: { type: 'http', url: `http://127.0.0.1:${server.address().port}/mcp` },
    close: () => server.close().closeAllConnections(),
  }
}

/** A client of `{ url, token }` that has `tasks`, `skills` and `events`. */
export async function extensionClient({ url, token }, mode = 'auto') {
  const [tasks, events] = [new TasksClientExtension(), new EventsClientExtension()]
  const client = new Client(
    { name: 'test', version: '1.0.0' },
    { versionNegotiation: { mode }, capabilities: { elicitation: { form: {} } }, extensions: [tasks, events] },
  )
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  return Object.assign(client, { tasks, events, skills: new SkillsClient(client) })
}

if (process.argv[1] === import.meta.filename) serveStdio((await parts('one')).build)
