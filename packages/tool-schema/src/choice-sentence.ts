import { isObject, stringify } from '@mcpmoor/raw-json'
import type { Choice, Shape } from './flatten.ts'
import { listOf } from './schema.ts'

/** Tells which fields go together, now that the schema no longer does. `listedName` gives a field's name for the model. */
export function choiceSentence(choices: Choice[], listedName: (name: string) => string): string {
  const sentences = choices.flatMap(({ exclusive, branches }) => {
    const groups = new Set(branches.map((branch) => group(branch, listedName)))
    if (groups.size < 2) return []
    return `Give the fields of ${exclusive ? 'exactly' : 'at least'} one of these groups: ${[...groups].join(' or ')}.`
  })
  return [...new Set(sentences)].join(' ')
}

function group({ properties, required }: Shape, listedName: (name: string) => string): string {
  const field = (name: string) => {
    const schema = properties.get(name)
    const values = !isObject(schema) ? [] : 'const' in schema ? [schema.const] : listOf(schema.enum)
    return values.length === 1 ? `${listedName(name)} = ${stringify(values[0])}` : listedName(name)
  }
  const optional = [...properties].filter(([name, schema]) => !required.has(name) && schema !== false)
  const parts = [
    [...required].map(field).join(', '),
    optional.length > 0 ? `optional: ${optional.map(([name]) => field(name)).join(', ')}` : '',
  ]
  return `(${parts.filter(Boolean).join('; ') || 'no field'})`
}
