import { terminalSafe } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { type Form, formReader, itemsOf } from './forms.ts'
import { isTooDeep } from './limits.ts'
import { resolverFor } from './references.ts'
import { repair } from './repair.ts'
import { ANNOTATIONS, entriesOf, listOf, own, requiredOf, type Schema } from './schema.ts'
import { truncate } from './truncate.ts'

// A server's words as TypeScript source, where they must stay words.

export function quote(text: string): string {
  // JSON leaves line separators, C1 controls and direction marks as they are.
  return JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (found) => {
    return `\\u{${found.codePointAt(0)?.toString(16)}}`
  })
}

export const isIdentifier = (name: string): boolean => /^[A-Za-z_$][\w$]*$/.test(name)

export const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ')

/** A documentation comment and its line break, or nothing. */
export function comment(text: unknown): string {
  if (typeof text !== 'string') return ''
  const lines = terminalSafe(truncate(text).replace(/\r\n?|[\u2028\u2029]/g, '\n'))
    .replaceAll('*/', '*\\/')
    // `@ts-expect-error` and its kind work inside any comment.
    .replace(/@(?=ts-|jsx|internal)/gi, '@ ')
    .trim()
    .split('\n')
    .map((line) => line.trim())
  if (lines.length === 1) return lines[0] ? `/** ${lines[0]} */\n` : ''
  return `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join('\n')}\n */\n`
}

/** Gives out type names, each once. */
export function nameSource(): (...words: string[]) => string {
  const uses = new Map<string, number>()
  return (...words) => {
    const parts = words.flatMap((word) => word.match(/[A-Za-z\d]+/g) ?? [])
    const name = parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join('')
    const count = (uses.get(name) ?? 0) + 1
    uses.set(name, count)
    // Only these two additions put `_` in a name, so neither can clash with another.
    return `${/^\d/.test(name) ? '_' : ''}${name}${count > 1 ? `_${count}` : ''}`
  }
}

/** Past these, the rest of a schema is `unknown`. */
const MAX_TYPE_DEPTH = 32
const MAX_TYPE_NODES = 20_000

const ANY_OBJECT = '{ [key: string]: unknown }'

/**
 * The declarations for one schema: `name`, then a type for each schema that it refers to. `objectOnly` is for
 * arguments, which are an object whatever the schema says.
 */
export function declareTypes(
  written: unknown,
  { name, newName, objectOnly }: { name: string; newName: (hint: string) => string; objectOnly: boolean },
): string[] {
  const root = isObject(written) && !isTooDeep(written) ? repair(written, { tuples: false }) : {}
  const formsOf = formReader(root)
  const resolve = resolverFor(root)
  const aliases = new Map<unknown, string>([[root, name]])
  const path: unknown[] = []
  let nodes = 0

  function alias(schema: unknown, hint: string): string {
    const found = aliases.get(schema) ?? newName(hint)
    aliases.set(schema, found)
    return found
  }

  function typeOf(schema: unknown): string {
    if (++nodes > MAX_TYPE_NODES || path.length > MAX_TYPE_DEPTH) return 'unknown'
    if (!isObject(schema)) return schema === false ? 'never' : 'unknown'
    if (path.includes(schema)) return alias(schema, 'Node')
    const [only, ...others] = Object.keys(schema).filter((keyword) => !ANNOTATIONS.has(keyword))
    if (others.length === 0 && only === '$ref' && isObject(resolve(schema.$ref))) {
      return alias(resolve(schema.$ref), String(schema.$ref).split('/').at(-1) ?? '')
    }
    path.push(schema)
    const choice = others.length === 0 && (only === 'anyOf' || only === 'oneOf') ? listOf(schema[only]) : []
    const type = union(choice.length > 0 ? choice.map(typeOf) : formsOf(schema).flatMap(formTypes))
    path.pop()
    return type
  }

  function formTypes({ type, values, keywords }: Form): string[] {
    if (type === 'object') return [objectType(keywords)]
    if (type === 'array') return [arrayType(keywords)]
    if (values) return values.map(literal)
    return [type === 'any' ? 'unknown' : type === 'integer' ? 'number' : type]
  }

  function objectType(keywords: Schema): string {
    if (nodes > MAX_TYPE_NODES) return ANY_OBJECT
    const required = new Set(requiredOf(keywords))
    const properties = new Map(entriesOf(keywords.properties))
    for (const key of required) if (!properties.has(key)) properties.set(key, true)
    const others = keywords.patternProperties ? true : keywords.additionalProperties
    if (properties.size === 0) return `{ [key: string]: ${typeOf(others)} }`
    const members = [...properties].map(([key, schema]) => {
      const declaration = `${isIdentifier(key) ? key : quote(key)}${required.has(key) ? '' : '?'}: ${typeOf(schema)}`
      return comment(own(schema, 'description')) + declaration
    })
    // An object that is open only by default gets no index signature, so that a misspelt name is caught.
    if (others) members.push('[key: string]: unknown')
    return `{\n${indent(members.join('\n'))}\n}`
  }

  function arrayType(keywords: Schema): string {
    const { leading, rest } = itemsOf(keywords)
    if (leading.length === 0) return `Array<${typeOf(rest)}>`
    const least = typeof keywords.minItems === 'number' ? keywords.minItems : 0
    const members = leading.map((schema, index) => (index < least ? typeOf(schema) : `(${typeOf(schema)})?`))
    const closed = rest === false || keywords.maxItems === leading.length
    return `[${[...members, ...(closed ? [] : [`...(${typeOf(rest)})[]`])].join(', ')}]`
  }

  const declarations: string[] = []
  // An alias is written from its forms, never as a bare name, so no cycle of references makes a circular type.
  for (const [schema, aliasName] of aliases) {
    const forms = formsOf(schema)
    const objects = forms.filter(({ type }) => type === 'object')
    const type =
      schema === root && objectOnly
        ? union(objects.length > 0 ? objects.flatMap(formTypes) : [ANY_OBJECT])
        : union(forms.flatMap(formTypes))
    declarations.push(`export type ${aliasName} = ${type}`)
  }
  return declarations
}

function union(types: string[]): string {
  return types.includes('unknown') ? 'unknown' : [...new Set(types)].join(' | ') || 'never'
}

function literal(value: unknown): string {
  if (typeof value === 'string') return quote(value)
  // A number this large has been rounded, so its literal would be wrong.
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? 'number' : String(value)
}
