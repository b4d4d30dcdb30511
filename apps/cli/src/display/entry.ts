import { oneLine, spelledOut } from '@mcpmoor/diagnostics'
import type { ServerDetails } from '@mcpmoor/protocol'
import { isObject } from '@mcpmoor/raw-json'
import {
  type Definition,
  isForeign,
  namedVariables,
  type PlannedServer,
  type Scope,
  shownServer,
} from '@mcpmoor/scopes'
import { styled, type Text } from '../framework/text.ts'

const SCOPES: Record<Scope, string> = {
  managed: 'set by your organisation',
  flag: 'from the command line',
  agent: 'from an agent file',
  local: 'yours, in this project',
  project: 'shared with the project',
  user: 'yours, in every project',
  plugin: 'from a plugin',
  connector: 'from a connector',
}

const LABELS = new Map([
  ['env', 'Environment'],
  ['headers', 'Headers'],
  ['headersHelper', 'Header helper'],
  ['cwd', 'Folder'],
  ['roots', 'Roots'],
  ['oauth', 'OAuth'],
])

/** An indented `Label: value` line. */
export const field = (label: string, value: Text): Text => ['  ', styled('dim', `${label}:`), ' ', value]

export const placeOf = ({ file, line }: Definition): string =>
  [file, line].filter((part) => part !== undefined).join(':')

/** What a server that answered calls itself. */
export const serverField = ({ info, revision }: ServerDetails): Text =>
  field('Server', oneLine(`${info?.name ?? ''} ${info?.version ?? ''} (protocol ${revision})`))

export const shadowLines = ({ shadows }: PlannedServer): Text[] =>
  shadows.map((other) => field('Hides', oneLine(`the ${other.scope} entry ${placeOf(other)}`)))

/** Where a server is defined, and every field of its entry: references as written, literal secrets masked. */
export function entryLines(definition: Definition): Text[] {
  const { entry, endpoint } = shownServer(definition)
  const endpointFields = entry.type === 'stdio' ? ['type', 'command', 'args'] : ['type', 'url']
  const rest = Object.entries(entry).filter(([key]) => !endpointFields.includes(key))
  return [
    field('Scope', `${definition.scope} (${SCOPES[definition.scope]})`),
    ...(definition.file ? [field('File', oneLine(placeOf(definition)))] : []),
    field('Type', entry.type),
    field(entry.type === 'stdio' ? 'Command' : 'URL', endpoint),
    ...rest.flatMap(([key, value]: [string, unknown]): Text[] => {
      const label = LABELS.get(key) ?? visible(key)
      if (!isObject(value)) return [field(label, visible(value))]
      const members = Object.entries(value).map(
        ([name, member]) => `    ${visible(name)}${key === 'env' ? '=' : ': '}${visible(member)}`,
      )
      return members.length === 0 ? [] : [['  ', styled('dim', `${label}:`)], ...members]
    }),
    ...(definition.lock
      ? [field('Locked', oneLine(`${definition.lock.summary || 'its tools only'}, in ${definition.lock.file}`))]
      : []),
    ...variableLines(definition),
  ]
}

/** What a server that the user did not write gets of the user's variables, beyond those that are no credentials. */
function variableLines(definition: Definition): Text[] {
  const lists = { 'Reads your variables': namedVariables(definition), 'Granted by you': definition.granted ?? [] }
  return Object.entries(isForeign(definition) ? lists : {})
    .filter(([, names]) => names.length > 0)
    .map(([label, names]) => field(label, styled('yellow', names.join(', '))))
}

/** Control characters are spelled out, since dropping them could hide part of what will run. */
const visible = (value: unknown) =>
  typeof value === 'string' && !/[\p{Cc}\p{Cf}]/u.test(value) ? value : spelledOut(value)

/** A definition for `--json`. */
export function definitionJson(definition: Definition) {
  const { name, scope, file, line, entry } = definition
  return { name, scope, type: entry.type, endpoint: shownServer(definition).endpoint, file, line }
}
