import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import { adaptTool } from './adapt-tool.ts'
import { annotation, parametersOf } from './arguments/parameters.ts'
import { isTooDeep } from './limits.ts'
import { TOOL_FIELDS } from './known-fields.ts'
import { SCHEMA_PROFILES, SUBSETS } from './profiles.ts'
import { repair } from './repair.ts'
import { error, pathTo, type Report, warning } from './report.ts'
import { checkSchema, checkVisible, misspelt } from './schema-faults.ts'
import { own, type Schema } from './schema.ts'

/** Of a tool's name, for the model APIs. */
const MAX_NAME_LENGTH = 64

const ANNOTATION_NAMES = Object.keys(TOOL_FIELDS.annotations ?? {})
const FIELD_NAMES = ['name', 'inputSchema', 'outputSchema', ...Object.keys(TOOL_FIELDS)]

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
  checkVisible(tool.description, 'description', report)
  checkAnnotations(tool.annotations, report)
  checkFieldNames(tool, report)
  return [...faults.values()]
}

function checkName(name: string, report: Report): void {
  const legal = name.replace(/[^\w-]+/g, '_')
  const hint = /[a-z]/i.test(legal) ? `call it "${legal}"` : 'give it a name in ASCII, and keep this one as its "title"'
  if (/[^\w.-]/.test(name))
    report(error('illegal-name', 'name', 'model APIs take only letters, digits, _ and - in a name', hint))
  else if (legal !== name)
    report(warning('illegal-name', 'name', 'the APIs of Claude and OpenAI take no dot in a name', hint))
  if (name.length > MAX_NAME_LENGTH) {
    const message = `it has ${name.length} characters, and model APIs take ${MAX_NAME_LENGTH}`
    report(error('long-name', 'name', message, "shorten it, and leave room for a client's prefix"))
  }
}

function checkFieldNames(tool: Schema, report: Report): void {
  const ignored = (field: string, hint: string) =>
    report(warning('unknown-field', field, 'clients ignore this field', hint))
  for (const [path, object, names] of [
    ['', tool, FIELD_NAMES],
    ['annotations', tool.annotations, ANNOTATION_NAMES],
  ] as const) {
    for (const [written, meant] of misspelt(object, names)) ignored(pathTo(path, written), `rename it to "${meant}"`)
  }
  for (const name of ANNOTATION_NAMES) if (name !== 'title' && name in tool) ignored(name, 'move it into "annotations"')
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
