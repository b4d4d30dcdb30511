import { oneLine, REDACTED, shellWord } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import {
  annotation,
  choicesOf,
  itemsOf,
  type Parameter,
  parametersOf,
  parts,
  typesOf,
} from '@mcpmoor/tool-schema/arguments'
import { clipped, styled, type Text } from '../framework/text.ts'

const MAX_TYPE_LENGTH = 60
const MAX_TYPE_DEPTH = 4
const MAX_TYPE_PARTS = 100

/** A schema in the words of TypeScript, such as `string[]` or `"asc" | "desc"`. `full` also spells out objects. */
export function typeLabel(schema: unknown, root: unknown, full = false): string {
  let budget = MAX_TYPE_PARTS
  function label(schema: unknown, depth: number): string {
    const choices = choicesOf(schema, root).map((choice) => JSON.stringify(choice))
    const unlisted = parts(schema, root).flatMap((part) =>
      choicesOf(part, root).length > 0 ? [] : [{ type: part.type }],
    )
    const types = typesOf({ anyOf: unlisted }, root).map((type) => {
      if (depth >= MAX_TYPE_DEPTH || --budget < 0) return type
      if (type === 'array') return `${label(itemsOf(schema, root), depth + 1).replace(/^[^{].* \| .*/, '($&)')}[]`
      const members = type === 'object' && full ? parametersOf(schema, root) : []
      return members.length === 0
        ? type
        : `{${members.map((member) => `${nameOf(member, root)}: ${label(member.schema, depth + 1)}`).join(', ')}}`
    })
    return [...choices, ...types].join(' | ') || 'any'
  }
  return clipped(oneLine(label(schema, 0)), full ? Infinity : MAX_TYPE_LENGTH)
}

/** A required argument that has a default may be left out. */
export const isNeeded = ({ schema, required }: Parameter, root: unknown): boolean =>
  required && (annotation(schema, root, 'default') ?? undefined) === undefined

const nameOf = (parameter: Parameter, root: unknown) =>
  `${oneLine(parameter.name)}${isNeeded(parameter, root) ? '' : '?'}`

/** One line: `name(path: string, head?: number) [read-only]`. */
export function signature(tool: Tool): Text {
  const root = tool.inputSchema
  const parameters = parametersOf(root).map(
    (parameter) => `${nameOf(parameter, root)}: ${typeLabel(parameter.schema, root)}`,
  )
  return [styled('bold', oneLine(tool.name)), `(${parameters.join(', ')})`, ...tags(tool).map((tag) => [' ', tag])]
}

export function tags({ annotations, _meta }: Tool): Text[] {
  const tags: Text[] = []
  if (annotations?.readOnlyHint === true) tags.push(styled('green', '[read-only]'))
  else if (annotations?.destructiveHint === true) tags.push(styled('red', '[destructive]'))
  if (_meta?.['anthropic/requiresUserInteraction'] === true) tags.push(styled('yellow', '[asks first]'))
  return tags
}

/** A command to paste and fill in. `server` is a name, or the words that reach a server which has none. */
export function exampleCall(server: string | string[], { name, inputSchema: root }: Tool): string {
  const target = [server].flat()
  const options = target.length > 1 ? target.splice(0) : []
  const words = [...target, name, ...exampleWords(root, root)].map(oneLine)
  const dashes = words.some((word) => word.startsWith('-')) ? ['--'] : []
  return ['mcpmoor call', ...options.map(shellWord), ...dashes, ...words.map(shellWord)].join(' ')
}

/** The required arguments, or the first one when none is. The members of an object are spelled out. */
function exampleWords(object: unknown, root: unknown, isInner = false): string[] {
  const all = parametersOf(object, root)
  const needed = all.filter((parameter) => isNeeded(parameter, root))
  return (needed.length > 0 ? needed : all.slice(0, 1)).flatMap((parameter) => {
    const { name, schema } = parameter
    const item = itemsOf(schema, root)
    const members = isInner ? [] : exampleWords(item ?? schema, root, true)
    if (members.length === 0) return `${name}=${exampleValue(parameter, root)}`
    return members.map((member) => `${name}.${item ? '0.' : ''}${member}`)
  })
}

/** A schema's default, unless a secret in it was masked. */
export function usableDefault(schema: unknown, root: unknown): unknown {
  const usual = annotation(schema, root, 'default')
  return JSON.stringify(usual ?? null).includes(REDACTED) ? undefined : usual
}

function exampleValue({ name, schema }: Parameter, root: unknown): string {
  const samples: Record<string, unknown> = { number: 1, integer: 1, boolean: true, array: [], object: {} }
  const type = typesOf(schema, root).find((type) => type !== 'null') ?? ''
  const value =
    usableDefault(schema, root) ??
    choicesOf(schema, root)[0] ??
    (Object.hasOwn(samples, type) ? (annotation(schema, root, 'minimum') ?? samples[type]) : name.toUpperCase())
  return typeof value === 'string' ? value : JSON.stringify(value)
}
