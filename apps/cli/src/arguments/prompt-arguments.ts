import type { Prompt } from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import type { Assignment } from './assignments.ts'
import { toolArguments } from './tool-arguments.ts'

/** The arguments that a prompt declares, less any that are malformed. */
export function promptParameters({ arguments: declared }: Prompt): NonNullable<Prompt['arguments']> {
  return Array.isArray(declared) ? declared.filter((item) => isObject(item) && typeof item.name === 'string') : []
}

/** A prompt's arguments as a tool's schema would give them. They are all strings. */
export function promptSchema(prompt: Prompt) {
  const parameters = promptParameters(prompt)
  return {
    properties: Object.fromEntries(parameters.map(({ name, description }) => [name, { type: 'string', description }])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  }
}

/** The arguments for a prompt, checked as a tool's would be. */
export function promptArguments(prompt: Prompt, assignments: Assignment[]): RawJson {
  const additionalProperties = promptParameters(prompt).length === 0 && { type: 'string' }
  return toolArguments(RawJson.from({ ...promptSchema(prompt), additionalProperties }), assignments).json
}
