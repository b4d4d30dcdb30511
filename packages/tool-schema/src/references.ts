import { isObject } from '@mcpmoor/raw-json'
import { entriesOf, own, rewrite, type Schema, without } from './schema.ts'

/** Pointers to the root, into its body, or into a tuple, which a repair may move. */
const MOVABLE = /^#$|^#\/(?!(\$defs|%24defs|definitions)\/)|^#\/.*\/(items\/\d|additionalItems)/

/** What a copy of the root must not repeat. */
const DOCUMENT_KEYWORDS = ['$schema', '$id', '$anchor', '$defs', 'definitions']

/** Finds what a `$ref` points at. Nothing is ever fetched: a reference to another document gives `undefined`. */
export type Resolve = (reference: unknown) => unknown

export function resolverFor(root: Schema): Resolve {
  let named: Map<string, Schema> | undefined
  return (reference) => {
    if (typeof reference !== 'string') return undefined
    const local = typeof root.$id === 'string' && reference.startsWith(`${root.$id}#`)
    const fragment = local ? reference.slice(reference.indexOf('#')) : reference
    if (fragment === '#' || fragment.startsWith('#/')) return follow(root, fragment)
    return (named ??= namedSchemas(root)).get(fragment)
  }
}

/** What a JSON pointer such as `#/a/0` points at. */
export function follow(root: unknown, pointer: string): unknown {
  try {
    const steps = decodeURIComponent(pointer).split('/').slice(1)
    return steps.reduce<unknown>((value, step) => own(value, step.replaceAll('~1', '/').replaceAll('~0', '~')), root)
  } catch {
    // A stray `%`: the reference points nowhere.
    return undefined
  }
}

function namedSchemas(root: Schema): Map<string, Schema> {
  const named = new Map<string, Schema>()
  rewrite(root, (schema) => {
    if (typeof schema.$anchor === 'string') named.set(`#${schema.$anchor}`, schema)
    if (typeof schema.$id === 'string') named.set(schema.$id, schema)
    return schema
  })
  return named
}

/**
 * Gives each pointer into the body of the schema (`#`, `#/anyOf/0/properties/a`) a copy of its target under `$defs`,
 * so that the body can be rearranged without changing what any reference means.
 */
export function detachReferences(root: Schema, spend: (copied: unknown) => void): Schema {
  const resolve = resolverFor(root)
  const names = new Map<string, string>()
  let count = 0
  const moved = rewrite(root, (schema) => {
    const { $ref } = schema
    if (typeof $ref !== 'string' || !MOVABLE.test($ref)) return schema
    if (resolve($ref) === undefined) return schema
    while (!names.has($ref)) if (own(root.$defs, `shared${++count}`) === undefined) names.set($ref, `shared${count}`)
    return { ...schema, $ref: `#/$defs/${names.get($ref)}` }
  })
  if (names.size === 0) return root
  const copies = [...names].map(([pointer, name]) => {
    const target = follow(moved, pointer)
    const copy = isObject(target) ? without(target, target === moved ? DOCUMENT_KEYWORDS : []) : target
    spend(copy)
    return [name, copy] as const
  })
  return { ...moved, $defs: Object.fromEntries([...entriesOf(moved.$defs), ...copies]) }
}
