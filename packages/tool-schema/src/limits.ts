import { McpmoorError } from '@mcpmoor/diagnostics'

/** The JSON text of one input schema. The largest published ones have about 40,000 characters. */
export const MAX_SCHEMA_LENGTH = 2_000_000

/** Objects and arrays inside one another. A nested property takes two levels. */
export const MAX_SCHEMA_DEPTH = 256

/** References and combinators followed in a row, with no property or item between them. */
export const MAX_REFERENCE_CHAIN = 64

/**
 * The work of merging the root's branches, counted in characters compared. It follows the length of the schema, so a
 * list of small schemas that each unfold without end costs little more than an honest one.
 */
export const maxMergeWork = (schemaLength: number): number => Math.min(100_000 + 50 * schemaLength, 10_000_000)

/** The text of a schema whose references are inlined for a provider. */
export const maxInlinedLength = (schemaLength: number): number => Math.min(20_000 + 16 * schemaLength, 500_000)

/** Ends the work on a schema. `reason` completes "The tool is left out because…". */
export function refuseSchema(reason: string): never {
  throw new McpmoorError('limit-exceeded', reason)
}

export function isTooDeep(value: unknown, room: number = MAX_SCHEMA_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false
  return room === 0 || Object.values(value).some((member) => isTooDeep(member, room - 1))
}
