import { type DescribeRemedy, type ErrorCode, McpmoorError, messageOf, withAdvice } from '@mcpmoor/diagnostics'
import { isObject, isTrue, RawJson, stringify } from '@mcpmoor/raw-json'
import type { Answer, ScriptRequest } from './messages.ts'
import { resultText, resultValue, textValue } from './result-value.ts'

const SEARCH_LIMIT = 5
const MAX_SEARCH_LIMIT = 50
const SHOWN_ARGUMENT_CHARS = 120
const MAX_NAME_CHARS = 300

/** Failures that come before a server gets the call. */
const NOT_RUN: ErrorCode[] = [
  'usage',
  'invalid-config',
  'invalid-arguments',
  'unknown-server',
  'unknown-tool',
  'not-configured',
  'connection-failed',
  'needs-auth',
  'needs-approval',
  'disabled',
  'blocked',
  'denied',
]

/** `tools.SERVER.TOOL` gives both names, and `tools.NAME` only `tool`. */
export interface ScriptToolName {
  server?: string | undefined
  tool: string
}

/** What a script can do. Each `signal` aborts when the script ends. What a function throws, the script can catch. */
export interface ScriptTools {
  /** Gives the whole result of `tools/call`. */
  call(name: ScriptToolName, args: RawJson, signal: AbortSignal): Promise<RawJson>
  search?(query: string, limit: number, signal: AbortSignal): Promise<unknown>
  describe?(name: ScriptToolName, signal: AbortSignal): Promise<string>
  /** Gives the text of a saved result. */
  load?(id: string, signal: AbortSignal): Promise<string>
}

export interface CallRecord extends ScriptToolName {
  /** The start of their JSON. */
  arguments: string
  /** `unknown` is a call that was cut off, and may have had its effect. */
  status: 'done' | 'failed' | 'not-run' | 'unknown'
}

export const shownName = ({ server, tool }: ScriptToolName): string =>
  server === undefined ? tool : `${server}.${tool}`

const invalid = (message: string) => new McpmoorError('invalid-arguments', message)

function toolName(names: unknown): ScriptToolName {
  const texts = [names].flat().filter((name) => typeof name === 'string')
  const [first, second] = texts.map((name) => name.slice(0, MAX_NAME_CHARS))
  if (first === undefined) throw invalid("describe takes a tool's name, or a server and a tool")
  return second === undefined ? { tool: first } : { server: first, tool: second }
}

/** Carries out the requests of one script, and keeps the record of its calls. */
export class Requests {
  readonly calls: CallRecord[] = []
  /** The codes that the script was given. It can put any other on an error of its own. */
  readonly codes = new Set<unknown>()
  readonly #tools: ScriptTools
  readonly #describeRemedy: DescribeRemedy | undefined
  readonly #open = new Set<AbortController>()

  constructor(tools: ScriptTools, describeRemedy: DescribeRemedy | undefined) {
    this.#describeRemedy = describeRemedy
    this.#tools = tools
  }

  async answer({ id, method, params }: ScriptRequest): Promise<Answer> {
    const controller = new AbortController()
    this.#open.add(controller)
    try {
      return { id, json: stringify(await this.#perform(method, RawJson.parse(params), controller.signal)) }
    } catch (error) {
      if (!(error instanceof McpmoorError)) return { id, error: { message: messageOf(error) } }
      const { message, code } = error
      this.codes.add(code)
      return { id, error: { message: withAdvice(message, error, this.#describeRemedy), code } }
    } finally {
      this.#open.delete(controller)
    }
  }

  cancel(): void {
    for (const controller of this.#open) controller.abort()
  }

  async #perform(method: ScriptRequest['method'], params: RawJson, signal: AbortSignal): Promise<unknown> {
    const tools = this.#tools
    const [first, second] = params.items()
    if (method === 'call') return this.#call(toolName(first?.value), second, signal)
    if (method === 'describe' && tools.describe) return this.#describe(toolName(params.value), signal)
    if (!tools[method]) throw new McpmoorError('usage', `${method} is not available here`)
    if (typeof first?.value !== 'string') throw invalid(`${method} takes a string`)
    if (method === 'load') return textValue((await tools.load?.(first.value, signal)) ?? '')
    const limit = second?.value ?? SEARCH_LIMIT
    if (typeof limit !== 'number' || !Number.isInteger(limit) || limit < 1)
      throw invalid('the limit of search must be a whole number from 1')
    return tools.search?.(first.value, Math.min(limit, MAX_SEARCH_LIMIT), signal)
  }

  /** A name may be written as in a call, `SERVER.TOOL`. A tool that has this very name comes first. */
  async #describe(name: ScriptToolName, signal: AbortSignal): Promise<string | undefined> {
    try {
      return await this.#tools.describe?.(name, signal)
    } catch (error) {
      const [, server, tool] = /^(?:tools\.)?([^.]+)\.(.+)$/.exec(name.tool) ?? []
      if (name.server !== undefined || !tool) throw error
      return this.#tools.describe?.({ server, tool }, signal)
    }
  }

  async #call(name: ScriptToolName, args: RawJson | undefined, signal: AbortSignal): Promise<RawJson | string> {
    if (!args || !isObject(args.value)) throw invalid(`${shownName(name)} takes one object of arguments`)
    const { text } = args
    // A slice would keep the whole text in memory.
    const start = structuredClone(text.slice(0, SHOWN_ARGUMENT_CHARS)).toWellFormed()
    const record: CallRecord = {
      ...name,
      arguments: start + (start.length < text.length ? '…' : ''),
      status: 'unknown',
    }
    this.calls.push(record)
    let result: RawJson
    try {
      result = await this.#tools.call(name, args, signal)
    } catch (error) {
      if (error instanceof McpmoorError && NOT_RUN.includes(error.code)) record.status = 'not-run'
      else if (error instanceof McpmoorError && error.code === 'server-error') record.status = 'failed'
      throw error
    }
    record.status = isTrue((result.value as { isError?: unknown }).isError) ? 'failed' : 'done'
    if (record.status === 'done') return resultValue(result)
    throw new Error(`${shownName(name)} failed: ${resultText(result) || stringify(resultValue(result))}`)
  }
}
