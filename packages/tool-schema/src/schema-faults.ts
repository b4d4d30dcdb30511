// What is wrong with a schema in any dialect, and what no repair can put right.
import { attempt, nearest } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { checkValue } from './arguments/check-value.ts'
import { parts } from './arguments/parameters.ts'
import { keywordFault, keywords } from './meta-schema.ts'
import { resolverFor } from './references.ts'
import { repair } from './repair.ts'
import { error, quoted, type Report, warning } from './report.ts'
import { entriesOf, isString, own, requiredOf, rewrite, type Schema } from './schema.ts'

const KEYWORDS = keywords()
/** Of OpenAPI and older drafts. They are close to a keyword, and meant as written. */
const OTHER_KEYWORDS = ['example', 'id']
/** The types of programming languages, by their names in JSON Schema. */
const TYPE_ALIASES = Object.entries({
  string: /^str$/i,
  integer: /^(int\d*|long)$/i,
  number: /^(float\d*|double|decimal)$/i,
  boolean: /^bool$/i,
  array: /^(list|tuple)$/i,
  object: /^(dict|map|record)$/i,
})
const RANGES = [
  ['minimum', 'maximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
] as const
/** Control characters, those that reverse text, and tag characters, which only a model reads. */
const UNSEEN = /[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]|(?<![\u{1f3f4}\u{e0020}-\u{e007f}])[\u{e0000}-\u{e007f}]/u

export function checkSchema(root: Schema, path: string, report: Report): void {
  rewrite(repair(root, { tuples: true }), (schema, at) => checkValidity(schema, at, report), path)
  const resolve = resolverFor(root)
  rewrite(
    root,
    (schema, at) => {
      if (isString(schema.$ref) && resolve(schema.$ref) === undefined) {
        const message = `${quoted(schema.$ref)} points at nothing in this schema`
        report(error('broken-reference', `${at}.$ref`, message, 'define it under "$defs"'))
      }
      if (isString(schema.pattern) && !isPattern(schema.pattern)) {
        const message = `${quoted(schema.pattern)} is no regular expression to a validator`
        report(
          warning('invalid-pattern', `${at}.pattern`, message, 'write it in the syntax of ECMA-262, with the u flag'),
        )
      }
      const problem = (schema.default ?? null) !== null && checkValue(schema.default, schema, root, 'the default')
      if (problem) report(warning('invalid-default', `${at}.default`, problem.message, 'correct it, or leave it out'))
      // A branch may require what its parent declares.
      if (isObject(schema.properties) && !/(Of\[\d+\]|\.(if|then|else|not))$/.test(at)) {
        const declares = (name: string) => parts(schema, root).some((part) => own(part.properties, name) !== undefined)
        for (const name of requiredOf(schema).filter((name) => !declares(name))) {
          const message = `${quoted(name)} is required, but is not among the properties`
          report(error('undeclared-required', `${at}.required`, message, 'declare it, or correct the name'))
        }
      }
      checkSatisfiable(schema, at, report)
      checkKeywordNames(schema, at, report)
      checkVisible(schema.description, `${at}.description`, report)
      return schema
    },
    path,
  )
}

/** Gives an empty schema in this one's place, so that its parent reports only faults of its own. */
function checkValidity(schema: Schema, at: string, report: Report): Schema {
  for (const [keyword, value] of Object.entries(schema)) {
    const fault = keywordFault(keyword, value)
    if (!fault) continue
    const split = fault.lastIndexOf(' must be ')
    const [type] = (keyword === 'type' && TYPE_ALIASES.find(([, alias]) => isString(value) && alias.test(value))) || []
    const field = `${at}.${keyword}${fault.slice(0, split).replace('/', '.')}`
    report(error('invalid-schema', field, `this${fault.slice(split)}`, type ? `write "type": "${type}"` : 'correct it'))
  }
  return {}
}

function checkSatisfiable(schema: Schema, at: string, report: Report): void {
  const impossible = (keyword: string, why: string, hint: string) =>
    report(error('impossible-schema', `${at}.${keyword}`, `no value can meet this: ${why}`, hint))
  const { type, nullable, enum: choices } = schema
  if (Array.isArray(choices) && choices.every((choice) => checkValue(choice, { type, nullable }))) {
    if (choices.length === 0) impossible('enum', 'it lists no choice', 'list some, or leave "enum" out')
    else impossible('enum', `no choice is of the type ${quoted(type)}`, 'correct the choices or the "type"')
  }
  for (const [low, high] of RANGES) {
    const [least, most] = [schema[low], schema[high]]
    if (typeof least === 'number' && typeof most === 'number' && least > most)
      impossible(low, `it is above "${high}"`, 'swap the two')
  }
}

function checkKeywordNames(schema: Schema, at: string, report: Report): void {
  const ignored = (name: string, hint: string) =>
    report(warning('unknown-keyword', `${at}.${name}`, 'this is no keyword of JSON Schema, and is ignored', hint))
  if (['_def', '_zod', '~standard'].some((name) => name in schema)) {
    const message = "this is a schema library's own object, and tells a model nothing"
    return report(error('invalid-schema', at, message, 'convert it to JSON Schema, as z.toJSONSchema does'))
  }
  const meanings = new Map(misspelt(schema, KEYWORDS))
  for (const [name, value] of Object.entries(schema)) {
    if (KEYWORDS.includes(name) || OTHER_KEYWORDS.includes(name) || name.startsWith('x-')) continue
    if (meanings.has(name)) ignored(name, `rename it to "${meanings.get(name)}"`)
    else if (!schema.properties && isString(own(value, 'type'))) ignored(name, 'move it into "properties"')
  }
}

/** The members of `object` that are a slip for one of `names` that it lacks, each with that name. */
export function misspelt(object: unknown, names: readonly string[]): [written: string, meant: string][] {
  return entriesOf(object).flatMap(([written]) => {
    if (names.includes(written) || written.length < 5) return []
    const meant = nearest(
      written,
      names.filter((name) => name[0] === written[0]?.toLowerCase()),
    )
    return meant && own(object, meant) === undefined ? [[written, meant]] : []
  })
}

export function checkVisible(text: unknown, field: string, report: Report): void {
  const point = isString(text) ? UNSEEN.exec(text)?.[0].codePointAt(0) : undefined
  if (point === undefined) return
  const message = `it holds U+${point.toString(16).toUpperCase().padStart(4, '0')}, which a model gets and a person does not see`
  report(warning('hidden-character', field, message, 'remove it'))
}

const isPattern = (text: string) => attempt(() => new RegExp(text, 'u')) !== undefined
