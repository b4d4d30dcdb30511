import { type Schema, Validator } from '@cfworker/json-schema'
import type { Diagnostic } from '@mcpmoor/diagnostics'
import { type RawJson, stringify } from '@mcpmoor/raw-json'
import { error, warning } from '../report.ts'
import { own } from '../schema.ts'
import { checkValue } from './check-value.ts'

const FIELD = 'structuredContent'
const HINT = 'return what the outputSchema says, or change that'
/** The rules that `checkValue` leaves alone. */
const OTHER_RULES =
  /"(pattern(Properties)?|format|oneOf|not|if|uniqueItems|multipleOf|contains|m(in|ax)Properties|propertyNames|dependen\w+|unevaluated\w+)":/
/** A server's pattern can backtrack for hours. */
const MAX_MS = 1000

/** The first way in which a result's structured content breaks its tool's `outputSchema`. */
export function checkOutput(structured: RawJson | undefined, schema: unknown): Diagnostic | undefined {
  if (!structured) return error('output-schema', FIELD, 'it is missing, though the tool has an outputSchema', HINT)
  const problem = checkValue(structured.value, schema, schema, FIELD)
  if (problem) return error('output-schema', '', problem.message, HINT)

  const text = stringify(schema)
  // The validator does not know OpenAPI's `nullable`, which clients do.
  if (!OTHER_RULES.test(text) || text.includes('"nullable"')) return undefined
  const validate = () => {
    const draft = /draft-0([47])/.exec(String(own(schema, '$schema')))?.[1] as '4' | '7' | undefined
    return new Validator(JSON.parse(text) as Schema, draft ?? '2020-12').validate(structured.value).errors.at(-1)
  }
  try {
    const { runInNewContext } = process.getBuiltinModule('node:vm')
    const cause = runInNewContext('validate()', { validate }, { timeout: MAX_MS }) as ReturnType<typeof validate>
    if (!cause) return undefined
    const path = decodeURIComponent(cause.instanceLocation.slice(1))
      .replace(/\/(\d+)(?=\/|$)/g, '[$1]')
      .replaceAll('/', '.')
    // In 2020-12 a format only describes, though many clients check it.
    const fault = cause.keyword === 'format' ? warning : error
    return fault('output-schema', FIELD + path, cause.error.replace(/\.$/, ''), HINT)
  } catch {
    // The schema cannot be applied, which says nothing of the result.
    return undefined
  }
}
