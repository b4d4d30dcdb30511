import { type Form, type FormsOf, itemsOf } from './forms.ts'
import type { Place } from './restore-arguments.ts'
import { own } from './schema.ts'

/** Places under a schema that is listed as it is: JSON in a string is parsed only where no string is allowed. */
export function placeUnder(schemas: unknown[], formsOf: FormsOf): Place | undefined {
  const forms = [...new Set(schemas)].flatMap(formsOf)
  if (forms.some(({ type }) => type === 'any')) return undefined
  const ofType = (type: Form['type']) => forms.filter((form) => form.type === type).map(({ keywords }) => keywords)
  const takesString = forms.some(({ type, implied }) => type === 'string' || implied)
  const arrays = ofType('array').map(itemsOf)
  const items = new Map<number, Place | undefined>()
  const lastDistinct = Math.max(0, ...arrays.map(({ leading }) => leading.length))

  return {
    parses: (kind) => !takesString && ofType(kind).length > 0,
    item(index) {
      const at = Math.min(index, lastDistinct)
      if (!items.has(at)) {
        const options = arrays.map(({ leading, rest }) => leading[at] ?? rest)
        items.set(at, placeUnder(options, formsOf))
      }
      return items.get(at)
    },
    fields: () => (name) => {
      const options = ofType('object').map(
        ({ properties, patternProperties, additionalProperties = true }) =>
          own(properties, name) ?? (patternProperties ? true : additionalProperties),
      )
      const place = placeUnder(options, formsOf)
      return place && { place }
    },
  }
}
