import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import type { CallToolResult, Clock, Tool } from '@mcpmoor/protocol'
import { isObject } from '@mcpmoor/raw-json'

/** What decides which servers run and which tools may be called. */
export interface Guarded {
  files: string[]
  folders: string[]
}

export interface CallContext {
  /** Relative paths start from the first. */
  roots: string[]
  guarded: Guarded | undefined
  env: Record<string, string | undefined>
  clock: Clock
  signal: AbortSignal
}

export interface WorkspaceTool {
  definition: Tool
  run(args: unknown, context: CallContext): Promise<string | CallToolResult>
}

interface Parameter {
  type: 'string' | 'integer' | 'boolean'
  description: string
  required?: true
  minimum?: number
  maximum?: number
}

interface Values {
  string: string
  integer: number
  boolean: boolean
}

type Arguments<P extends Record<string, Parameter>> = {
  [K in keyof P]: Values[P[K]['type']] | (P[K] extends { required: true } ? never : undefined)
}

export const READS = { readOnlyHint: true, openWorldHint: false }
export const CHANGES = { readOnlyHint: false, destructiveHint: true, openWorldHint: false }

export function reject(message: string, hint?: string): never {
  throw new McpmoorError('invalid-arguments', message, { hint })
}

/** One declaration gives a tool its listed schema, the check of its arguments and their types. */
export function defineTool<const P extends Record<string, Parameter>>(
  { parameters, ...fields }: Pick<Tool, 'name' | 'description' | 'annotations'> & { parameters: P },
  run: (args: Arguments<P>, context: CallContext) => Promise<string | CallToolResult>,
): WorkspaceTool {
  const entries = Object.entries(parameters)
  const inputSchema = {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, { required, ...schema }]) => [name, schema])),
    required: entries.filter(([, { required }]) => required).map(([name]) => name),
    additionalProperties: false,
  }
  return {
    definition: { ...fields, inputSchema },
    run: async (args, context) => run(check(args ?? {}, parameters) as Arguments<P>, context),
  }
}

function check(args: unknown, parameters: Record<string, Parameter>): Record<string, unknown> {
  if (!isObject(args)) reject('The arguments must be an object')
  const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
  const names = Object.keys(parameters)
  const stray = Object.keys(given).find((name) => !names.includes(name))
  if (stray) reject(`There is no argument "${stray}"`, didYouMean(stray, names) ?? `Use ${names.join(', ')}.`)
  for (const [name, { type, required, minimum = -Infinity, maximum = Infinity }] of Object.entries(parameters)) {
    const value = given[name]
    if (value === undefined) {
      if (required) reject(`"${name}" is required`)
    } else if (type === 'integer' ? !Number.isInteger(value) : typeof value !== type) {
      reject(`"${name}" must be ${type === 'integer' ? 'an' : 'a'} ${type}`)
    } else if (typeof value === 'number' && (value < minimum || value > maximum)) {
      reject(`"${name}" must be ${value < minimum ? `at least ${minimum}` : `at most ${maximum}`}`)
    }
  }
  return given
}
