/** The value of a variable; `undefined` when it is not set. An empty value counts as set. */
export type Lookup = (name: string) => string | undefined

export interface Expansion {
  /** The result. It may hold secrets. */
  text: string
  /** The variables whose values went into it. */
  used: Map<string, string>
  /** The variables that are not set and have no default. Their references stay as written. */
  missing: string[]
}

/** Defaults may nest this deep. A reference below that stays as written. */
const MAX_NESTING = 32

const REFERENCE = /\$\{(user_config\.[\w.-]+|[A-Za-z_]\w*(?:\(x86\))?)(\}|:-)/g

/** For each `{`, the offset of the `}` that balances it. */
function closingBraces(text: string): Map<number, number> {
  const closing = new Map<number, number>()
  const open: number[] = []
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === '{') open.push(index)
    else closing.set(open.pop() ?? -1, index)
  }
  return closing
}

/** A lookup in a table's own keys. Windows ignores the case of a name. */
export function lookupIn(variables: Readonly<Record<string, string | undefined>>, { ignoreCase = false } = {}): Lookup {
  return (name) => {
    if (Object.hasOwn(variables, name)) return variables[name]
    const key = ignoreCase
      ? Object.keys(variables).find((other) => other.toUpperCase() === name.toUpperCase())
      : undefined
    return key === undefined ? undefined : variables[key]
  }
}

/**
 * Expands `${VAR}` and `${VAR:-default}` once: a value is never expanded again, but a default may hold references.
 *
 * @example expand('${DIR:-${HOME}/data}', { HOME: '/h' }).text // '/h/data'
 */
export function expand(text: string, variables: Lookup | Readonly<Record<string, string | undefined>>): Expansion {
  const lookup = typeof variables === 'function' ? variables : lookupIn(variables)
  const used = new Map<string, string>()
  const missing = new Set<string>()

  function expandPart(part: string, depth: number): string {
    if (depth > MAX_NESTING || !part.includes('${')) return part
    let closing: Map<number, number> | undefined
    let result = ''
    let copied = 0
    for (const { 0: head, 1: name = '', 2: ending, index } of part.matchAll(REFERENCE)) {
      if (index < copied) continue
      const close = ending === '}' ? index + head.length - 1 : (closing ??= closingBraces(part)).get(index + 1)
      if (close === undefined) continue
      const value = lookup(name)
      if (value !== undefined) used.set(name, value)
      else if (ending === '}') missing.add(name)
      const otherwise = () => (ending === '}' ? head : expandPart(part.slice(index + head.length, close), depth + 1))
      result += part.slice(copied, index) + (value ?? otherwise())
      copied = close + 1
    }
    return result + part.slice(copied)
  }

  return { text: expandPart(text, 0), used, missing: [...missing] }
}
