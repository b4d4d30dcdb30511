import { attempt } from '@mcpmoor/diagnostics'
import { RawJson } from '@mcpmoor/raw-json'
import { checkValue } from './check-value.ts'
import { itemsOf, typesOf } from './parameters.ts'

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i

/**
 * The JSON that typed text means under `schema`. Where nothing fits, it is the reading whose refusal explains the most,
 * so the caller has to check the result.
 */
export function typedValue(text: string, schema: unknown, root: unknown): RawJson {
  const single = singleValue(text, schema, root)
  const isOneItem =
    checkValue(single.value, schema, root)?.expected !== undefined &&
    typesOf(schema, root).includes('array') &&
    !text.trimStart().startsWith('[')
  return isOneItem ? typedList([text], schema, root) : single
}

/** The array that several texts mean, one item each. */
export function typedList(texts: string[], schema: unknown, root: unknown): RawJson {
  return RawJson.from(texts.map((text, index) => singleValue(text, itemsOf(schema, root, index), root)))
}

function singleValue(text: string, schema: unknown, root: unknown): RawJson {
  const problem = ({ value }: RawJson) => checkValue(value, schema, root)
  const asString = RawJson.from(text)
  const asOther = otherReading(text)
  if (!asOther) return asString
  if (problem(asString)) return problem(asOther)?.expected && !problem(asString)?.expected ? asString : asOther
  // Both are allowed. `007` and `1.10` would not survive as numbers, so they were meant as text.
  const survives = typeof asOther.value === 'object' || JSON.stringify(asOther.value) === text
  return survives && !problem(asOther) ? asOther : asString
}

/** The text as anything but a string. A number keeps its digits, less what JSON forbids: `+7`, `007`, `.5`, `5.`. */
function otherReading(text: string): RawJson | undefined {
  const trimmed = text.trim()
  if (/^(true|false)$/i.test(trimmed)) return RawJson.parse(trimmed.toLowerCase())
  const [number, sign, whole = '', fraction, exponent = ''] = DECIMAL.exec(trimmed) ?? []
  if (number)
    return RawJson.parse(
      `${sign === '-' ? '-' : ''}${whole.replace(/^0+/, '') || 0}${fraction ? `.${fraction}` : ''}${exponent}`,
    )
  if (!/^([[{]|null$)/.test(trimmed)) return undefined
  return attempt(() => RawJson.parse(trimmed))
}
