import type { Tool } from '@mcpmoor/protocol'

// Every word here is paid for in every conversation, so the descriptions are terse.

const text = { type: 'string' }
const integer = { type: 'integer' }
const READS = { readOnlyHint: true }

const tool = (
  name: string,
  description: string,
  properties: object,
  required: string[],
  annotations: Tool['annotations'],
): Tool => ({
  name,
  description,
  inputSchema: { type: 'object', properties, ...(required.length > 0 && { required }) },
  annotations,
})

const SEARCH =
  'Find tools by describing the task in a few words, or by exact name. Returns their input schemas, and more names. With no query, lists the servers, or the tools of `server`.'
const CALL = 'Run a tool that search_tools found.'
const CALL_READONLY = 'Like call_tool, but runs only a tool marked readOnly.'

/** Providers with a strict schema have no free-form object, so the arguments travel as JSON text there. */
const callProperties = (strict: boolean) => ({
  name: text,
  arguments: strict ? { ...text, description: 'A JSON object' } : { type: 'object', additionalProperties: true },
})

/** `catalog` says which servers and tools there are. */
export const searchTool = (catalog: string): Tool =>
  tool(
    'search_tools',
    `${SEARCH}\n${catalog}`,
    { query: text, server: text, limit: integer, offset: integer },
    [],
    READS,
  )

export const callTools = (strict: boolean): Tool[] => [
  tool('call_tool', CALL, callProperties(strict), ['name'], { destructiveHint: true }),
  tool('call_readonly_tool', CALL_READONLY, callProperties(strict), ['name'], READS),
]

export const SCRIPT_TOOL = tool(
  'run_script',
  'Chain tools, or filter large data, in one step. code is the body of an async JS/TS function; you get only what it returns and logs. `await tools.SERVER.TOOL(args)` gives structured content, else text (parsed if JSON), or throws. Also async: search(query), describe(name), load(resultId).',
  { code: text },
  ['code'],
  { destructiveHint: true },
)

export const RESULT_TOOLS = [
  tool(
    'read_result',
    'Read on in a result that was cut short.',
    { id: text, offset: integer, limit: integer },
    ['id'],
    READS,
  ),
  tool(
    'search_result',
    'Find text in a result that was cut short.',
    { id: text, query: text, offset: integer },
    ['id', 'query'],
    READS,
  ),
]

export const TASK_TOOL = tool(
  'background_task',
  'List, wait for or stop calls that moved to the background.',
  { action: { ...text, enum: ['list', 'wait', 'stop'] }, id: text },
  ['action'],
  { destructiveHint: false },
)

export const WAIT_TOOL = tool(
  'wait_for_servers',
  'Wait for servers that are still connecting, and report on all.',
  {},
  [],
  READS,
)

export const RESOURCE_TOOLS = [
  tool('list_resources', "List the servers' resources.", { server: text, offset: integer }, [], READS),
  tool('read_resource', 'Read a resource.', { server: text, uri: text }, ['server', 'uri'], READS),
]

/** Those that a server's own entry can have. */
export const ENTRY_TOOL_NAMES = [...RESULT_TOOLS, TASK_TOOL, WAIT_TOOL].map(({ name }) => name)

export const META_TOOL_NAMES = [searchTool(''), ...callTools(false), SCRIPT_TOOL, ...RESOURCE_TOOLS]
  .map(({ name }) => name)
  .concat(ENTRY_TOOL_NAMES)
