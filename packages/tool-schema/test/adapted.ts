import { RawJson } from '@mcpmoor/raw-json'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { adaptTool } from '../src/index.ts'

export const ajv = new Ajv2020({ strict: false, logger: false, ownProperties: true })

export const adaptSchema = (inputSchema, options?) =>
  adaptTool(RawJson.from({ name: 't', description: 'Does it.', inputSchema }), options)

/** A tool that must be listed, with its arguments restored from text to text. */
export function adapted(inputSchema, options?) {
  const tool = adaptSchema(inputSchema, options)
  if (!tool.ok) throw new Error(tool.reason)
  const { description, inputSchema: schema } = tool.definition.value
  const restore = (args) => tool.restoreArguments(typeof args === 'string' ? RawJson.parse(args) : RawJson.from(args))
  return { schema, description, text: tool.definition.text, restore }
}

export const object = (properties, more = {}) => ({ type: 'object', properties, ...more })
export const [STRING, INTEGER] = [{ type: 'string' }, { type: 'integer' }]

/** Thirty definitions, each of which uses the next twice: a billion nodes when written out. */
export function doubling(pair) {
  const next = (n) => ({ $ref: `#/$defs/d${n + 1}` })
  const $defs = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`d${n}`, pair(next(n), next(n))]))
  return { $defs: { ...$defs, d30: object({ leaf: STRING }) }, $ref: '#/$defs/d0' }
}
