// One spelling for each definition, so that order and layout are no change, and everything else is.
import { skipSpace, stringEnd, valueEnd } from '@mcpmoor/raw-json/scan'

/** What lies deeper is compared as it is written, so that no definition can overflow the stack. */
const MAX_DEPTH = 200
/** A number with more zeros than this is written with an exponent. */
const MAX_ZEROS = 30
/** Lists whose order means nothing in a JSON Schema. */
const UNORDERED = new Set(['required', 'enum', 'type', 'anyOf', 'oneOf', 'allOf'])
/** Their values are data, in which a key such as `required` is no keyword. */
const DATA = new Set(['default', 'const', 'examples', 'enum'])
/** The keys of these are names, and not keywords. */
const NAMED = new Set(['properties', 'patternProperties', '$defs', 'definitions'])
/** So are the keys of these, and a list under one holds names in no order. */
const DEPENDENT = new Set(['dependentRequired', 'dependentSchemas', 'dependencies'])
const INVISIBLE = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Z} ]/gu

const byCodeUnit = (a: string, b: string) => (a < b ? -1 : Number(a > b))

/** `text` with a `\u` escape for each character that shows as nothing or as a mere space, or for each of `others`. */
export function visible(text: string, others = INVISIBLE): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return text.replace(others, (found) => found.split('').map(escape).join(''))
}

/** Works on the digits, since a double would make 2^53 + 1 equal to 2^53. */
function canonicalNumber(written: string): string {
  const [, sign = '', whole = '', fraction = '', exponent = '0'] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d{1,9}))?$/i.exec(written) ?? []
  if (!whole) return written
  const significant = (whole + fraction).replace(/^0+/, '')
  let end = significant.length
  while (significant[end - 1] === '0') end--
  if (end === 0) return '0'
  const digits = significant.slice(0, end)
  const point = significant.length + Number(exponent) - fraction.length
  if (point > end + MAX_ZEROS || point < -MAX_ZEROS) return `${sign}${digits}e${point - end}`
  if (point >= end) return sign + digits.padEnd(point, '0')
  if (point > 0) return `${sign}${digits.slice(0, point)}.${digits.slice(point)}`
  return `${sign}0.${'0'.repeat(-point)}${digits}`
}

type Place = 'schema' | 'names' | 'dependents' | 'data'

function placeOf(key: string, outer: Place): Place {
  if (outer !== 'schema') return outer === 'data' ? 'data' : 'schema'
  if (DEPENDENT.has(key)) return 'dependents'
  return DATA.has(key) ? 'data' : NAMED.has(key) ? 'names' : 'schema'
}

/**
 * The valid JSON text of a tool, a prompt or instructions in canonical form: on one line, with keys and unordered lists
 * sorted, and one spelling for each number and string. A repeated key is kept. `change` sees each string and key.
 *
 * @example canonical('{ "b": 1.50, "name": "x" }') // '{"name":"x","b":1.5}'
 */
export function canonical(text: string, change: (text: string) => string = String): string {
  let at = 0
  const quoted = (value: string) => visible(JSON.stringify(change(value)))

  function readString(): string {
    const start = at
    at = stringEnd(text, at)
    return JSON.parse(text.slice(start, at)) as string
  }

  function readParts<T>(readPart: () => T): T[] {
    const parts: T[] = []
    for (at = skipSpace(text, at + 1); text[at] !== '}' && text[at] !== ']';) {
      parts.push(readPart())
      at = skipSpace(text, at)
      if (text[at] === ',') at = skipSpace(text, at + 1)
    }
    at++
    return parts
  }

  function readObject(depth: number, place: Place): string {
    const members = readParts(() => {
      const key = readString()
      at = skipSpace(text, at) + 1
      const isSet = UNORDERED.has(key) || (depth === 0 && key === 'arguments')
      const unordered = place === 'dependents' || (place === 'schema' && isSet)
      const written = quoted(key)
      // A reader of the lock file looks for the name first.
      const rank = depth === 0 && key === 'name' ? '' : written
      return { rank, text: `${written}:${read(depth + 1, placeOf(key, place), unordered)}` }
    })
    const sorted = members.sort((a, b) => byCodeUnit(a.rank, b.rank))
    return `{${sorted.map((member) => member.text).join()}}`
  }

  function read(depth: number, place: Place, unordered = false): string {
    const start = (at = skipSpace(text, at))
    const first = text[at]
    if (first === '"') return quoted(readString())
    if (first === '{' && depth < MAX_DEPTH) return readObject(depth, place)
    if (first === '[' && depth < MAX_DEPTH) {
      const items = readParts(() => read(depth + 1, place))
      return `[${(unordered ? items.sort(byCodeUnit) : items).join()}]`
    }
    const written = text.slice(start, (at = valueEnd(text, at)))
    return first === '{' || first === '[' ? tooDeep(written) : canonicalNumber(written)
  }

  const tooDeep = (written: string) =>
    written.replace(/"(?:[^"\\]|\\.)*"|\s+/g, (found) =>
      found.startsWith('"') ? quoted(JSON.parse(found) as string) : '',
    )

  return read(0, 'schema')
}
