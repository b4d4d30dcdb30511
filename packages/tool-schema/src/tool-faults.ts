import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { adaptTool } from './adapt-tool.ts'
import { checkValue } from './arguments/check-value.ts'
import { annotation, parametersOf, parts } from './arguments/parameters.ts'
import { isTooDeep } from './limits.ts'
import { metaSchemaFault } from './meta-schema.ts'
import { SCHEMA_PROFILES, SUBSETS } from './profiles.ts'
import { resolverFor } from './references.ts'
import { repair } from './repair.ts'
import { error, quoted, type Report, warning } from './report.ts'
import { own, requiredOf, rewrite, type Schema } from './schema.ts'

/** Of a tool's name, for the model APIs. */
const MAX_NAME_LENGTH = 64

const isBlank = (text: unknown) => typeof text !== 'string' || !text.trim()

/** All that is wrong with a tool's definition: what `adaptTool` has to change for any provider, and what it cannot. */
export function toolFaults(definition: RawJson): Diagnostic[] {
  const tool = definition.value as Schema
  const faults = new Map<string, Diagnostic>()
  const report: Report = (fault) => void faults.set(`${fault.field} ${fault.message} ${fault.severity}`, fault)
  checkName(String(tool.name), report)
  let isReadable = true
  for (const profile of SCHEMA_PROFILES) {
    const adapted = adaptTool(definition, { profile, report })
    if (adapted.ok) continue
    if (profile === 'claude') {
      // `checkSchema` names the place of this one.
      isReadable = adapted.reason.includes('not valid JSON Schema')
      if (!isReadable)
        report(
          error('invalid-schema', 'inputSchema', `no model can be given the tool: ${adapted.reason}`, 'correct it'),
        )
      break
    }
    report(
      warning('provider-schema', 'inputSchema', `${SUBSETS[profile].provider}: ${adapted.reason}`, 'split the tool'),
    )
  }
  const { inputSchema, outputSchema } = tool
  if (isReadable && isObject(inputSchema)) {
    checkSchema(inputSchema, 'inputSchema', report)
    for (const { name, schema } of parametersOf(inputSchema)) {
      if (own(inputSchema.properties, name) === undefined || !isBlank(annotation(schema, inputSchema, 'description')))
        continue
      const message = 'a model has only the name of this argument to go by'
      report(warning('missing-argument-description', `inputSchema.properties.${name}`, message, 'add a "description"'))
    }
  }
  if (outputSchema !== undefined) checkOutputSchema(outputSchema, report)
  if (isBlank(tool.description))
    report(
      warning('missing-description', 'description', 'a model cannot tell when to use the tool', 'say what it does'),
    )
  checkAnnotations(tool.annotations, report)
  return [...faults.values()]
}

function checkName(name: string, report: Report): void {
  const legal = name.replace(/[^\w-]+/g, '_')
  if (/[^\w.-]/.test(name))
    report(
      error('illegal-name', 'name', 'model APIs take only letters, digits, _ and - in a name', `call it "${legal}"`),
    )
  else if (legal !== name)
    report(warning('illegal-name', 'name', 'the APIs of Claude and OpenAI take no dot in a name', `call it "${legal}"`))
  if (name.length > MAX_NAME_LENGTH) {
    const message = `it has ${name.length} characters, and model APIs take ${MAX_NAME_LENGTH}`
    report(error('long-name', 'name', message, "shorten it, and leave room for a client's prefix"))
  }
}

function checkAnnotations(annotations: unknown, report: Report): void {
  const [readOnly, destructive] = ['readOnlyHint', 'destructiveHint'].map((hint) => own(annotations, hint))
  if (readOnly === undefined && destructive === undefined) {
    const hint = 'set "readOnlyHint", and for a tool that writes, "destructiveHint"'
    report(warning('missing-annotations', 'annotations', 'clients must assume that the tool destroys data', hint))
  } else if (readOnly === true && destructive === true)
    report(
      warning('conflicting-annotations', 'annotations', 'the tool is both read-only and destructive', 'choose one'),
    )
}

function checkOutputSchema(schema: unknown, report: Report): void {
  if (own(schema, 'type') !== 'object') {
    const message = 'up to revision 2025-11-25, an SDK client refuses all tools for this'
    report(error('schema-root', 'outputSchema', message, 'describe an object, or leave "outputSchema" out'))
  }
  if (!isObject(schema) || isTooDeep(schema)) return
  repair(schema, { tuples: false, report, path: 'outputSchema' })
  checkSchema(schema, 'outputSchema', report)
}

/** What no repair can put right, in any dialect. */
function checkSchema(root: Schema, path: string, report: Report): void {
  const invalid = metaSchemaFault(repair(root, { tuples: true }))
  if (invalid) {
    const at = invalid.lastIndexOf(' must be ')
    report(
      error(
        'invalid-schema',
        path + invalid.slice(0, at).replaceAll('/', '.'),
        `this${invalid.slice(at)}`,
        'correct it',
      ),
    )
  }
  const resolve = resolverFor(root)
  rewrite(
    root,
    (schema, at) => {
      if (typeof schema.$ref === 'string' && resolve(schema.$ref) === undefined) {
        const message = `${quoted(schema.$ref)} points at nothing in this schema`
        report(error('broken-reference', `${at}.$ref`, message, 'define it under "$defs"'))
      }
      if (typeof schema.pattern === 'string' && !isPattern(schema.pattern)) {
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
      return schema
    },
    path,
  )
}

function isPattern(text: string): boolean {
  try {
    return Boolean(new RegExp(text, 'u'))
  } catch {
    return false
  }
}
