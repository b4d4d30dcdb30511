import { McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, type RawJson, wellFormed } from '@mcpmoor/raw-json'
import { formReader } from './forms.ts'
import { flatSchema } from './input-schema.ts'
import { fieldRepairs, TOOL_FIELDS } from './known-fields.ts'
import { type SchemaProfile, SUBSETS } from './profiles.ts'
import { error, type Report, warning } from './report.ts'
import { EMBEDDED_JSON, type Place, placeUnder, renameBack, restore } from './restore-arguments.ts'
import { OMITTED, OTHER_FIELDS, subsetSchema } from './subset-schema.ts'
import { DEFAULT_MAX_DESCRIPTION_LENGTH, truncate } from './truncate.ts'

/** Arguments that hold none of these words, and no JSON in a string, need not be parsed. */
const SIGNS: Record<SchemaProfile, string[]> = {
  claude: [],
  openai: ['null', OMITTED, OTHER_FIELDS],
  gemini: [OTHER_FIELDS],
}

export interface AdaptOptions {
  /** Whose rules the input schema must meet. `claude`, the default, changes as little as it can. */
  profile?: SchemaProfile | undefined
  maxDescriptionLength?: number | undefined
  /** Hears of each change, with its place and the fix. */
  report?: Report | undefined
}

export type AdaptedTool<T = unknown> =
  | {
      ok: true
      /** What to list. Its `name` is still the server's own. */
      definition: RawJson<T>
      /** What to send to the server for these arguments of a model: the same object when nothing has to change. */
      restoreArguments: <A>(args: RawJson<A>) => RawJson<A>
    }
  | {
      ok: false
      /** Completes "The tool is left out because…". */
      reason: string
    }

/**
 * Makes a server's tool definition safe to give to a model API or an SDK client. What needs no change keeps its text.
 *
 * `outputSchema` is never listed. Once it is, both SDK generations throw away any result that lacks
 * `structuredContent` or differs from the schema, which includes every result that had to be cut short.
 */
export function adaptTool<T = unknown>(definition: RawJson<T>, options: AdaptOptions = {}): AdaptedTool<T> {
  const tool = definition.value
  if (!isObject(tool) || typeof tool.name !== 'string') return { ok: false, reason: 'its definition has no name' }
  try {
    return adapt(definition, tool, options)
  } catch (thrown) {
    if (thrown instanceof McpmoorError) return { ok: false, reason: thrown.message }
    throw thrown
  }
}

function adapt<T>(definition: RawJson<T>, tool: Record<string, unknown>, options: AdaptOptions): AdaptedTool<T> {
  const { profile = 'claude', maxDescriptionLength = DEFAULT_MAX_DESCRIPTION_LENGTH, report } = options
  const { schema, untouched, sentence, renames } = flatSchema(definition.get('inputSchema'), profile, report)
  const subset = profile === 'claude' ? undefined : subsetSchema(schema, SUBSETS[profile], report)

  const changes = fieldRepairs(definition, TOOL_FIELDS, report)
  if (subset || !untouched) changes.inputSchema = subset?.schema ?? schema
  if ('outputSchema' in tool) changes.outputSchema = undefined
  const written = typeof tool.description === 'string' ? tool.description : ''
  // A long list of groups must leave room for what the tool does.
  const room = Math.max(maxDescriptionLength - written.length - 2, maxDescriptionLength >> 1)
  const description = truncate([truncate(sentence, room), written].filter(Boolean).join('\n\n'), maxDescriptionLength)
  if (description !== written) changes.description = description
  if (written.length > maxDescriptionLength) {
    const message = `it has ${written.length} characters, and Claude Code cuts it at ${maxDescriptionLength}`
    report?.(warning('long-description', 'description', message, 'shorten it, and put what matters first'))
  }
  if (report && wellFormed(definition) !== definition) {
    const message = 'a model API refuses a text that holds half of a surrogate pair'
    report(error('lone-surrogate', '', message, 'cut text between characters, not inside one'))
  }

  const realNames = new Map([...renames].map(([real, listed]) => [listed, real]))
  let place: Place | undefined = subset?.place
  const signs = SIGNS[profile]
  return {
    ok: true,
    definition: wellFormed(Object.keys(changes).length > 0 ? definition.with(changes) : definition),
    restoreArguments<A>(args: RawJson<A>) {
      let restored: RawJson = args
      if (EMBEDDED_JSON.test(args.text) || signs.some((sign) => args.text.includes(sign)))
        restored = restore(args, (place ??= placeUnder([schema], formReader(schema))))
      return (realNames.size > 0 ? renameBack(restored, realNames) : restored) as RawJson<A>
    },
  }
}
