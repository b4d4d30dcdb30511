import { setTimeout as delay } from 'node:timers/promises'

export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const NAME_FORM = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] }

const say = (value) => ({
  content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }],
})
const sayAnswer = ({ result, error }) => (error ? { ...say(error), isError: true } : say(result))

/** In `fields`, a type that ends in `!` is required. */
function tool(name, description, fields, run) {
  const entries = Object.entries(fields)
  const properties = Object.fromEntries(entries.map(([key, type]) => [key, { type: type.replace('!', '') }]))
  const required = entries.filter(([, type]) => type.endsWith('!')).map(([key]) => key)
  return { name, description, inputSchema: { type: 'object', properties, ...(required.length && { required }) }, run }
}

/** The text of `params.arguments` in a request, as it was written. */
function argumentsText(request) {
  let depth = 0
  let start
  for (const { 0: token, index } of request.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]/g)) {
    if (token === '{' || token === '[') depth++
    else if (token === '}' || token === ']') {
      if (--depth === 2 && start) return request.slice(request.indexOf('{', start), index + 1)
    } else if (depth === 2 && token === '"arguments"' && /^\s*:/.test(request.slice(index + token.length)))
      start = index
  }
  return 'absent'
}

const sayArguments = (_, { text }) => say(argumentsText(text))

async function sleep({ ms, steps = 0 }, { params, notify, signal }) {
  const progressToken = params._meta?.progressToken
  for (let progress = 1; progress <= Math.max(steps, 1); progress++) {
    await delay(ms / Math.max(steps, 1), undefined, { signal, ref: false })
    if (steps && progressToken !== undefined)
      notify('notifications/progress', { progressToken, progress, total: steps })
  }
  return say(`slept ${ms} ms`)
}

const BUILT_IN = [
  tool('echo', 'Returns the text', { text: 'string!' }, ({ text = '' }) => say(text)),
  tool('raw_arguments', 'Returns the arguments as they were written', {}, sayArguments),
  tool('raw_request', 'Returns the whole request as it was written', {}, (_, { text }) => say(text)),
  tool('raw_result', 'Answers with the given JSON text as its result', { json: 'string!' }, ({ json }) => json),
  tool('env', 'Reads one variable, or all', { name: 'string' }, ({ name }) =>
    say(name ? (process.env[name] ?? 'unset') : process.env),
  ),
  tool('cwd', 'Returns the working folder', {}, () => say(process.cwd())),
  tool('argv', 'Returns the command-line arguments', {}, () => say(process.argv.slice(2))),
  tool('pid', 'Returns the process id', {}, () => say(process.pid)),
  tool('counter', 'Counts its own calls', {}, (_, { core }) => say(++core.count)),
  tool('state', 'Tells what the server has seen', {}, (_, { core: { cancelled }, peer }) =>
    say({ cancelled, running: peer.running.size - 1, subscriptions: [...peer.subscriptions], client: peer.client }),
  ),
  tool('big', 'Returns a long text', { size: 'integer!', fill: 'string' }, ({ size, fill = 'x' }) =>
    say(''.padEnd(size, fill)),
  ),
  tool('image', 'Returns a picture', {}, () => ({ content: [{ type: 'image', data: PIXEL, mimeType: 'image/png' }] })),
  tool('sleep', 'Waits, and reports progress at each step', { ms: 'number!', steps: 'integer' }, sleep),
  tool('crash', 'Dies without answering', { code: 'integer', stderr: 'string' }, (input, { core }) => {
    core.options.crash(input.code ?? 1, input.stderr ?? 'crashed on purpose')
    return new Promise(() => {})
  }),
  tool('error', 'Fails; with a code, as a protocol error', { message: 'string', code: 'integer' }, (input) => {
    const { message = 'failed on purpose', code, data } = input
    if (code !== undefined) throw { code, message, data }
    return { ...say(message), isError: true }
  }),
  tool('roots', "Asks for the client's roots", {}, (_, { ask }) => ask('roots/list').then(sayAnswer)),
  tool('elicit', 'Asks the user a question', { params: 'object' }, ({ params }, { ask }) =>
    ask('elicitation/create', params ?? { message: 'What is your name?', requestedSchema: NAME_FORM }).then(sayAnswer),
  ),
  tool('sample', "Asks the client's model", { text: 'string' }, ({ text = 'Say hello' }, { ask }) => {
    const messages = [{ role: 'user', content: { type: 'text', text } }]
    return ask('sampling/createMessage', { messages, maxTokens: 100 }).then(sayAnswer)
  }),
  tool('log', 'Sends a log message', { text: 'string!', level: 'string' }, ({ text, level = 'info' }, { notify }) => {
    notify('notifications/message', { level, data: text })
    return say('logged')
  }),
  tool('add_tool', 'Adds a tool and announces it', { name: 'string!' }, (definition, { core }) => {
    core.tools.push({ ...tool(definition.name, 'Added while running', {}, sayArguments), ...definition })
    core.notify('notifications/tools/list_changed')
    return say('added')
  }),
  tool('notify', 'Sends any notification to all', { method: 'string!', params: 'object' }, (input, { core }) => {
    core.notify(input.method, input.params)
    return say('sent')
  }),
]

/** An extra tool is listed exactly as given. It answers with its `result` or `run`, or else with its arguments. */
export function toolTable({ tools = [], manyTools = 0, noBuiltins }) {
  const many = Array.from({ length: manyTools }, (_, n) => tool(`tool_${n}`, `Generated tool ${n}`, {}, sayArguments))
  return [...(noBuiltins ? [] : BUILT_IN), ...tools.map((extra) => ({ run: sayArguments, ...extra })), ...many]
}
