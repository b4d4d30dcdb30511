import { didYouMean } from '@mcpmoor/diagnostics'
import type { CallToolResult, Clock, Tool } from '@mcpmoor/protocol'
import { isObject } from '@mcpmoor/raw-json'
import type { Env } from '@mcpmoor/sandbox/internal'
import * as z from 'zod/mini'
import { type Access, invalidArguments } from './access.ts'

export interface CallContext {
  access: Access
  env: Env
  launcher?: () => Promise<string[]>
  clock: Clock
  signal: AbortSignal
}

export const READS = { readOnlyHint: true, openWorldHint: false }
export const CHANGES = { readOnlyHint: false, destructiveHint: true, openWorldHint: false }

export const text = (description: string) => z.string().check(z.describe(description))
export const flag = (description: string) => z.optional(z.boolean().check(z.describe(description)))
export const count = (description: string, minimum: number, maximum = Number.MAX_SAFE_INTEGER) =>
  z.optional(z.int({ error: 'must be an integer' }).check(z.gte(minimum), z.lte(maximum), z.describe(description)))

function wordsFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'too_small') return `must be at least ${issue.minimum}`
  if (issue.code === 'too_big') return `must be at most ${issue.maximum}`
  if (issue.code === 'invalid_type') return issue.input === undefined ? 'is required' : `must be a ${issue.expected}`
  return undefined
}

function refuse(issues: z.core.$ZodIssue[], names: string[]): never {
  const stray = issues.find((issue) => issue.code === 'unrecognized_keys')?.keys[0]
  if (stray) invalidArguments(`There is no argument "${stray}"`, didYouMean(stray, names) ?? `Use ${names.join(', ')}.`)
  invalidArguments(issues.map(({ path, message }) => `"${path.join('.')}" ${message}`).join(', and '))
}

/** One declaration gives a tool its listed schema, the check of its arguments and their types. */
export function defineTool<Shape extends z.core.$ZodLooseShape>(
  { parameters, ...fields }: Pick<Tool, 'name' | 'description' | 'annotations'> & { parameters: Shape },
  run: (
    args: z.output<z.ZodMiniObject<Shape, z.core.$strict>>,
    context: CallContext,
  ) => Promise<string | CallToolResult>,
) {
  const schema = z.strictObject(parameters)
  const { $schema, ...inputSchema } = z.toJSONSchema(schema, {
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
    },
  })
  const definition: Tool = { ...fields, inputSchema: { ...inputSchema, type: 'object' } }
  return {
    definition,
    async run(args: unknown, context: CallContext) {
      if (!isObject(args)) invalidArguments('The arguments must be an object')
      // Models under a strict schema send null for what they leave out.
      const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null))
      const parsed = schema.safeParse(given, { error: wordsFor })
      if (!parsed.success) refuse(parsed.error.issues, Object.keys(parameters))
      await context.access.checkTool(fields.name)
      return run(parsed.data, context)
    },
  }
}
