import type { Prompt } from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import type { Assignment } from './assignments.ts'
import { toolArguments } from './tool-arguments.ts'

/** The arguments that a prompt declares, less any that are malformed. */
export function promptParameters({ arguments: declared }: Prompt): NonNullable<Prompt['arguments']> {
  return Array.isArray(declared) ? declared.filter((item) => isObject(item) && typeof item.name === 'string') : []
}

/** A prompt's arguments are all strings, and are checked as a tool's would be. */
export function promptArguments(prompt: Prompt, assignments: Assignment[]): RawJson {
  const parameters = promptParameters(prompt)
  const schema = {
    properties: Object.fromEntries(parameters.map(({ name }) => [name, { type: 'string' }])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
    additionalProperties: parameters.length === 0 && { type: 'string' },
  }
  return toolArguments(RawJson.from(schema), assignments).json
}
